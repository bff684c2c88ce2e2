// Streams of any width, streams that are missing or have no role, and further clocks.
#include "sim/bus/sidebands.hpp"
#include "sim/debug/bundle.hpp"
#include "sim/record/log_diff.hpp"
#include "tests/kernels/oddities.hpp"

namespace ubft {
namespace {

using testing::HasSubstr;

Names not_checked(const Result& result) {
  Names names;
  for (const SkippedCheck& it : result.not_checked) names.insert(it.check);
  return names;
}

struct Binding {
  std::string name, meta, data;
};

class AnyWidth : public Oddities, public testing::WithParamInterface<Binding> {};

TEST_P(AnyWidth, EveryByteOfEachWriteLandsAndNoOther) {
  replace("whole_meta", GetParam().meta);
  replace("whole_data", GetParam().data);
  for (const std::size_t length : {4U, 24U, 64U, 68U, 128U, 196U}) {
    for (const int number : {0, 1, 2})
      create(fmt::format("{}.bin", number), write_of(length, number) + std::string(64, '\0'));
    const Result result = run(fmt::format(R"(
        arguments.len = {}
        quiet_period = 100
        stall = [{{probability = 0.4}}]
        expect.memory = [{{replica = 1, address = 0x1000, file = "0.bin"}},
                         {{replica = 1, address = 0x1800, file = "1.bin"}},
                         {{replica = 1, address = 0x2000, file = "2.bin"}}])",
                                          length));
    EXPECT_EQ(first_failure(result), "") << length;
    EXPECT_EQ(result.network.bytes, 3 * length);
  }
}

INSTANTIATE_TEST_SUITE_P(Streams, AnyWidth,
                         testing::Values(Binding{"Whole", "whole_meta", "whole_data"},
                                         Binding{"OneByte", "narrow_meta", "byte_data"},
                                         Binding{"Narrow", "short_meta", "narrow_data"},
                                         Binding{"NoDivisor", "whole_meta", "odd_data"},
                                         Binding{"Wide", "whole_meta", "wide_data"},
                                         Binding{"NoKeepOrLast", "narrow_meta", "bare_data"},
                                         Binding{"ALane", "whole_meta", "flat[1]"},
                                         Binding{"AnElement", "whole_meta", "array[1]"}),
                         [](const auto& test) { return test.param.name; });

/// The kernel's report, which has no role.
class Report : public Observer {
 public:
  [[nodiscard]] bool watches(Port port) const override { return port == Port::kOther; }
  void on_transfer(const Transfer& transfer) override {
    if (transfer.stream != "report") return;
    std::memcpy(counts.data(), transfer.data.data(), sizeof(counts));
    sidebands = *transfer.sidebands;
  }

