// What a run leaves behind: its digest, log, waves and figures.
#include <gtest/gtest.h>

#include <map>
#include <sstream>

#include "models/io/json.hpp"
#include "sim/kernel/intercepted_design.hpp"
#include "sim/record/digest.hpp"
#include "sim/scenario/run.hpp"
#include "tests/support/user_input.hpp"

namespace ubft {
namespace {

Scenario busy_scenario() {
  return Scenario::parse(R"(
      quiet_period = 500
      roce.torn_probability = 0.2
      stall = [{probability = 0.3}]
      load = [{replica = 0, count = 40, in_flight = 9}, {replica = 2, count = 5, in_flight = 2}])");
}

TEST(Digest, IsTheSameWhateverTheCorePowersUpWith) {
  Scenario scenario = busy_scenario();
  std::set<std::string> digests;
  std::set<std::uint64_t> first_addresses;
  for (const PowerUp power_up : {PowerUp::kZero, PowerUp::kOne, PowerUp::kRandom}) {
    std::optional<std::uint64_t> first_address;
    const InterceptedDesign spy(linked_design(), [&](int, Core& core, CorePins& pins) {
      core.eval();
      if (!first_address) first_address = pins[Port::kMemory].master.ar.address.get();
    });
    scenario.cluster.power_up = power_up;
    const Result result = run(scenario, {}, spy);
    EXPECT_TRUE(result.passed());
    digests.insert(result.digest);
    first_addresses.insert(*first_address);
  }
  EXPECT_EQ(digests.size(), 1);
  EXPECT_EQ(first_addresses.size(), 3) << "the power-up values did not differ";
}

using Recorded = InFolder;

TEST_F(Recorded, TheDigestIsTheSameWithWavesAndALog) {
  Scenario scenario = busy_scenario();
  const std::string plain = run(scenario).digest;
  scenario.cluster.waves = folder / "run.fst";
  EXPECT_EQ(run(scenario, {.log = folder / "run.jsonl", .log_memory = true}).digest, plain);
  EXPECT_GT(std::filesystem::file_size(folder / "run.fst"), 10'000);
}

TEST(Digest, ChangesWithTheSeed) {
  Scenario scenario = busy_scenario();
  const std::string first = run(scenario).digest;
  scenario.cluster.seed = 2;
  EXPECT_NE(run(scenario).digest, first);
}

TEST(Digest, CoversEverythingInAHandshakeButUnkeptBytes) {
  const auto digest_of = [](Transfer transfer, std::size_t set_byte, std::uint8_t first_keep) {
    Payload data;
    data.bytes[set_byte] = 1;
    const std::array<std::uint8_t, 8> keep{first_keep, 0, 0, 0, 0, 0x01};
    if (transfer.port == Port::kInput) transfer.port = Port::kTxData;
    transfer.data = data.bytes;
    transfer.keep = keep;
    Digest digest(3);
    digest.on_transfer(transfer);
    return digest.hex();
  };
  const std::string plain = digest_of({}, 63, 0x0f);
  EXPECT_EQ(digest_of({}, 4, 0x0f), plain);
  EXPECT_EQ(digest_of({}, 41, 0x0f), plain);
  const std::set<std::string> others{plain,
                                     digest_of({}, 3, 0x0f),
                                     digest_of({}, 40, 0x0f),
                                     digest_of({}, 63, 0x1f),
                                     digest_of({.cycle = 1}, 63, 0x0f),
                                     digest_of({.replica = 1}, 63, 0x0f),
                                     digest_of({.port = Port::kOther}, 63, 0x0f),
                                     digest_of({.last = false}, 63, 0x0f)};
  EXPECT_EQ(others.size(), 8);
  EXPECT_NE(digest_of({.port = Port::kTxMeta}, 4, 0), digest_of({.port = Port::kTxMeta}, 5, 0))
      << "the stack reads a request whatever its keep says";
}

TEST_F(Recorded, AVcdHoldsEveryReplicaOnTheTrueTimeScale) {
  Scenario scenario = Scenario::parse("quiet_period = 100");
  scenario.cluster.waves = folder / "run.vcd";
  const Result result = run(scenario);
  const std::string vcd = contents("run.vcd");
  for (const std::string_view part : {"1ps", "$scope module replica0", "$scope module replica2",
                                      "m_axis_tx_meta_tvalid", "will_certify"}) {
    EXPECT_NE(vcd.find(part), std::string::npos) << part;
  }
  EXPECT_NE(vcd.find(fmt::format("\n#{}\n", result.cycles * 4000)), std::string::npos);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
}

class LogOfOneRound : public InFolder {
 protected:
  void record(bool with_memory) {
    result = run(Scenario::parse("load = [{replica = 1, values = [42], group = 9}]"),
                 {.log = folder / "run.jsonl", .log_memory = with_memory});
    std::istringstream text(contents("run.jsonl"));
    for (std::string line; std::getline(text, line);) {
      const Json& json = lines.emplace_back(Json::parse(line));
      EXPECT_NE(json.contains("port"), json.contains("event"));
      by_kind[json.value("port", json.value("event", ""))].push_back(json);
    }
  }

  Result result;
  std::vector<Json> lines;
  std::map<std::string, std::vector<Json>> by_kind;
};

TEST_F(LogOfOneRound, HasEveryWordWithItsFields) {
  record(false);
  EXPECT_EQ(lines.front()["format"], 1);
  EXPECT_EQ(lines.back()["digest"], result.digest);
  EXPECT_EQ(by_kind["input"].at(0), Json::parse(R"({"cycle": 43, "replica": 1, "port": "input",
      "data": "0x000000090000002a", "waited": 35, "value": 42, "syncronizationGroup": 9})"));
  EXPECT_EQ(by_kind["m_axis_tx_meta"].at(0)["raddr"], "0x10310000");
  const Json& request = by_kind["m_axis_tx_data"].at(0);
  EXPECT_EQ(request["keep"], "0xffffffffffffffff");
  EXPECT_EQ(request["last"], true);
  EXPECT_EQ(request["message"], "REQUEST 0 origin=1 serial=0 values=[42] groups=[9]");
  EXPECT_EQ(by_kind["rdma_landed"].size(), by_kind["m_axis_tx_meta"].size());
  EXPECT_EQ(by_kind["remoteUpdate"].size(), 2);
  EXPECT_FALSE(by_kind.contains("axi_ar"));
}

TEST_F(LogOfOneRound, HasEveryHandshakeWhenAskedForMemory) {
  record(true);
  EXPECT_EQ(lines.size() - by_kind["rdma_landed"].size() - by_kind["longest_wait"].size() - 2,
            result.handshakes);
}

TEST_F(LogOfOneRound, BearsOutTheResultsFigures) {
  record(false);
  const auto since_input = [&](const Json& line) {
    return 0.004 * (line["cycle"].get<double>() - by_kind["input"].at(0)["cycle"].get<double>());
  };
  const double latency = since_input(by_kind["output"].at(0));
  const double busy = std::max(latency, since_input(by_kind["remoteUpdate"].at(1)));
  EXPECT_DOUBLE_EQ(result.latency_us->p50, latency);
  EXPECT_DOUBLE_EQ(result.decisions_per_s, 1e6 / busy);
}

TEST(Statistics, PercentilesAreByNearestRank) {
  Statistics statistics(1);
  EXPECT_EQ(statistics.latency(50), std::nullopt);
  const Bits<256> word;
  for (Cycle latency = 1; latency <= 201; ++latency) {
    statistics.on_transfer({0, 0, Port::kInput, word.bytes});
    statistics.on_transfer({latency, 0, Port::kOutput, word.bytes});
  }
  EXPECT_EQ(statistics.latency(0), 1);
  EXPECT_EQ(statistics.latency(50), 101);
  EXPECT_EQ(statistics.latency(99), 199);
  EXPECT_EQ(statistics.latency(100), 201);
}

}  // namespace
}  // namespace ubft
