// The events of a run, where they show, and the page that tells them.
#include <gmock/gmock.h>

#include "models/io/json.hpp"
#include "sim/cluster/cluster.hpp"
#include "sim/report/poll_finder.hpp"
#include "sim/report/round_recorder.hpp"
#include "sim/report/trend.hpp"
#include "sim/scenario/run.hpp"
#include "tests/support/shell.hpp"

namespace ubft {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using enum RunEvent::Kind;

constexpr std::string_view kLeaderCrash = R"(
    load = [{ replica = 1, count = 200, in_flight = 48 }]
    fault = [{ kind = "crash", replica = 0, at = "20us" }]
    )";
constexpr std::string_view kQuickSigner = "signer = { sign = '200ns', verify = '400ns' }\n";

std::string quick_leader_crash() { return fmt::format("{}{}", kLeaderCrash, kQuickSigner); }

std::vector<RunEvent> of_kind(const Result& result, RunEvent::Kind kind) {
  std::vector<RunEvent> found = result.events;
  std::erase_if(found, [&](const RunEvent& it) { return it.kind != kind; });
  return found;
}

std::vector<std::string> lines_of(const std::vector<RunEvent>& events) {
  std::vector<std::string> lines(events.size());
  std::ranges::transform(events, lines.begin(), [](const RunEvent& it) {
    return fmt::format("{} {}", it.cycle, it.text);
  });
  return lines;
}

TEST(Events, TellOfAFailOverInOrder) {
  const Result result = run(Scenario::parse(kLeaderCrash));
  EXPECT_TRUE(std::ranges::is_sorted(result.events, {}, &RunEvent::cycle));
  EXPECT_THAT(lines_of(of_kind(result, kFaultStarts)), ElementsAre("5000 replica 0 crashes"));
  EXPECT_THAT(of_kind(result, kFaultHeals), IsEmpty());
  EXPECT_EQ(of_kind(result, kQueuePairError).size(), result.network.queue_pair_errors);
  const RunEvent slow = of_kind(result, kSlowPath).at(0);
  const RunEvent view = of_kind(result, kView).at(0);
  const RunEvent wait = of_kind(result, kLongestWait).at(0);
  EXPECT_THAT(view.text, HasSubstr("view 1, in which replica 1 leads in place of replica 0"));
  EXPECT_LT(slow.cycle, view.cycle);
  EXPECT_TRUE((Window{wait.cycle, wait.cycle + wait.cycles}.holds(view.cycle)));
}

TEST(Events, DoNotDependOnSkipping) {
  Scenario scenario = Scenario::parse(fmt::format(R"({}profile = "generic-100g"
      load = [{{ replica = 1, count = 60, in_flight = 4 }}, {{ replica = 1, count = 9, at = "900us" }}]
      fault = [{{ kind = "pause", replica = 2, at = "20us", until = "200us" }},
               {{ kind = "delay", to = 1, delay = "1us", at = "800us", until = "801us" }}])",
                                                  kQuickSigner));
  const Result skipping = run(scenario);
  scenario.cluster.skip_idle = false;
  EXPECT_GT(skipping.skipped_cycles, 0);
  EXPECT_EQ(lines_of(skipping.events), lines_of(run(scenario).events));
  EXPECT_THAT(lines_of(of_kind(skipping, kFaultHeals)),
              ElementsAre("50000 the `pause` fault of replica 2 heals",
                          "200250 the `delay` fault heals on the links to replica 1"));
  EXPECT_THAT(of_kind(skipping, kFastPath), Not(IsEmpty()));
}

