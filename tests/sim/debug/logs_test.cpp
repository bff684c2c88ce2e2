// `log`, `diff` and `replay`.
#include <gmock/gmock.h>

#include "tests/support/golden.hpp"
#include "tests/support/shell.hpp"

namespace ubft {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Logs : public Shell {
 protected:
  void SetUp() override {
    Shell::SetUp();
    create("run.toml", "quiet_period = 100\nload = [{replica = 1, values = [42, 43], group = 9}]");
    ASSERT_EQ(run("ubft-sim run run.toml --log good.jsonl").code, 0);
  }
};

TEST_F(Logs, AreFilteredAndCompared) {
  expect_golden(
      "logs.txt",
      transcript({
          "ubft-sim log good.jsonl --to 2.5us --replica 1,2",
          "ubft-sim log --port output --port remoteUpdate good.jsonl --from 5000",
          "ubft-sim log good.jsonl --port input --json",
          "ubft-sim diff good.jsonl good.jsonl",
          "sed -i s/43/44/ run.toml; ubft-sim run run.toml --log other.jsonl >/dev/null",
          "ubft-sim diff good.jsonl other.jsonl",
          "ubft-sim diff good.jsonl other.jsonl --port m_axis_tx_data --replica 0",
          R"(sed -i 's/44/43/; s/9}/9, at = 50}/' run.toml; ubft-sim run run.toml --log late.jsonl >/dev/null)",
          "ubft-sim diff good.jsonl late.jsonl",
          "ubft-sim diff good.jsonl late.jsonl --ignore-timing --port input,output,remoteUpdate",
          R"(grep -v '"output".*"k":1' good.jsonl >short.jsonl; ubft-sim diff short.jsonl good.jsonl)",
          "mutant-swapped_field replay good.jsonl | sed '/reproduce:/,$d'",
      }));
}

TEST_F(Logs, ThatAreBrokenOrForeignAreRefused) {
  expect_golden(
      "bad_logs.txt",
      transcript({
          "head -n 9 good.jsonl >bad; ubft-sim replay bad",
          "head -c -9 good.jsonl >bad; ubft-sim diff good.jsonl bad",
          "sed '5s/.$//' good.jsonl >bad; ubft-sim replay bad",
          "cat good.jsonl good.jsonl >bad; ubft-sim replay bad",
          ": >bad; ubft-sim replay bad",
          "ubft-sim replay run.toml",
          "echo '{\"level\":\"info\"}' >bad; ubft-sim log bad",
          "iconv -t UTF-16 good.jsonl >bad; ubft-sim log bad",
          "sed '1s/\"format\":1/\"format\":2/' good.jsonl >bad; ubft-sim replay bad",
          "sed 's/\"replica\":1/\"replica\":3/' good.jsonl >bad; ubft-sim replay bad",
          "sed 's/\"port\":\"input/&s/' good.jsonl >bad; ubft-sim replay bad",
          R"(sed 's/"data":"0x/&g/' good.jsonl | cut -c-9999 >bad; ubft-sim replay bad 2>&1 | cut -c-60)",
          "(head -n 1 good.jsonl; yes [ | tr -d '\\n') | ubft-sim diff good.jsonl /dev/stdin",
          "ubft-sim replay <(:) 2>&1 | cut -d: -f3",
          "ubft-sim replay missing.jsonl",
          "ubft-sim log .",
          "ubft-sim log good.jsonl --port ouput",
          "ubft-sim log good.jsonl --replica 3",
          "ubft-sim log good.jsonl --from 9 --to 8",
          "ubft-sim run --from 9",
          "ubft-sim run --chart run.svg --rounds 0..16",
          "ubft-sim run --chart run.png",
      }));
}

TEST_F(Logs, AsEditorsSaveThemReadTheSame) {
  const Outcome outcome = run(R"((printf '\xef\xbb\xbf'; sed 's/$/\r\n/' good.jsonl) >saved.jsonl
      head -c -1 good.jsonl >unended.jsonl
      ubft-sim diff good.jsonl saved.jsonl && ubft-sim replay unended.jsonl)");
  EXPECT_EQ(outcome.code, 0) << outcome.err;
}

TEST_F(Logs, DifferInKeptBytesOnly) {
  const auto with_first_byte = [](const char* keep, const char* byte, const char* file) {
    return fmt::format(R"(sed -E '/tx_data/s/..","keep":"0xf*"/{}","keep":"{}"/' good.jsonl >{}; )",
                       byte, keep, file);
  };
  EXPECT_EQ(run(with_first_byte("0xfe", "00", "a") + with_first_byte("0xfe", "11", "b") +
                "ubft-sim diff a b")
                .code,
            0);
  EXPECT_EQ(run(with_first_byte("0xff", "00", "a") + with_first_byte("0xff", "11", "b") +
                "ubft-sim diff a b")
                .code,
            1);
}

TEST_F(Logs, ReplayExactlyUnderStallsAndFaults) {
  create("hard.toml", R"(
      
      profile = "generic-100g"
      seed = 11
      quiet_period = 0
      first_k = 4294967280
      roce.torn_probability = 0.3
      load = [{replica = 0, count = 30, in_flight = 20}, {replica = 2, count = 3, in_flight = 2, group = 5}]
      stall = [{probability = 0.4}]
      fault = [{kind = "loss", probability = 0.03}])");
  const Outcome outcome =
      run("ubft-sim run hard.toml --log a --log-memory >/dev/null; ubft-sim replay a --log b && "
          "cmp a b");
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, StartsWith("Replayed 33 proposals on the same RTL.\nNo difference in "));
}

TEST_F(Logs, OfAFailedRunShowWhatTheFixChanged) {
  const Outcome outcome =
      run("mutant-wrong_k run run.toml --log bad >/dev/null; ubft-sim replay bad");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.out, HasSubstr("> k      0         1"));
  EXPECT_THAT(run("mutant-wrong_k replay bad").out,
              HasSubstr("The replay fails a check:\ndecision.k_rises"));
}

TEST_F(Logs, WithoutSettingsReplayOnTheirProfilesDefaults) {
  EXPECT_EQ(
      run(R"(ubft-sim run --log new >/dev/null; sed '1s/,"memory".*/}/' new >old; ubft-sim replay old)")
          .code,
      0);
}

}  // namespace
}  // namespace ubft
