// What a long command shows on a terminal.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "models/io/progress_line.hpp"
#include "sim/debug/bundle.hpp"
#include "sim/fuzz/shrinker.hpp"
#include "sim/rdma/script.hpp"
#include "sim/sweep/sweeps.hpp"
#include "tests/support/shell.hpp"

namespace ubft {
namespace {

using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;

constexpr std::string_view kErased = "\r\x1b[K";

/// A pseudo-terminal.
class OnATerminal : public Shell {
 protected:
  void SetUp() override {
    setenv("TERM", "xterm", 1);
    screen_ = posix_openpt(O_RDWR | O_NOCTTY);
    ASSERT_TRUE(screen_ >= 0 && grantpt(screen_) == 0 && unlockpt(screen_) == 0);
    name = ptsname(screen_);
    terminal = open(name.c_str(), O_RDWR | O_NOCTTY);
    set_width(200);
    create("endless.toml", "load = [{replica = 0, count = 100000000, in_flight = 4096}]");
  }
  void TearDown() override {
    close(terminal);
    close(screen_);
  }

  void set_width(unsigned short columns) const {
    const winsize size{24, columns};
    ioctl(terminal, TIOCSWINSZ, &size);
  }

  /// Waits until `end` has been shown.
  [[nodiscard]] std::string read_until(std::string_view end) const {
    std::string text;
    for (char letter = 0; !text.ends_with(end) && read(screen_, &letter, 1) == 1;) text += letter;
    return text;
  }

  /// All that has been shown since the last call.
  [[nodiscard]] std::string shown() const {
    EXPECT_EQ(write(terminal, "\a", 1), 1);
    const std::string text = read_until("\a");
    return text.substr(0, text.size() - 1);
  }

  /// With no delay, the first chance to draw the line is taken, however quick the action is.
  template <typename Action>
  std::string shown_by(Action action) {
    const ProgressLine line(terminal, {});
    action();
    std::string text = shown();
    EXPECT_THAT(text, EndsWith(kErased));
    return text;
  }

  /// Interrupts an endless command once its line shows a decision. Returns that line and the rest.
  std::string shown_by_command(const std::string& command) {
    run(fmt::format("ubft-sim {} >{} 2>&1 & echo $! >pid", command, name));
    std::string line = read_until("\x1b[K");
    while (line.find(" 0 decisions") != std::string::npos) line = read_until("\x1b[K");
    run("kill -TERM $(cat pid)");
    return line + read_until("interrupted");
  }

  std::string name;
  int terminal = -1;

 private:
  int screen_ = -1;
};

void print_nothing(const std::string& /*line*/) {}

TEST_F(OnATerminal, ARunShowsTimeDecisionsSpeedAndWhatIsLeft) {
  const std::string text = shown_by_command("run endless.toml");
  EXPECT_THAT(text, ContainsRegex("^\r[0-9.]+ ms, [0-9]+ decisions, [0-9]+ k cycles/s; "
                                  "[0-9]+ proposals left"));
  EXPECT_THAT(text, EndsWith(fmt::format("{}interrupted", kErased)));
}

TEST_F(OnATerminal, ARegressionCountsWhatItsWorkersAreStillRunning) {
  const std::string text = shown_by_command("regress endless.toml --seeds 3 --jobs 1");
  EXPECT_THAT(text,
              ContainsRegex("^\r[0-9.]+ ms, [0-9]+ decisions, [0-9]+ k cycles/s; 3 runs left"));
  EXPECT_THAT(text, HasSubstr(fmt::format("{} passed", kErased)));
}

TEST_F(OnATerminal, EveryOtherKindOfWorkSaysWhatIsLeft) {
  Scenario failing =
      Scenario::parse("load = [{replica = 0, count = 2}]\nexpect.max_latency_p99 = 1");
  failing.cluster.bundle = folder / "bundle";
  Result failed = ubft::run(failing);
  EXPECT_THAT(shown_by([&] { investigate(failing, failed); }), HasSubstr("cycles left to replay"));
  EXPECT_THAT(shown_by([&] { shrink(failing); }), HasSubstr("0 stalls and 2 proposals left"));
  EXPECT_THAT(shown_by([] { ubft::run(Scenario::parse("run_for = 5000")); }),
              ContainsRegex("[0-9]+ cycles? left"));

  const Profile profile = Profile::load();
  EXPECT_THAT(shown_by([&] {
                std::ignore = ConsensusSweep{profile, {3}, 2}.run(print_nothing);
              }),
              HasSubstr("k cycles/s; 2 points left"));
  EXPECT_THAT(shown_by([&] {
                std::ignore = RdmaSweep{.profile = profile, .max_size = 256}.run(print_nothing);
              }),
              HasSubstr("k cycles/s; 3 sizes left"));
  const Script script{"one", {{.to = 1, .len = 64}}};
  EXPECT_THAT(shown_by([&] { run_script(script, profile); }),
              ContainsRegex("^\r[0-9.]+ ms, [0-9]+ k cycles/s; 0 requests left"));
}

TEST_F(OnATerminal, TheLineFitsAndIsErasedBeforeOtherOutput) {
  set_width(31);
  const ProgressLine line(terminal, {});
  const ProgressTask task([](Cycle) { return ProgressTask::Left{std::string(99, 'x')}; });
  ProgressLine::refresh();
  EXPECT_EQ(shown(), "\r0.00 ms, 0 k cycles/s; xxxxxxx\x1b[K");
  say("");
  EXPECT_EQ(shown(), kErased);
}

TEST_F(OnATerminal, NothingShowsBeforeTheDelayOrInAFileOrFromTheLibraryAlone) {
  const Scenario scenario = Scenario::parse("run_for = 5000");
  {
    const ProgressLine line(terminal, std::chrono::hours(1));
    ubft::run(scenario);
  }
  {
    const int file = creat((folder / "errors").c_str(), 0600);
    const ProgressLine line(file, {});
    ubft::run(scenario);
    close(file);
  }
  {
    const ProgressLine line(terminal, {});
    const OutputFile streamed(name);
    ubft::run(scenario);
  }
  ubft::run(scenario);
  EXPECT_EQ(shown(), "");
  EXPECT_EQ(contents("errors"), "");
}

}  // namespace
}  // namespace ubft