TEST(Events, TellOfAFaultWhenItsTriggerComesAndNotIfItNeverDoes) {
  const Result result = run(Scenario::parse(R"(
      load = [{ replica = 0, count = 4 }]
      fault = [{ kind = "late", replica = 1, delay = "1us", on = { k = 1, from = 0 }, heal_after = "4us" },
               { kind = "late", replica = 2, delay = "1us", on = { k = 99 } }])"));
  const Cycle start = result.first_rounds.at(1).decided + 1;
  EXPECT_THAT(lines_of(of_kind(result, kFaultStarts)),
              ElementsAre(fmt::format("{} replica 1 gets packets late", start)));
  EXPECT_EQ(of_kind(result, kFaultHeals).at(0).cycle, start + 1000);
}

TEST(Events, TheLongestWaitIsWhatTheProgressTimeoutJudges) {
  Scenario scenario = Scenario::parse(R"(
      load = [{ replica = 0, count = 5 }]
      fault = [{ kind = "delay", delay = "3us", at = "20us", until = "30us" }])");
  const RunEvent wait = of_kind(run(scenario), kLongestWait).at(0);
  scenario.cluster.progress_timeout = wait.cycles;
  EXPECT_TRUE(run(scenario).passed());
  scenario.cluster.progress_timeout = wait.cycles - 2;
  const Result hung = run(scenario);
  EXPECT_TRUE(hung.hung);
  EXPECT_EQ(of_kind(hung, kLongestWait).at(0).cycle, wait.cycle);
  EXPECT_THAT(of_kind(hung, kLongestWait).at(0).text, HasSubstr("until the run ends"));
}

TEST(Events, TheLongestWaitSpansMovesAndEndsAtAnyDecision) {
  const Result healed = run(Scenario::parse(R"(
      load = [{ replica = 1, count = 1, at = 200 }]
      steer = [{ at = 100, verb = "cut_off", node = 0 }, { at = 100, verb = "cut_off", node = 2 },
               { at = "900us", verb = "heal", node = 0 }, { at = "900us", verb = "heal", node = 2 }])"));
  EXPECT_EQ(of_kind(healed, kLongestWait).at(0).cycle, 200);
  EXPECT_GT(of_kind(healed, kLongestWait).at(0).cycles, 225'000);

  // Only the faulty replica's proposals are decided, while that of replica 1 waits.
  const Result censored = run(Scenario::parse(R"(
      run_for = "100us"
      load = [{ replica = 0, count = 1000 }, { replica = 1, count = 1 }]
      fault = [{ kind = "censor", replica = 0, origins = [1] }])"));
  EXPECT_THAT(censored.first_rounds, IsEmpty());
  EXPECT_LT(of_kind(censored, kLongestWait).at(0).cycles, 5000);
}

TEST(Events, AReplicaThatCrashesOnTheSlowPathLeavesIt) {
  const Result result = run(Scenario::parse(R"(
      load = [{ replica = 2, count = 1, at = 200 }, { replica = 1, count = 1, at = "600us" }]
      steer = [{ at = 100, verb = "cut_off", node = 2 }, { at = "500us", verb = "crash", node = 2 }])"));
  ASSERT_EQ(of_kind(result, kSlowPath).size(), 2);
  EXPECT_EQ(of_kind(result, kSlowPath)[1].replica, 1);
}

TEST(Events, AResultKeepsTheFirstOfEachKindAndAnObserverGetsThemAll) {
  struct Counter : Observer {
    [[nodiscard]] bool watches(Port /*port*/) const override { return false; }
    void on_transfer(const Transfer& /*transfer*/) override {}
    void on_event(const RunEvent& /*event*/) override { ++events; }
    int events = 0;
  } counter;
  Scenario scenario = Scenario::parse("load = [{ replica = 0, count = 2 }]");
  for (Picoseconds at = 0; at < 70 * kNanosecond; at += kNanosecond)
    scenario.cluster.faults.push_back({.kind = LinkFault::Kind::kDelay, .delay = 1, .at = at});
  const Result result = run(scenario, {.observers = {&counter}});
  EXPECT_EQ(counter.events, 70);
  EXPECT_EQ(of_kind(result, kFaultStarts).size(), 64);
  EXPECT_EQ(result.events_left_out, 6);
  EXPECT_THAT(to_summary(scenario, result, false), HasSubstr("and 50 more events"));
}

TEST(Polls, AreReadsOfWhatHasNotChanged) {
  PollFinder polls;
  EXPECT_FALSE(polls.read(0x1000, 0x1080));
  EXPECT_TRUE(polls.read(0x1000, 0x1040));
  EXPECT_FALSE(polls.read(0x1000, 0x10c0));
  polls.write(0xfc0, 0x1000);
  polls.write(0x10c0, 0x1100);
  EXPECT_TRUE(polls.read(0x1000, 0x10c0));
  polls.write(0x10bf, 0x10c0);
  EXPECT_FALSE(polls.read(0x1000, 0x10c0));
}

TEST(Trends, KeepEveryDecisionAndTheWorstLatencyInBoundedSlices) {
  Cluster cluster({});
  Trend trend(cluster.statistics());
  cluster.subscribe(trend);
  cluster.add({.replica = 1, .count = 300, .in_flight = 9});
  cluster.run_until_decided(300);
  cluster.run_for(1'000'000);
  trend.extend_to(cluster.now());
  Trend::Slice all;
  for (const Trend::Slice& slice : trend.slices()) {
    all = {all.decisions + slice.decisions, std::min(all.least_latency, slice.least_latency),
           std::max(all.most_latency, slice.most_latency)};
  }
  EXPECT_EQ(all.decisions, 300);
  EXPECT_EQ(all.least_latency, cluster.statistics().latency(0));
  EXPECT_EQ(all.most_latency, cluster.statistics().latency(100));
  EXPECT_LE(trend.slices().size(), Trend::kMostSlices);
  EXPECT_EQ(trend.slices().back().decisions, 0);
}

TEST(Rounds, TheSlowestIsTheOneThatItsNumberWouldChoose) {
  const Scenario scenario = Scenario::parse(R"(
      first_k = 4294967000
      load = [{ replica = 2, count = 3000, in_flight = 60 }]
      fault = [{ kind = "delay", delay = "3us", at = "60us", until = "70us" }])");
  RoundRecorder recorder(scenario.cluster, linked_design(), RoundRecorder::kSlowest);
  const Result result = run(scenario, {.observers = {&recorder}});
  const RecordedRound slowest = recorder.finish(result.cycles).at(0);
  EXPECT_EQ(Clock().microseconds(slowest.decided[2] - slowest.proposed), result.latency_us->max);

  RoundRecorder by_number(scenario.cluster, linked_design(), slowest.k, 1);
  const RecordedRound chosen =
      by_number.finish(run(scenario, {.observers = {&by_number}}).cycles).at(0);
  EXPECT_EQ(slowest.decided, chosen.decided);
  EXPECT_EQ(slowest.messages.size(), 19);
  EXPECT_EQ(slowest.critical_path().size(), chosen.critical_path().size());
}

TEST(Rounds, TheSlowestMayBeOfAReplicaThatCrashesLater) {
  const Scenario scenario = Scenario::parse(R"(
      load = [{ replica = 2, count = 2 }]
      steer = [{ at = "100us", verb = "crash", node = 2 }])");
  RoundRecorder recorder(scenario.cluster, linked_design(), RoundRecorder::kSlowest);
  EXPECT_EQ(recorder.finish(run(scenario, {.observers = {&recorder}}).cycles).size(), 1);
}

class Story : public Shell {
 protected:
  /// The page as Chromium has parsed it.
  std::string in_a_browser(const std::string& page) {
    const Outcome browser = run(fmt::format(
        "HOME=$PWD chromium --headless --disable-gpu --disable-quic --no-first-run --disable-sync "
        "--disable-background-networking --disable-component-update --user-data-dir=browser {} "
        "--dump-dom \"file://$PWD/\"{}",
        geteuid() == 0 ? "--no-sandbox" : "", page));
    EXPECT_EQ(browser.code, 0) << browser.err;
    return browser.out;
  }

  bool has_a_browser() { return run("command -v chromium").code == 0; }
};

TEST_F(Story, IsTheSameInTheSummaryTheResultTheLogAndTheTimeline) {
  create("crash.toml", quick_leader_crash());
  const Outcome summary =
      run("ubft-sim run crash.toml --json a.json --log a.jsonl --timeline t.json");
  const std::string log = run("ubft-sim log a.jsonl --port story").out;
  const Json events = Json::parse(contents("a.json"))["events"];
  std::map<std::string, Cycle> instants;
  const Json timeline = Json::parse(contents("t.json"));
  for (const Json& it : timeline["traceEvents"]) {
    if (it["ph"] == "i") instants.emplace(it["name"], it["args"]["cycle"]);
  }
  ASSERT_GE(events.size(), 4);
  EXPECT_EQ(events[0], Json::parse(R"(
      {"cycle": 5000, "kind": "fault_starts", "replica": 0, "text": "replica 0 crashes"})"));
  for (const Json& event : events) {
    const std::string text = event["text"];
    EXPECT_THAT(summary.out, HasSubstr(" us  " + text + '\n'));
    EXPECT_THAT(log, HasSubstr("  " + text + '\n'));
    EXPECT_TRUE(instants.contains(text)) << text;
  }
  EXPECT_EQ(instants["replica 0 crashes"], 5000);
  EXPECT_EQ(std::ranges::count(log, '\n'), events.size() + 1);
  // A log of release 0.1 has no story, and must not differ for that.
  EXPECT_EQ(run("grep -v '\"text\"' a.jsonl > b.jsonl; ubft-sim diff a.jsonl b.jsonl").code, 0);
}

TEST_F(Story, TheTimelineLeavesOutPollsUnlessAskedButKeepsTheReadsOfNews) {
  const auto reads_with = [&](std::string_view options) {
    return std::stoi(
        run(fmt::format("ubft-sim run --timeline t.json {} >/dev/null; grep -c '\"read\"' t.json",
                        options))
            .out);
  };
  const int news = reads_with("");
  EXPECT_GE(news, std::stoi(run("grep -c '\"ph\":\"f\"' t.json").out) / 2);
  EXPECT_EQ(news, reads_with("--no-skip"));
  EXPECT_GT(reads_with("--timeline-polls"), 10 * news);
}

TEST_F(Story, TheSlowestRoundOfAHungRunIsTheOneThatHung) {
  create("run.toml", "progress_timeout = 9000\nload = [{replica = 1, values = [42]}]");
  run("mutant-lost_vote run run.toml --chart a.svg --rounds slowest --html a.html");
  for (const char* file : {"a.svg", "a.html"})
    EXPECT_THAT(contents(file), HasSubstr("k=0, m=42, proposed at replica 1: never decided there"));
  EXPECT_THAT(contents("a.html"), HasSubstr("<pre>progress.timeout at cycle"));
}

TEST_F(Story, APageSaysWhatFailedWhenForHowLongAndWhoTookOver) {
  if (!has_a_browser()) GTEST_SKIP() << "chromium is not on PATH";
  create("crash.toml", std::string(kLeaderCrash));
  ASSERT_EQ(run("ubft-sim run crash.toml --html page.html").code, 0);
  const std::string page = in_a_browser("page.html");
  EXPECT_THAT(page, HasSubstr("<td>20.00</td><td>5000</td><td class=\"words\">replica 0 crashes"));
  EXPECT_THAT(page, testing::ContainsRegex("wait for a decision begins, and lasts [0-9.]+ ms"));
  EXPECT_THAT(page, HasSubstr("replica 1 leads in place of replica 0"));
  for (const char* title :
       {"Throughput", "Latency", "Distribution of latency", "The slowest round"})
    EXPECT_THAT(page, testing::ContainsRegex(fmt::format("<h2>{}</h2>\n<p>[^\n]*\n<svg", title)));
  EXPECT_THAT(page, HasSubstr("<h2>Port activity</h2>"));
  EXPECT_THAT(page, Not(testing::ContainsRegex("=\"-?(nan|inf)|src=|href=")));
}

TEST_F(Story, UsersTextStaysTextOnAPage) {
  if (!has_a_browser()) GTEST_SKIP() << "chromium is not on PATH";
  create("<b id=x>.toml", R"(load = [{ replica = 0, count = 1 }]
      waive = [{ check = "axis.tvalid_stable", reason = "<img src=x>" }])");
  ASSERT_EQ(run("ubft-sim run '<b id=x>.toml' --html page.html").code, 0);
  const std::string page = in_a_browser("page.html");
  EXPECT_THAT(page, HasSubstr("<p>&lt;b id=x&gt;.toml"));
  EXPECT_THAT(page, HasSubstr("&lt;img src=x&gt;"));
  EXPECT_THAT(page, Not(testing::ContainsRegex("<b |<img")));
}

TEST_F(Story, ARunWithoutDecisionsHasAPageToo) {
  create("idle.toml", "run_for = '2us'");
  ASSERT_EQ(run("ubft-sim run idle.toml --html page.html").code, 0);
  EXPECT_THAT(contents("page.html"), HasSubstr("warning: there was no decision"));
  EXPECT_THAT(contents("page.html"), Not(HasSubstr("<svg")));
}

TEST_F(Story, ARegressionsPageLinksEachFailureToItsOwn) {
  create("short.toml", "load = [{ replica = 0, count = 1 }]\nexpect.decisions = 2");
  ASSERT_EQ(run("mkdir reports; ubft-sim regress short.toml --seeds 5 --out 'a #1' "
                "--html reports/all.html")
                .code,
            1);
  for (int seed = 1; seed <= 5; ++seed) {
    const std::string page = fmt::format("pages/short-seed{}-{}.html", seed, seed - 1);
    EXPECT_THAT(contents("reports/all.html"),
                HasSubstr(fmt::format("seed {} <a href='../a%20%231/{}'>", seed, page)));
    EXPECT_THAT(contents("a #1/" + page), HasSubstr(fmt::format(", seed {}\n", seed)));
  }
}

}  // namespace
}  // namespace ubft
