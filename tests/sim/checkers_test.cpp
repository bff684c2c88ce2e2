// Feeds the checkers handshakes directly, with one fault each.
#include <gtest/gtest.h>

#include <functional>

#include "sim/bus/stream.hpp"
#include "sim/checkers/consensus_checker.hpp"
#include "sim/checkers/request_checker.hpp"
#include "tests/support/failures.hpp"
#include "tests/support/golden.hpp"

namespace ubft {
namespace {

/// Replica 1 of three, whose peers open 64 KiB at 0x10000 to its writes and half of it to its
/// reads.
class Requests {
 public:
  static constexpr Meta kWrite{.op = Meta::kWrite, .qpn = 2, .raddr = 0x1'0000, .len = 64};

  void post(const Beat<Meta>& beat) { send(Port::kTxMeta, beat); }
  void post(const Meta& meta) { post(Beat<Meta>{.data = meta.pack()}); }
  void write(std::uint32_t len) {
    post(with([&](Meta& it) { it.len = len; }));
  }
  void data(unsigned bytes, bool last) {
    Beat<Payload> beat{.last = last};
    Field{"keep", 0, 64}.set(beat.keep.bytes, low_bits(bytes));
    send(Port::kTxData, beat);
  }
  void wait(Cycle cycles) {
    for (; cycles > 0; --cycles) context.next_cycle();
    checker_.check_leftovers(100, {});
  }
  static Meta with(const std::function<void(Meta&)>& change) {
    Meta meta = kWrite;
    change(meta);
    return meta;
  }

  Context context;
  Profile profile = Profile::load();

 private:
  template <typename Word>
  void send(Port port, const Beat<Word>& beat) {
    checker_.on_transfer({context.now(), 1, port, beat.data.bytes, beat.keep.bytes, beat.last});
  }

  Memory memory_{1 << 30,
                 {{.base = 0x1'0000, .size = 0x1'0000, .writers = 0b010},
                  {.base = 0x1'0000, .size = 0x8000, .readers = 0b010},
                  {.base = 0x2'0000, .size = 0x1'0000, .writers = 0b101},
                  {.base = 0x100'0000, .size = 0x100'0000, .writers = 0b010}}};
  RequestChecker checker_{context, 1, profile, {&memory_, &memory_, &memory_}};
};

/// Three replicas' `input` and decision ports.
class Decisions {
 public:
  explicit Decisions(std::uint32_t first_k = 0) : checker_(context, 3, first_k) {}

  void propose(int replica, std::initializer_list<std::uint32_t> values) {
    for (const std::uint32_t value : values)
      send(replica, Port::kInput, Proposal{value}.pack().bytes);
  }
  void output(int replica, Decision word) { send(replica, Port::kOutput, word.pack().bytes); }
  void remote(int replica, Decision word) { send(replica, Port::kRemoteUpdate, word.pack().bytes); }
  /// Every replica gives the word out, and `own` does so on `output`.
  void decide(int own, Decision word) {
    for (int replica = 0; replica < 3; ++replica) {
      send(replica, replica == own ? Port::kOutput : Port::kRemoteUpdate, word.pack().bytes);
    }
  }
  void send(int replica, Port port, Bytes word) {
    context.next_cycle();
    checker_.on_transfer({context.now(), replica, port, word});
  }
  void finish() { checker_.finish(); }
  void excuse(int replica, bool lies) { checker_.excuse(replica, lies); }

  Context context;

 private:
  ConsensusChecker checker_;
};

template <typename Bench>
struct Planted {
  std::string_view name;
  std::string_view check;
  void (*plant)(Bench&);
};

Beat<Meta> marked(Beat<Meta> beat) {
  beat.data = Requests::kWrite.pack();
  return beat;
}

// clang-format off
const std::vector<Planted<Requests>> kRequestFaults{
  {"AReservedBitIsSet", "meta.reserved_zero", [](Requests& it) {
     Beat<Meta> beat = marked({});
     Field{"above len", 155, 1}.set(beat.data.bytes, 1);
     it.post(beat);
   }},
  {"ARequestLacksLast", "meta.keep_and_last", [](Requests& it) { it.post(marked({.last = false})); }},
  {"ARequestLacksKeep", "meta.keep_and_last", [](Requests& it) { it.post(marked({.keep = {}})); }},
  {"OpIsTwo", "meta.op_legal", [](Requests& it) { it.post(it.with([](Meta& m) { m.op = 2; })); }},
  {"QpnIsTheNodeBefores", "meta.qpn_legal", [](Requests& it) { it.post(it.with([](Meta& m) { m.qpn = 1; })); }},
  {"QpnIsTheNodeAfters", "meta.qpn_legal", [](Requests& it) { it.post(it.with([](Meta& m) { m.qpn = 4; })); }},
  {"TheSourceIsInNoRegion", "meta.laddr_in_range", [](Requests& it) { it.post(it.with([](Meta& m) { m.laddr = 64; })); }},
  {"AReadLandsAtUnmappedZero", "meta.laddr_in_range", [](Requests& it) { it.post(it.with([](Meta& m) { m.op = Meta::kRead; })); }},
  {"AWriteRunsOffItsRegion", "meta.raddr_in_range", [](Requests& it) { it.post(it.with([](Meta& m) { m.raddr = 0x1'ffc4; })); }},
  {"AWriteIsToAnothersRegion", "meta.raddr_in_range", [](Requests& it) { it.post(it.with([](Meta& m) { m.raddr = 0x2'0000; })); }},
  {"AReadIsOfAWriteOnlyRegion", "meta.raddr_in_range", [](Requests& it) { it.post(Meta{Meta::kRead, 2, 0x1'0000, 0x1'8000, 64}); }},
  {"LastComesEarly", "meta.len_matches_data", [](Requests& it) { it.write(128); it.data(64, true); }},
  {"LastNeverComes", "meta.len_matches_data", [](Requests& it) { it.data(64, false); it.write(64); }},
  {"LastBelongsToTheNextRequest", "meta.len_matches_data", [](Requests& it) {
     it.write(64); it.write(128);
     it.data(64, false); it.data(64, true); it.data(64, true);
   }},
  {"LastIsABeatEarlyAtTheMtu", "meta.len_matches_data", [](Requests& it) {
     it.write(1408);
     for (int beat = 1; beat <= 21; ++beat) it.data(64, beat == 21);
   }},
  {"KeepCoversTooMuch", "data.keep_matches_len", [](Requests& it) { it.write(60); it.data(64, true); }},
  {"KeepHasAHoleMidWrite", "data.keep_matches_len", [](Requests& it) { it.write(128); it.data(32, false); }},
  {"DataNeverComes", "meta.data_follows", [](Requests& it) { it.write(128); it.data(64, false); it.wait(100); }},
  {"DataHasNoRequest", "data.has_request", [](Requests& it) { it.data(64, true); it.wait(100); }},
  {"AWriteIsEmpty", "roce.zero_length", [](Requests& it) { it.write(0); }},
  {"AReadIsEmpty", "roce.zero_length", [](Requests& it) { it.post(Meta{Meta::kRead, 2, 0x1'0000, 0x1'0000, 0}); }},
  {"LenIsOdd", "roce.length_multiple", [](Requests& it) { it.write(62); }},
  {"AStreamWriteIsPastTheMtu", "roce.stream_write_length", [](Requests& it) { it.write(1412); }},
  {"AWriteFromMemoryOfOneFullPacket", "roce.wedging_write", [](Requests& it) { it.post(Requests::with([](Meta& meta) { meta.laddr = 0x1'0000; meta.len = 1348; })); }},
  {"AMemoryWriteIsEightMiB", "roce.memory_write_length", [](Requests& it) { it.post(Meta{Meta::kWrite, 2, 0x100'0000, 0x100'0000, 8 << 20}); }},
  {"AReadIsPastTheLimit", "roce.request_length", [](Requests& it) { it.profile.max_request = 60; it.post(Meta{Meta::kRead, 2, 0x1'0000, 0x1'0000, 64}); }},
};

const std::vector<Planted<Decisions>> kDecisionFaults{
  {"AReservedBitIsSet", "decision.reserved_zero", [](Decisions& it) {
     it.propose(0, {7});
     auto word = Decision{0, 7}.pack();
     word.bytes.back() = 0x80;
     it.send(0, Port::kOutput, word.bytes);
   }},
  {"KStandsStill", "decision.k_rises", [](Decisions& it) { it.propose(0, {7, 8}); it.decide(0, {0, 7}); it.decide(0, {0, 8}); }},
  {"KIsOnBothPorts", "decision.k_once", [](Decisions& it) { it.propose(0, {7}); it.propose(1, {8}); it.output(0, {0, 7}); it.remote(0, {0, 8}); }},
  {"BothPortsSkipAK", "decision.no_gaps", [](Decisions& it) { it.propose(0, {7}); it.propose(1, {8}); it.output(0, {1, 7}); it.remote(0, {2, 8}); }},
  {"TheOnlyBusyPortSkipsAK", "decision.no_gaps", [](Decisions& it) { it.propose(0, {7, 8}); it.decide(0, {0, 7}); it.decide(0, {2, 8}); }},
  {"AFollowerTakesTheCredit", "decision.right_port", [](Decisions& it) { it.propose(0, {7}); it.decide(1, {0, 7}); }},
  {"NobodyTakesTheCredit", "decision.right_port", [](Decisions& it) { it.propose(0, {7}); it.decide(-1, {0, 7}); }},
  {"TwoProposersOfOneValueBothTakeIt", "decision.right_port", [](Decisions& it) {
     it.propose(0, {7}); it.propose(1, {7});
     it.output(0, {0, 7}); it.output(1, {0, 7}); it.remote(2, {0, 7});
   }},
  {"TwoReplicasOrderDifferently", "consensus.agreement", [](Decisions& it) {
     it.propose(0, {7}); it.propose(1, {8});
     it.output(0, {0, 7}); it.output(1, {0, 8});
   }},
  {"AProposalIsDecidedAgain", "consensus.exactly_once", [](Decisions& it) { it.propose(0, {7, 8}); it.decide(0, {0, 7}); it.decide(0, {1, 7}); }},
  {"TwoProposalsSwap", "consensus.input_order", [](Decisions& it) { it.propose(2, {7, 8}); it.decide(2, {0, 8}); it.decide(2, {1, 7}); }},
  {"AValueComesFromNowhere", "consensus.no_invented_value", [](Decisions& it) { it.propose(0, {7}); it.decide(0, {0, 9}); }},
  {"OneReplicaAloneInventsAValue", "consensus.no_invented_value", [](Decisions& it) { it.remote(1, {0, 9}); }},
  {"AValueIsDecidedBeforeItIsProposed", "consensus.no_invented_value", [](Decisions& it) { it.remote(1, {0, 7}); it.propose(0, {7}); }},
};
// clang-format on

const auto kByName = [](const auto& test) { return std::string(test.param.name); };

using RequestFault = testing::TestWithParam<Planted<Requests>>;

TEST_P(RequestFault, FiresItsCheckAlone) {
  Requests requests;
  GetParam().plant(requests);
  EXPECT_EQ(fired(requests.context), Names{GetParam().check});
}
INSTANTIATE_TEST_SUITE_P(Planted, RequestFault, testing::ValuesIn(kRequestFaults), kByName);

using DecisionFault = testing::TestWithParam<Planted<Decisions>>;

TEST_P(DecisionFault, FiresItsCheckAlone) {
  Decisions decisions;
  GetParam().plant(decisions);
  decisions.finish();
  EXPECT_EQ(fired(decisions.context), Names{GetParam().check});
}
INSTANTIATE_TEST_SUITE_P(Planted, DecisionFault, testing::ValuesIn(kDecisionFaults), kByName);

TEST(PlantedFaults, CoverEveryCheckOfRequestsAndDecisions) {
  // These are judged in the network, so tests/models/real_stack_test.cpp plants them.
  Names planted{"roce.read_behind_write", "roce.write_behind_read", "roce.read_during_writes",
                "roce.lost_reads"};
  planted.insert("consensus.durable");  // in checks/durability_test.cpp
  for (const auto& fault : kRequestFaults) planted.insert(fault.check);
  for (const auto& fault : kDecisionFaults) planted.insert(fault.check);
  EXPECT_EQ(planted, checks_in({"meta.", "data.", "roce.", "decision.", "consensus."}));
}

TEST(RequestChecker, PassesWritesOfEveryLengthAheadOfTheirData) {
  Requests requests;
  for (std::uint32_t len = 4; len <= 1408; len += 4) requests.write(len);
  for (std::uint32_t len = 4; len <= 1408; len += 4) {
    for (unsigned sent = 0; sent < len; sent += 64) {
      requests.data(std::min(len - sent, 64U), sent + 64 >= len);
    }
  }
  requests.wait(100);
  EXPECT_EQ(fired(requests.context), Names{});
}

TEST(RequestChecker, SaysWhatVitisRoceWouldDo) {
  std::string report;
  for (const auto& fault : kRequestFaults) {
    Requests requests;
    fault.plant(requests);
    report += describe(requests.context.failures().at(0)) + '\n';
  }
  expect_golden("bad_requests.txt", report);
}

TEST(RequestChecker, IsPatientWithARecentRequest) {
  Requests requests;
  requests.write(64);
  requests.wait(99);
  EXPECT_EQ(fired(requests.context), Names{});
}

TEST(ConsensusChecker, PassesEqualValuesFromEveryOriginAcrossTheWrap) {
  Decisions decisions(0xffff'fffe);
  for (int replica = 0; replica < 3; ++replica) decisions.propose(replica, {5, 5});
  std::uint32_t k = 0xffff'fffe;
  for (const int origin : {2, 0, 0, 1, 2, 1}) decisions.decide(origin, {k++, 5});
  decisions.finish();
  EXPECT_EQ(fired(decisions.context), Names{});
}

TEST(ConsensusChecker, TakesFromACrashedReplicaOnlyWhatItProposed) {
  Decisions bench;
  bench.excuse(2, false);
  bench.propose(2, {7});
  bench.remote(2, {0, 99});
  bench.decide(2, {0, 7});
  EXPECT_EQ(fired(bench.context.failures()), Names{});
  bench.decide(2, {1, 8});
  EXPECT_EQ(fired(bench.context.failures()), Names{"consensus.no_invented_value"});
}

TEST(ConsensusChecker, TakesEachProposalOfACrashedReplicaOnceThoughEarlierOnesAreLost) {
  Decisions bench;
  bench.excuse(2, false);
  bench.propose(2, {5, 6, 7, 7});
  std::uint32_t k = 0;
  for (const std::uint32_t value : {7U, 5U, 7U}) bench.decide(2, {k++, value});
  EXPECT_EQ(fired(bench.context.failures()), Names{});
  bench.decide(2, {k, 7});
  EXPECT_EQ(fired(bench.context.failures()), Names{"consensus.exactly_once"});
}

// Replica 0 sees 7 so late that it credits origin 2 with it, and replica 1 credits origin 3.
TEST(ConsensusChecker, IsNotMisledByEqualValuesOfTwoCrashedReplicas) {
  Context context;
  ConsensusChecker checker(context, 4, 0);
  const auto propose = [&](Cycle cycle, int replica, std::uint32_t value) {
    checker.on_transfer({cycle, replica, Port::kInput, Proposal{value}.pack().bytes});
  };
  const auto decide = [&](Cycle cycle, int replica) {
    for (const Decision& it : {Decision{0, 7}, Decision{1, 9}})
      checker.on_transfer({cycle++, replica, Port::kRemoteUpdate, it.pack().bytes});
  };
  for (const int replica : {2, 3}) checker.excuse(replica, false);
  propose(1, 2, 9);
  propose(1, 3, 7);
  decide(10, 1);
  propose(20, 2, 7);
  decide(30, 0);
  checker.finish();
  EXPECT_EQ(fired(context.failures()), Names{});
}

TEST(ConsensusChecker, TakesAnythingFromALiarIfTheOthersAgreeAndNoneOfThemClaimsIt) {
  for (const auto& [port, value, check] :
       {std::tuple(Port::kRemoteUpdate, 9U, "consensus.agreement"),
        std::tuple(Port::kOutput, 8U, "consensus.no_invented_value")}) {
    Decisions bench;
    bench.excuse(2, true);
    bench.decide(2, {0, 7});
    EXPECT_EQ(fired(bench.context.failures()), Names{});
    bench.remote(0, {1, 8});
    bench.send(1, port, Decision{1, value}.pack().bytes);
    EXPECT_EQ(fired(bench.context.failures()), Names{check});
  }
}

TEST(ConsensusChecker, DoesNotCallALiarsValueInventedWhenAProposerDisagreesWithIt) {
  Decisions bench;
  bench.excuse(2, true);
  bench.propose(1, {8});
  bench.remote(0, {0, 7});
  bench.output(1, {0, 8});
  EXPECT_EQ(fired(bench.context.failures()), Names{"consensus.agreement"});
}

TEST(ConsensusChecker, PassesOnePortRunningAheadOfTheOther) {
  Decisions decisions;
  decisions.propose(0, {7});
  decisions.propose(1, {8, 9});
  decisions.remote(0, {1, 8});
  decisions.remote(0, {2, 9});
  decisions.output(0, {0, 7});
  decisions.finish();
  EXPECT_EQ(fired(decisions.context), Names{});
}

TEST(Waivers, ACoreWithAnotherMeaningOfKIsStillCheckedForOrder) {
  Decisions decisions;
  decisions.context.waive("decision.k_rises");
  decisions.propose(0, {7, 8, 9, 10});
  decisions.decide(0, {0, 7});
  decisions.decide(0, {0, 8});
  EXPECT_EQ(fired(decisions.context), Names{});
  decisions.decide(0, {0, 10});
  EXPECT_EQ(fired(decisions.context), Names{"consensus.input_order"});
}

TEST(Waivers, ACoreWithOneDecisionPortNeedsOnlyThatWaiver) {
  Decisions decisions;
  decisions.context.waive("decision.right_port");
  decisions.propose(1, {7});
  decisions.propose(2, {8});
  for (int replica = 0; replica < 3; ++replica) {
    decisions.output(replica, {0, 8});
    decisions.output(replica, {1, 7});
  }
  decisions.finish();
  EXPECT_EQ(fired(decisions.context), Names{});
  EXPECT_EQ(decisions.context.times_broken("decision.right_port"), 4);
}

TEST(Waivers, ACoreWithAnOrderPerReplicaNeedsOnlyThatWaiver) {
  Decisions decisions;
  decisions.context.waive("consensus.agreement");
  decisions.propose(0, {7});
  decisions.propose(1, {8});
  decisions.output(0, {0, 7});
  decisions.remote(0, {1, 8});
  decisions.output(1, {0, 8});
  decisions.remote(1, {1, 7});
  decisions.remote(2, {0, 7});
  decisions.remote(2, {1, 8});
  decisions.finish();
  EXPECT_EQ(fired(decisions.context), Names{});
}

}  // namespace
}  // namespace ubft