  enum Count { kSecondClock, kFastClock, kStatusBeats, kStarts };
  std::array<std::uint16_t, 4> counts{};
  Sidebands sidebands;
};

TEST_F(Oddities, ASecondClockAndResetFollowTheFirstAndOthersKeepTheirRatio) {
  std::string ratio = "2.5";
  for (const auto& [next, cycles] :
       {std::pair("2.5", 2500), {"1", 1000}, {"0.125", 125}, {"1.333333", 1333}, {"64", 64'000}}) {
    replace("fast = " + ratio, std::string("fast = ") + next);
    ratio = next;
    Report report;
    ASSERT_EQ(first_failure(run("quiet_period = 0", {.observers = {&report}})), "");
    EXPECT_EQ(report.counts[Report::kSecondClock], 1000);
    // The report is taken one cycle of the first clock after it reads 1,000.
    const auto slack = 1 + cycles / 1000;
    EXPECT_NEAR(report.counts[Report::kFastClock], cycles, slack) << ratio;
  }
}

TEST_F(Oddities, ANarrowStatusStreamGetsEachWordInParts) {
  Report report;
  run("replicas = 1\narguments.sends = 0", {.observers = {&report}});
  EXPECT_EQ(report.counts[Report::kStatusBeats], 8) << "of the start word";
}

TEST_F(Oddities, ApStartFallsOnceTheKernelHasTakenIt) {
  Report report;
  run("", {.observers = {&report}});
  EXPECT_EQ(report.counts[Report::kStarts], 1);
}

TEST_F(Oddities, WithoutAStatusStreamRequestsAreNotHeldUp) {
  replace(R"(s_axis_tx_status = "status")", "s_axis_tx_status = false");
  EXPECT_EQ(run("roce.status_queue = 1").network.writes, 3);
}

TEST_F(Oddities, AStreamWithoutARoleIsDrainedAndLoggedWithItsSidebands) {
  Report report;
  run("", {.log = folder / "run.jsonl", .observers = {&report}});
  EXPECT_EQ(report.sidebands, (Sidebands{.dest = {3}, .user = {5, 0, 0, 0, 0, 0, 0, 0, 0x20}}));

  LogReader log(folder / "run.jsonl");
  std::string text;
  while (const auto entry = log.next()) {
    if (TransactionFilter{.ports = {"other"}}.passes(entry->transaction))
      text += entry->transaction.to_line();
  }
  EXPECT_THAT(text, HasSubstr(" tdest=0x3 tuser=0x200000000000000005\n"));
  EXPECT_THAT(text, HasSubstr("flat[1]           data=0x020100 last=false\n"));
}

TEST_F(Oddities, AFaultOnSuchAStreamIsNamedAndItsPinsAreInTheBundlesView) {
  Scenario stalled = scenario("arguments.bug = 1\nstall = [{port = 'other', pattern = '110'}]");
  stalled.cluster.stalls.push_back({.rule = {.wait_for_valid = true}});
  stalled.cluster.bundle = folder / "bundle";
  const DescribedDesign core = design();
  Result result = ubft::run(stalled, {}, core);
  EXPECT_THAT(first_failure(result),
              testing::ContainsRegex("^axis.tdest_stable at cycle 10.., replica 0, report: "));
  EXPECT_THAT(investigate(stalled, result, core), HasSubstr("The replay was identical."));
  EXPECT_THAT(contents("bundle/failure.gtkw"), HasSubstr("\nreplica0.report_TDEST[3:0]\n"));
}

TEST_F(Oddities, ChecksThatNeedAMissingSignalSayThatTheyDidNotRun) {
  EXPECT_EQ(not_checked(run("")),
            checks_in({"decision.", "consensus.", "axi.", "progress.starvation"}));
  replace("whole_data", "bare_data");
  const Result result = run("");
  EXPECT_EQ(not_checked(result),
            checks_in({"decision.", "consensus.", "axi.", "progress.starvation",
                       "data.keep_matches_len", "meta.len_matches_data"}));
  const std::string summary = to_summary(scenario(""), result, false);
  EXPECT_THAT(
      summary,
      HasSubstr(
          "not checked decision.*, consensus.*, progress.starvation: the core has no `output`"));
  EXPECT_THAT(summary, HasSubstr("data.keep_matches_len: `m_axis_tx_data` has no TKEEP"));
  EXPECT_THAT(summary, testing::Not(HasSubstr("agreement")));
  EXPECT_THAT(to_json(scenario(""), result), HasSubstr(R"("check": "meta.len_matches_data")"));
}

TEST_F(Oddities, MissingDataIsNamedEvenBehindAFullQueueAndInAShortRun) {
  const Result result = run("arguments.bug = 4\nroce.request_queue = 1\nrun_for = '1us'");
  EXPECT_THAT(first_failure(result),
              HasSubstr("m_axis_tx_meta: the write of 100 bytes to 0x1000 has 0 of its 2 beats"));
}

TEST_F(Oddities, DataThatNoRequestClaimsIsNamedEvenWithoutLast) {
  replace("whole_data", "bare_data");
  EXPECT_EQ(fired(run("arguments.bug = 5").failures), Names{"data.has_request"});
}

TEST_F(Oddities, WithoutKeepAWriteThatEndsABeatEarlyIsNamed) {
  replace("whole_data", "keepless_data");
  EXPECT_EQ(first_failure(run("")), "");
  EXPECT_THAT(first_failure(run("arguments.bug = 6")),
              testing::ContainsRegex("^meta.len_matches_data .* after 96 bytes of 100"));
}

TEST_F(Oddities, ARequestThatStopsHalfWayIsNamed) {
  // Three beats of 8 bytes, where a request takes four.
  replace("whole_meta", "bare_data");
  EXPECT_EQ(fired(run("arguments.len = 8\nroce.data_queue = 32").failures),
            (Names{"stream.whole_words", "data.has_request"}));
}

TEST_F(Oddities, AStreamWithoutARoleThatNeverRestsDoesNotHoldUpTheEnd) {
  const Result result = run("arguments.bug = 7");
  EXPECT_EQ(first_failure(result), "");
  EXPECT_EQ(result.cycles, run("").cycles);
}

TEST_F(Oddities, WithoutInputAReplicaThatIsDoneMustHaveEveryDecision) {
  replace("output = false\nremoteUpdate = false",
          "output = 'array[0]'\nremoteUpdate = 'bare_data'");
  const std::string any_k = "waive = [{check = 'decision.no_gaps', reason = 'k is made up'}]\n";
  EXPECT_THAT(first_failure(run(any_k + "arguments.len = 8")),
              testing::ContainsRegex("^consensus.agreement .*replica 1 is done and never gave it"));
}

constexpr const char* kLoads =
    "load = [{replica = 0, count = 5}, {replica = 1, values = [1, 2]}]\n";

TEST_F(Oddities, ProposalsAreSkippedOnACoreWithoutInput) {
  EXPECT_EQ(run(kLoads).skipped, "the core has no `input` for proposals");
}

TEST_F(Oddities, WithoutRemoteUpdateEachReplicaIsHeldToItsOwnProposals) {
  replace("input = false\noutput = false", "input = 'value'\noutput = 'echo'");
  const Result result = run(kLoads);
  EXPECT_EQ(first_failure(result), "");
  EXPECT_EQ(result.decisions, 7);
  EXPECT_TRUE(not_checked(result).contains("consensus.agreement"));

  EXPECT_EQ(fired(run(kLoads + std::string("arguments.bug = 3")).failures),
            Names{"consensus.no_invented_value"});
  EXPECT_THAT(first_failure(run(kLoads + std::string(R"(progress_timeout = 99
                                stall = [{replica = 1, port = 'output', probability = 1}])"))),
              HasSubstr("no decision for 99 cycles; the replicas have yet to answer 0, 1"));
}

TEST_F(Oddities, WithoutOutputAProposalIsThroughOnceItIsTaken) {
  replace("input = false", "input = 'value'");
  const Result result = run(kLoads);
  EXPECT_EQ(first_failure(result), "");
  EXPECT_EQ(result.decisions, 0);
  EXPECT_THAT(first_failure(run(kLoads + std::string(R"(progress_timeout = 99
                                stall = [{replica = 0, port = 'input', probability = 1}])"))),
              HasSubstr("the replicas have yet to take 1, 0"));
}

TEST_F(Oddities, WithProposalsApStartStaysHigh) {
  replace("input = false", "input = 'value'");
  Report report;
  run(kLoads, {.observers = {&report}});
  EXPECT_EQ(report.counts[Report::kStarts], 1000 / 16);
}

TEST_F(Oddities, OnAPortThatCarriesEveryDecisionOnlyItsOwnValueEndsARound) {
  replace("input = false\noutput = false\nremoteUpdate = false",
          "input = 'value'\noutput = false\nremoteUpdate = 'echo'");
  const std::string run_of = R"(replicas = 1
      load = [{replica = 0, count = 1}]
      waive = [{check = 'decision.right_port', reason = 'one port'},
               {check = 'decision.no_gaps', reason = 'k skips'},
               {check = 'consensus.no_invented_value', reason = "as if it were a peer's"}]
      )";
  EXPECT_EQ(run(run_of).first_rounds.size(), 1);
  EXPECT_EQ(run(run_of + "arguments = {bug = 3}").first_rounds.size(), 0);
}

TEST_F(Oddities, ASetTimeIsNotSaidToHaveCheckedProgress) {
  replace("input = false", "input = 'value'");
  EXPECT_TRUE(not_checked(run("run_for = 500")).contains("progress.timeout"));
  const std::string timed = kLoads + std::string("run_for = 500\n");
  EXPECT_THAT(to_summary(scenario(""), run(timed), false), HasSubstr("layouts and RTL assertions"));
  EXPECT_FALSE(not_checked(run(timed + "progress_timeout = 99")).contains("progress.timeout"));
}

TEST_F(Oddities, ALatencyThatWasNeverMeasuredMeetsNoExpectation) {
  EXPECT_EQ(fired(run("expect.max_latency_p99 = '1s'").failures), Names{"expect.max_latency_p99"});
  EXPECT_EQ(fired(run("expect.max_latency = '1s'").failures), Names{"expect.max_latency"});
}

TEST_F(Oddities, AViewThatIsNotShownMeetsNoExpectation) {
  EXPECT_EQ(fired(run("expect.max_views = 9").failures), Names{"expect.max_views"});
}

TEST_F(Oddities, WithoutKWhatIsAboveMIsReserved) {
  replace("input = false\noutput = false", "input = 'value'\noutput = 'echo'");
  replace("top =", "has_k = false\ntop =");
  EXPECT_EQ(fired(run(kLoads).failures), Names{"decision.reserved_zero"});
}

TEST_F(Oddities, EveryPortProblemIsToldAtOnce) {
  replace("whole_meta", "status");
  replace("whole_data", "flat");
  replace("input = false", "input = 'array[2]'");
  replace("output = false", "output = 'flat[2]'");
  replace("ap_done", "len");
  replace("len = 100", "len = 2048");
  EXPECT_EQ(
      complaint([&] { run(""); }),
      R"(core.toml:12: oddities lacks a port: unknown port "array_tvalid[2]"; did you mean "array_tvalid[0]"?
  under [ports], give the stream's prefix, or say `input = false`
core.toml:13: port flat_tvalid of oddities has no lane 2: it has 2 bits, and its bus has 2 lanes
core.toml:15: port status_tvalid of oddities must be an output
core.toml:16: the ports flat_t* of oddities hold 2 streams: name one, as in "flat[0]"
core.toml:11: port len of oddities must be an output
core.toml:7: port len of oddities has 11 bits, but needs 12 to 64)");
}

}  // namespace
}  // namespace ubft
