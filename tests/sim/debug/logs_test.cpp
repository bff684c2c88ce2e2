// `log`, `diff` and `replay`, and how they write and read text.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <sstream>

#include "models/base/append.hpp"
#include "models/base/random.hpp"
#include "models/io/json.hpp"
#include "models/io/json_reader.hpp"
#include "models/io/json_writer.hpp"
#include "sim/bus/sidebands.hpp"
#include "sim/record/transaction.hpp"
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

TEST_F(Logs, AsOtherToolsRewriteThemReadTheSame) {
  std::istringstream lines(contents("good.jsonl"));
  std::string rewritten;
  for (std::string line; std::getline(lines, line);) {
    const std::string sorted = nlohmann::json::parse(line).dump();
    rewritten += R"({ "cycle" : "overridden", "note": [{"port": 100000000000000000000}], )" +
                 sorted.substr(1) + '\n';
  }
  create("rewritten.jsonl", rewritten);
  const Outcome outcome =
      run("ubft-sim diff good.jsonl rewritten.jsonl && "
          "cmp <(ubft-sim log good.jsonl) <(ubft-sim log rewritten.jsonl)");
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
}

TEST_F(Logs, ThatDriftFarApartStillShowTheEarliestDifference) {
  const std::string good = contents("good.jsonl");
  const auto write = [&](const char* file, int pace, std::initializer_list<int> changed) {
    std::string text = good.substr(0, good.find('\n') + 1);
    for (int i = 0; i < 8000; ++i) {
      text += fmt::format(R"({{"cycle":{},"replica":{},"port":"output","data":"{:#x}"}})", i * pace,
                          i % 2, std::ranges::count(changed, i) > 0 ? 0 : i) +
              '\n';
    }
    create(file, text + R"({"event":"end"})");
  };
  write("quick", 1, {});
  write("slow", 10, {});
  write("changed", 10, {7001, 7002});
  EXPECT_EQ(run("ubft-sim diff quick slow --ignore-timing").out,
            "No difference in 8000 transactions, timing aside.\n");
  for (const std::string logs : {"quick changed", "changed quick"}) {
    EXPECT_THAT(run("ubft-sim diff --ignore-timing " + logs).out,
                StartsWith("The first difference is at cycle 7001, replica 1, output"));
  }
}

TEST_F(Logs, ThatShareADamagedLineAreStillRefused) {
  const Outcome outcome = run("sed '50s/0x/0y/' good.jsonl >bad; ubft-sim diff bad bad");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_THAT(outcome.err, StartsWith("error: bad:50: "));
}

TEST_F(Logs, ThatCannotBePrintedAreAnError) {
  EXPECT_EQ(run("ubft-sim log good.jsonl >/dev/full").err,
            "error: cannot write to standard output\n");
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

TEST(Append, WritesWhatFmtWrites) {
  Random random(1, "append");
  for (std::size_t size = 1; size < 200; ++size) {
    const std::uint64_t number = random.next() >> size % 64;
    std::vector<std::uint8_t> word(size);
    random.fill(word);
    std::string text;
    append(text, number, " ", Hex{number}, " ", word);
    EXPECT_EQ(text, fmt::format("{0} {0:#x} 0x{1:02x}", number,
                                fmt::join(word.rbegin(), word.rend(), "")));

    std::vector<std::uint8_t> read_back(size, 0xff);
    from_hex(to_hex(word), read_back);
    EXPECT_EQ(read_back, word);
  }
}

using JsonWriting = InFolder;

TEST_F(JsonWriting, GivesWhatNlohmannJsonGives) {
  Random random(1, "json");
  OutputFile file(folder / "lines");
  JsonWriter line;
  std::string expected;
  for (int byte = 0; byte < 256; ++byte) {
    const std::string text = std::string("a{") + static_cast<char>(byte);
    const std::uint64_t number = random.next() >> byte % 64;
    line.begin().text("text", text).open("inner").number("number", number).close();
    line.signed_number("node", byte - 9).flag("odd", byte % 2 == 1).write_to(file, "\n");
    expected += to_line(Json{{"text", text},
                             {"inner", {{"number", number}}},
                             {"node", byte - 9},
                             {"odd", byte % 2 == 1}});
  }
  file.commit();
  EXPECT_EQ(contents("lines"), expected);
}

std::string odd_line(Random& random) {
  const std::string deep = std::string(1100, '[') + std::string(1100, ']');
  std::string line;
  for (std::uint64_t members = random.between(1, 6); members > 0; --members) {
    line += line.empty() ? "{" : ",";
    line += random.one_of({R"("ab":)", R"("ac":)", R"("\u0061b":)", R"("":)"});
    line += random.one_of({"7", "-7", "7.0", "1e99", "18446744073709551615", "18446744073709551616",
                           "true", "null", R"("é\n")", R"("\udc00")", R"({"ab":1})", deep.c_str()});
  }
  line += '}';
  if (random.chance(0.3)) line[random.below(line.size())] = static_cast<char>(random.next());
  return line;
}

TEST(JsonReading, AgreesWithNlohmannJson) {
  Random random(1, "json");
  JsonReader reader;
  for (int round = 0; round < 1000; ++round) {
    const std::string line = odd_line(random);
    const auto tree = nlohmann::json::parse(line, nullptr, false);
    ASSERT_EQ(reader.read(line), tree.is_object()) << line;
    for (const char* key : {"ab", "ac", ""}) {
      ASSERT_EQ(reader.contains(key), tree.contains(key)) << line;
      ASSERT_EQ(reader.has_scalar(key), tree.contains(key) && tree[key].is_primitive()) << line;
      if (!reader.has_scalar(key)) continue;
      std::string spelled;
      reader.spell(key, spelled);
      EXPECT_EQ(spelled, tree[key].is_string() ? tree[key].get<std::string>() : tree[key].dump());
      EXPECT_EQ(reader.get<std::uint64_t>(key).has_value(), tree[key].is_number_unsigned()) << line;
    }
  }
}

/// Draws from few values, so that two draws often carry the same.
void redraw(Transaction& transaction, Port port, Random& random) {
  std::vector<std::uint8_t> data(random.one_of({32U, 40U}));
  data[random.one_of({0U, 31U})] = random.chance(0.3) ? 1 : 0;
  std::vector<std::uint8_t> keep(data.size() / 8, 0xff);
  if (random.chance(0.3)) keep[0] = 0xfe;
  Sidebands sidebands;
  if (random.chance(0.2)) sidebands.id.resize(random.between(1, 2));
  transaction.assign({.port = port,
                      .data = data,
                      .keep = keep,
                      .last = random.chance(0.8),
                      .sidebands = &sidebands},
                     random.one_of({"", "a message"}));
}

TEST(Transactions, CarryTheSameJustWhenTheirFieldsAgree) {
  Random random(1, "transactions");
  Transaction reused;
  int same = 0;
  for (int round = 0; round < 2000; ++round) {
    const Port port = random.one_of({Port::kOutput, Port::kTxMeta, Port::kOther});
    Transaction fresh;
    redraw(fresh, port, random);
    redraw(reused, port, random);
    ASSERT_EQ(reused.carries_the_same_as(fresh), reused.fields() == fresh.fields())
        << reused.to_line() << fresh.to_line();
    same += reused.carries_the_same_as(fresh) ? 1 : 0;
  }
  EXPECT_GT(same, 100);
  EXPECT_LT(same, 1900);
}

}  // namespace
}  // namespace ubft
