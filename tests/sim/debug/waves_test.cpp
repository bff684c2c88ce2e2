#include <gmock/gmock.h>

#include <map>
#include <sstream>

#include "models/io/json.hpp"
#include "sim/debug/save_file.hpp"
#include "tests/support/golden.hpp"
#include "tests/support/shell.hpp"

namespace ubft {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

/// Each signal's changes, by the name that a save file gives it.
class Vcd {
 public:
  explicit Vcd(const std::string& text) {
    std::istringstream words(text);
    std::vector<std::string> scopes;
    Picoseconds time = 0;
    for (std::string word, other, code, name; words >> word;) {
      if (word == "$scope" && words >> other >> name) {
        scopes.push_back((scopes.empty() ? "" : scopes.back()) + name + '.');
      } else if (word == "$upscope") {
        scopes.pop_back();
      } else if (word == "$var" && words >> other >> other >> code >> name >> other) {
        codes_[scopes.back() + name + (other == "$end" ? "" : other)] = code;
      } else if (word[0] == '#') {
        times.push_back(time = std::stoull(word.substr(1)));
      } else if (!times.empty() && word[0] == 'b' && words >> code) {
        changes_[code][time] = word.substr(1);
      }
    }
  }

  [[nodiscard]] bool has(const std::string& name) const { return codes_.contains(name); }
  [[nodiscard]] std::uint64_t value(const std::string& name, Picoseconds time) const {
    return std::stoull(std::prev(changes_.at(codes_.at(name)).upper_bound(time))->second, nullptr,
                       2);
  }

  std::vector<Picoseconds> times;

 private:
  std::map<std::string, std::string> codes_;
  std::map<std::string, std::map<Picoseconds, std::string>> changes_;
};

std::vector<std::string> signals_in(const std::string& save_file) {
  std::vector<std::string> signals;
  std::istringstream lines(save_file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("replica")) signals.push_back(line);
  }
  return signals;
}

using Waves = Shell;

TEST_F(Waves, TheCommittedLayoutsNameOnlySignalsOfTheRtl) {
  ASSERT_EQ(run("ubft-sim run --waves run.vcd --to 10").code, 0);
  const Vcd vcd(contents("run.vcd"));
  for (const auto& [name, view] :
       {std::pair("replica", WaveView{.replica = 0}), {"cluster", WaveView{.replicas = 3}}}) {
    const std::string layout = to_save_file(view, linked_design());
    expect_golden(fmt::format("../../waves/{}.gtkw", name), layout);
    EXPECT_GT(signals_in(layout).size(), 60);
    for (const std::string& signal : signals_in(layout)) EXPECT_TRUE(vcd.has(signal)) << signal;
  }
}

TEST_F(Waves, NamedFieldsHoldWhatTheLogSays) {
  create("run.toml",
         "quiet_period = 600\nload = [{replica = 1, count = 2, in_flight = 2, group = 77}]");
  ASSERT_EQ(run("ubft-sim run run.toml --waves run.vcd --log run.jsonl").code, 0);
  const Vcd vcd(contents("run.vcd"));
  const std::map<std::string, int> widths{{"value", 32}, {"syncronizationGroup", 32},
                                          {"m", 32},     {"k", 32},
                                          {"qpn", 24},   {"laddr", 48},
                                          {"raddr", 48}, {"len", 32},
                                          {"kind", 8},   {"request", 32}};
  std::set<std::string> compared;
  std::istringstream lines(contents("run.jsonl"));
  for (std::string text; std::getline(lines, text);) {
    const Json line = Json::parse(text);
    if (!line.contains("port")) continue;
    const Picoseconds time = line["cycle"].get<Cycle>() * 4000 + 2000;
    const std::string port = line["port"];
    EXPECT_EQ(vcd.value("replica0.ports.cycle[63:0]", time), line["cycle"]);
    for (const auto& [field, width] : widths) {
      if (!line.contains(field)) continue;
      const int bits = field == "qpn" && port == "s_axis_tx_status" ? 32 : width;
      const std::string signal = fmt::format("replica{}.ports.{}.{}[{}:0]",
                                             line["replica"].get<int>(), port, field, bits - 1);
      EXPECT_EQ(vcd.value(signal, time),
                line[field].is_string() ? std::stoull(line[field].get<std::string>(), nullptr, 16)
                                        : line[field].get<std::uint64_t>())
          << signal;
      compared.insert(field);
    }
  }
  EXPECT_EQ(compared.size(), widths.size());
}

