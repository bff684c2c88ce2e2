// What people type is read.
#include <gmock/gmock.h>

#include "sim/scenario/scenario.hpp"
#include "tests/support/shell.hpp"

namespace ubft {
namespace {

using testing::HasSubstr;

TEST(Typed, NumbersAsVerilogWritesThem) {
  for (const char* text : {"31", " 31 ", "0X1F", "'h1f", "8'H1F", "8'd31", "5'b1_1111", "8'h 1f"})
    EXPECT_EQ(parse_unsigned(text, 255), 31) << text;
  for (const char* text : {"", "'h", "8'", "8'q1", "3 1", "-1", "5'b2"})
    EXPECT_TRUE(refuses([&] { parse_unsigned(text, 255); }, "not a whole number")) << text;
}

TEST(Typed, TimesInEitherCase) {
  for (const char* text : {"20US", "20 Us", "20\u00b5S", "0.02MS"})
    EXPECT_EQ(parse_time(text), 20 * kMicrosecond) << text;
}

TEST(Typed, DotsInValuesAndCommentsAreNoNesting) {
  std::string text = "# " + std::string(100, '.') + "\npropose = [";
  for (int count = 0; count < 10'001; ++count) text += R"({replica=0,values=[1],at="0.03us"},)";
  EXPECT_EQ(Scenario::parse(text + "]").proposals.size(), 10'001);
}

using TypedWords = Shell;

TEST_F(TypedWords, AreDecodedWithAWidthOrSpacesAndUnknownOnesDoNotEndIt) {
  const std::string word = "value=42 syncronizationGroup=0\n";
  EXPECT_EQ(run(R"(ubft-sim decode input "64'h2a" " 2a ")").out, word + word);
  const Outcome outcome = run(R"(printf 'xxxxxxxx\n0000Z00X\n2a\n' | ubft-sim decode input)");
  EXPECT_EQ(outcome.out, "unknown\nunknown\n" + word);
  EXPECT_EQ(outcome.code, 0);
  EXPECT_EQ(run(R"(ubft-sim encode input "value = 8'h2a")").out, "0x000000000000002a\n");
}

TEST_F(TypedWords, ALogNamesNewViewAsTheChartDoes) {
  EXPECT_THAT(run("ubft-sim run " UBFT_TESTS_DIR "/scenarios/leader_crashes.toml --log a.jsonl "
                  ">/dev/null; ubft-sim log a.jsonl --replica 1 | grep -m1 NEW_VIEW")
                  .out,
              HasSubstr("NEW_VIEW: CERTIFY view=0"));
}

}  // namespace
}  // namespace ubft