TEST_F(Waves, GtkWaveFindsEverySignalOfABundleAndShowsItsFailure) {
  ASSERT_EQ(run("mutant-wrong_k run --json result.json --out bundle").code, 1);
  create("ask.tcl", R"(
      for {set i 0} {$i < [gtkwave::getTotalNumTraces]} {incr i} { puts [gtkwave::getTraceNameFromIndex $i] }
      puts "marker [gtkwave::getMarker]"
      puts "state [gtkwave::getTraceValueAtMarkerFromName replica1.ubft_core.u_fast.u_writer.state_q\[2:0\]]"
      gtkwave::/File/Quit)");
  const Outcome viewer =
      run("HOME=$PWD xvfb-run -a gtkwave --rcvar 'hier_max_level 0' -S ask.tcl bundle/failure.fst "
          "bundle/failure.gtkw");
  for (const std::string& signal : signals_in(contents("bundle/failure.gtkw"))) {
    ASSERT_THAT(viewer.out, HasSubstr(signal + '\n')) << viewer.err;
  }
  const Json failure = Json::parse(contents("result.json"))["failures"][0];
  EXPECT_THAT(viewer.out,
              HasSubstr(fmt::format("marker {}\n", failure["cycle"].get<Cycle>() * 4000 + 2000)));
  EXPECT_THAT(viewer.out, HasSubstr("state Idle\n"));
  EXPECT_EQ(signals_in(contents("bundle/failure.gtkw"))[2],
            fmt::format("replica{}.ports.{}.tvalid", failure["replica"].get<int>(),
                        failure["port"].get<std::string>()));
}

TEST_F(Waves, CountEachKindOfEvent) {
  create("run.toml", R"(run_for = 600
      fault = [{ kind = "pause", replica = 2, at = "1us", until = "2us" }])");
  ASSERT_EQ(run("ubft-sim run run.toml --waves run.vcd --from 200").code, 0);
  const Vcd vcd(contents("run.vcd"));
  for (const auto& [kind, cycle] : {std::pair("fault_starts", 250U), {"fault_heals", 500U}}) {
    const std::string counter = fmt::format("replica0.ports.events.{}[63:0]", kind);
    EXPECT_EQ(vcd.value(counter, (cycle - 1) * 4000 + 2000), 0);
    EXPECT_EQ(vcd.value(counter, cycle * 4000 + 2000), 1);
  }
}

TEST_F(Waves, FromAndToBoundThem) {
  ASSERT_EQ(run("ubft-sim run --waves run.vcd --from 2us --to 600").code, 0);
  const Vcd vcd(contents("run.vcd"));
  EXPECT_EQ(vcd.times.front(), 2 * kMicrosecond);
  EXPECT_EQ(vcd.times.back(), 600 * 4000);

  const Outcome late = run("ubft-sim run --waves late.vcd --from 1s");
  EXPECT_EQ(late.code, 0);
  EXPECT_THAT(late.err, HasSubstr("before --from"));
}

TEST_F(Waves, ASignalLeavesEveryFileReadable) {
  create("long.toml", "load = [{replica = 0, count = 100000000, in_flight = 64}]");
  for (const auto& [name, code] : {std::pair("INT", 130), {"TERM", 143}}) {
    const Outcome outcome = run(fmt::format(R"(
        rm -f run.*
        ubft-sim run long.toml --waves run.fst --log run.jsonl --timeline run.json --json result.json &
        while kill -0 $! && ! grep -qs remoteUpdate run.jsonl.$!.part; do sleep 0.05; done
        kill -{} $!; wait $!)",
                                            name));
    EXPECT_EQ(outcome.code, code);
    EXPECT_THAT(outcome.err, HasSubstr("interrupted in cycle"));
    EXPECT_EQ(run("ls").out, "long.toml\nrun.fst\nrun.json\nrun.jsonl\n");
    EXPECT_GT(std::stoi(run("fst2vcd run.fst | grep -c '^#'").out), 4000);
    EXPECT_TRUE(Json::accept(contents("run.json")));
    EXPECT_EQ(run("ubft-sim replay run.jsonl").code, 0);
  }
}

TEST_F(Waves, AFullDiskIsExitCodeThreeAndKeepsTheOldFile) {
  for (const char* file : {"run.fst", "run.vcd"}) {
    create(file, "good");
    const Outcome outcome = run(fmt::format("ulimit -f 400; ubft-sim run --waves {}", file));
    EXPECT_EQ(outcome.code, 3) << file;
    EXPECT_THAT(outcome.err, HasSubstr("cannot write"));
    EXPECT_EQ(contents(file), "good");
    EXPECT_EQ(
        run(fmt::format("ln -s /dev/full full_{0}; ubft-sim run --to 99 --waves full_{0}", file))
            .code,
        3);
  }
  EXPECT_THAT(run("ls | grep part").out, IsEmpty());
}

}  // namespace
}  // namespace ubft
