// What surrounds one core, apart from the network: memory, kvstore and profile.
#include <gtest/gtest.h>

#include <set>

#include "models/host/kvstore.hpp"
#include "models/io/toml_table.hpp"
#include "models/roce/profile.hpp"
#include "tests/models/buffers.hpp"
#include "tests/support/user_input.hpp"

namespace ubft {
namespace {

TEST(Memory, ReadsAsZerosAndTakesRoomOnlyWhereWritten) {
  Memory memory;
  EXPECT_EQ(contents(memory, 0x1234'5678'9abc, 5000), Buffer(5000));
  EXPECT_EQ(memory.bytes_allocated(), 0);
  memory.write(0x1234'5678'9abc, Buffer{7});
  EXPECT_EQ(contents(memory, 0x1234'5678'9abb, 3), (Buffer{0, 7, 0}));
  EXPECT_EQ(memory.bytes_allocated(), 4096);
}

TEST(Memory, AccessesCrossPages) {
  Memory memory;
  const Buffer bytes = seeded_bytes(4100);
  memory.write(4094, bytes);
  EXPECT_EQ(contents(memory, 4094, bytes.size()), bytes);
  EXPECT_EQ(contents(memory, 8192, 3), (Buffer{bytes[4098], bytes[4099], 0}));
}

TEST(Memory, EachOfTheFortyEightAddressBitsCounts) {
  Memory memory;
  for (std::uint8_t bit = 0; bit < 48; ++bit) memory.write(1ULL << bit, Buffer(1, bit + 1));
  for (std::uint8_t bit = 0; bit < 48; ++bit) {
    EXPECT_EQ(contents(memory, 1ULL << bit, 1), Buffer(1, bit + 1));
  }
  EXPECT_EQ(contents(memory, 0, 1), Buffer{0});
}

TEST(Memory, KeepsMorePagesApartThanItCaches) {
  Memory memory;
  for (std::uint64_t page = 0; page < 600; ++page) memory.write(page << 12, seeded_bytes(8, page));
  for (std::uint64_t page = 0; page < 600; ++page) {
    ASSERT_EQ(contents(memory, page << 12, 8), seeded_bytes(8, page));
  }
}

TEST(Memory, RefusesAccessPastItsCapacityInsteadOfAliasing) {
  for (const std::uint64_t capacity : {std::uint64_t{1} << 32, Memory::kAddressSpace}) {
    Memory memory(capacity);
    memory.write(capacity - 1, Buffer{1});
    EXPECT_THROW(memory.write(capacity - 1, Buffer{2, 3}), std::out_of_range);
    EXPECT_THROW(contents(memory, capacity, 1), std::out_of_range);
    EXPECT_THROW(contents(memory, UINT64_MAX, 2), std::out_of_range);
    EXPECT_EQ(contents(memory, capacity - 1, 1), Buffer{1});
  }
}

TEST(Memory, WithoutRegionsIsAllTheCoresAndClosedToPeers) {
  const Memory memory(4096);
  EXPECT_TRUE(memory.core_may_use(0, 4096));
  EXPECT_FALSE(memory.core_may_use(1, 4096));
  EXPECT_FALSE(memory.peer_may_write(0, 0, 1));
  EXPECT_FALSE(memory.peer_may_read(0, 0, 1));
}

class Regions : public testing::Test {
 protected:
  Memory memory{4096, {{0x100, 0x100, 0b010, 0b100}, {0x200, 0x100}, {0xf00, 0x200, ~0U, ~0U}}};
};

TEST_F(Regions, ABufferMustLieWithinOneOfThemAndWithinTheMemory) {
  EXPECT_TRUE(memory.core_may_use(0x100, 0x100));
  EXPECT_FALSE(memory.core_may_use(0xff, 2));
  EXPECT_FALSE(memory.core_may_use(0x1ff, 2));
  EXPECT_FALSE(memory.core_may_use(0x101, UINT64_MAX));
  EXPECT_FALSE(memory.core_may_use(0xfff, 2));
  EXPECT_FALSE(memory.peer_may_write(0, 0xfff, 2));
}

TEST_F(Regions, OpenReadingAndWritingToEachPeerSeparately) {
  for (int node = 0; node < 3; ++node) {
    EXPECT_EQ(memory.peer_may_write(node, 0x100, 0x100), node == 1);
    EXPECT_EQ(memory.peer_may_read(node, 0x100, 0x100), node == 2);
    EXPECT_FALSE(memory.peer_may_write(node, 0x100, 0x101));
  }
}

TEST_F(Regions, ExplainWhyABufferIsOutOfRange) {
  EXPECT_EQ(memory.why_out_of_range(0, 4), "in no region");
  EXPECT_EQ(memory.why_out_of_range(4096, 4), "past the memory's 4096 bytes");
  EXPECT_EQ(memory.why_out_of_range(0x2fe, 4),
            "running off the end of the region of 0x100 bytes at 0x200");
  EXPECT_EQ(memory.why_out_of_range(0x200, 4),
            "closed to this node, in the region of 0x100 bytes at 0x200");
}

using Values = std::vector<std::uint32_t>;

struct App {
  explicit App(std::uint64_t seed = 1, std::uint32_t first_k = 0)
      : context(seed), store(Scope(context), first_k) {
    store.on_apply([this](const Decision& decision) { applied.push_back(decision.m); });
  }

  /// All that the store will propose in this cycle.
  Values proposals() {
    Values values;
    while (store.may_propose()) {
      const std::optional<Proposal> proposal = store.next_proposal();
      if (!proposal) break;
      values.push_back(proposal->value);
    }
    return values;
  }

  Context context;
  KvStore store;
  Values applied;
};

TEST(KvStore, ProposesUpToInFlightAndOneMoreForEachOfItsOwnDecisions) {
  App app;
  app.store.add({.values = {0, 5, 5, 8}, .in_flight = 2});
  EXPECT_EQ(app.proposals(), (Values{0, 5}));
  app.store.take_remote_update({.k = 0});
  EXPECT_EQ(app.proposals(), Values{});
  app.store.take_output({.k = 1});
  EXPECT_EQ(app.proposals(), Values{5});
  EXPECT_EQ(app.store.proposals_left(), 1);
}

TEST(KvStore, EachLoadStartsAtItsCycle) {
  App app;
  app.store.add({.values = {2}, .at = 2});
  app.store.add({.values = {4}, .at = 4});
  for (const Values& expected : std::vector<Values>{{}, {}, {2}, {}, {4}, {}}) {
    EXPECT_EQ(app.proposals(), expected) << "cycle " << app.context.now();
    app.context.next_cycle();
  }
}

TEST(KvStore, LoadsTakeTurns) {
  App app;
  app.store.add({.values = {1, 2, 3}, .in_flight = 3});
  app.store.add({.values = {10, 20}, .in_flight = 3});
  EXPECT_EQ(app.proposals(), (Values{1, 10, 2, 20, 3}));
}

TEST(KvStore, ADecisionFreesTheLoadThatProposedIt) {
  App app;
  app.store.add({.values = {1, 2}});
  app.store.add({.values = {10, 20}});
  app.store.propose({.value = 99});
  EXPECT_EQ(app.proposals(), (Values{99, 1, 10}));
  std::uint32_t k = 0;
  for (const Values& expected : std::vector<Values>{{}, {2}, {20}}) {
    app.store.take_output({.k = k++});
    EXPECT_EQ(app.proposals(), expected);
  }
}

TEST(KvStore, AProposalCarriesItsLoadsGroup) {
  App app;
  app.store.add({.values = {1}, .group = 7});
  EXPECT_EQ(app.store.next_proposal().value_or(Proposal{}), (Proposal{.value = 1, .group = 7}));
}

TEST(KvStore, CountedValuesFollowTheSeedAndDifferBetweenLoads) {
  const auto draw = [](std::uint64_t seed) {
    App app(seed);
    for (int load = 0; load < 2; ++load) app.store.add({.count = 5, .in_flight = 9});
    return app.proposals();
  };
  const Values values = draw(1);
  EXPECT_EQ(std::set(values.begin(), values.end()).size(), 10);
  EXPECT_EQ(draw(1), values);
  EXPECT_NE(draw(2), values);
}

TEST(KvStore, MergesItsPortsByKEvenAcrossTheWrap) {
  for (const std::uint32_t first : {0U, UINT32_MAX - 1}) {
    App app(1, first);
    app.store.take_output({.k = first + 1, .m = 11});
    app.store.take_output({.k = first + 3, .m = 13});
    EXPECT_EQ(app.applied, Values{});
    app.store.take_remote_update({.k = first, .m = 10});
    EXPECT_EQ(app.applied, (Values{10, 11}));
    app.store.take_remote_update({.k = first + 2, .m = 12});
    EXPECT_EQ(app.applied, (Values{10, 11, 12, 13}));
    EXPECT_EQ(app.store.applied(), 4);
  }
}

TEST(Profile, TheDefaultIsVitisRoce) {
  const Profile profile = Profile::load();
  EXPECT_EQ(profile.name, "vitis-roce");
  EXPECT_EQ(profile.clock.period, 4000);
  EXPECT_EQ(profile.mtu, 1408);
  EXPECT_EQ(profile.memory_latency, 32);
  EXPECT_EQ(profile.status, StatusBeats::kStart);
}

TEST(Profile, AMisspelledNameGetsASuggestion) {
  EXPECT_TRUE(refuses([] { Profile::load("vitis_roce"); }, R"(did you mean "vitis-roce"?)"));
}

TEST(Profile, AnOverrideChangesOnlyTheValuesItGives) {
  Profile profile = Profile::load();
  profile.override_with(TomlTable::parse("mtu = 512", "scenario"));
  EXPECT_EQ(profile.mtu, 512);
  EXPECT_EQ(profile.max_stream_write, 1408);
}

class UsersProfile : public InFolder {
 protected:
  Profile load(std::string_view text) {
    create("mine.toml", text);
    return Profile::load("mine.toml", folder);
  }
};

TEST_F(UsersProfile, CountsCyclesOnItsOwnClock) {
  const Profile profile = load("base_latency = 10\nmemory_latency = '21ns'\nclock_mhz = 100");
  EXPECT_EQ(profile.base_latency, 100 * kNanosecond);
  EXPECT_EQ(profile.memory_latency, 3);
}

TEST_F(UsersProfile, SetsEachQueue) {
  const Profile profile =
      load("request_queue = 1\ndata_queue = 2\nsend_queue = 3\nstatus_queue = 4\nstatus = 'start'");
  EXPECT_EQ(profile.request_queue, 1);
  EXPECT_EQ(profile.data_queue, 2);
  EXPECT_EQ(profile.send_queue, 3);
  EXPECT_EQ(profile.status_queue, 4);
  EXPECT_EQ(profile.status, StatusBeats::kStart);
}

TEST_F(UsersProfile, ThatIsMissingIsNamed) {
  EXPECT_TRUE(refuses([&] { Profile::load("gone.toml", folder); }, "gone.toml: cannot read"));
}

TEST_F(UsersProfile, WithABadValueIsRefusedWithFileLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"mtu = 128", "`mtu` must be from 256 to 4096, not 128"},
      {"mtu = 1026", "`mtu` must be a multiple of 4"},
      {"mtu = 'big'", "`mtu` must be a whole number"},
      {"mtuu = 512", R"(unknown key "mtuu"; did you mean "mtu"?)"},
      {"mtu = = 1", ""},
      {"clock_mhz = 0", "`clock_mhz` must be from 1 to"},
      {"link_gbit_s = nan", "`link_gbit_s` must be from"},
      {"torn_probability = 1.5", "`torn_probability` must be from 0 to 1"},
      {"base_latency = '2'", R"("2" is not a time)"},
      {"base_latency = 1.5", "`base_latency` must be whole cycles or a time"},
      {"send_queue = 0", "`send_queue` must be from 1 to"},
      {"length_multiple = 0", "`length_multiple` must be from 1 to"},
      {"max_stream_write = -1", "`max_stream_write` must be from 0 to"},
      {"status = 'stat'", R"(unknown status "stat"; did you mean "start"?)"},
      {"zero_length = 1", "`zero_length` must be true or false"},
      {"memory_latency = 0", "`memory_latency` must be at least one cycle"},
      {"why = 1", "`why` must be one table"},
      {"why.mtu = 'x'", R"(unknown key "mtu")"}};
  for (const auto& bad : cases) {
    EXPECT_TRUE(refuses([&] { load("# mine\n\n" + bad.first); }, "mine.toml:3: " + bad.second));
  }
}

/// "check: message", or nothing if the profile takes the request.
std::string verdict(const Profile& profile, const Meta& request) {
  const std::optional<Refusal> refusal = profile.refusal_of(request);
  return refusal ? fmt::format("{}: {}", refusal->check.name(), refusal->message) : "";
}

TEST(Profile, VitisRoceRefusesWhatWouldBreakTheRealStackAndSaysHow) {
  const Profile vitis = Profile::load();
  EXPECT_EQ(verdict(vitis, {.len = 0}),
            "roce.zero_length: len is 0, but vitis-roce takes no empty request: " +
                vitis.why.zero_length);
  EXPECT_EQ(verdict(vitis, {.len = 6}),
            "roce.length_multiple: len is 6, but vitis-roce takes multiples of 4: "
            "the real stack would send no padding, and so a broken packet");
  EXPECT_EQ(verdict(vitis, {.op = Meta::kWrite, .len = 1412}),
            "roce.stream_write_length: len is 1412, but vitis-roce takes stream writes of at most "
            "1408 bytes: the real stack would hang");
  EXPECT_EQ(verdict(vitis, {.op = Meta::kWrite, .laddr = 64, .len = 8 << 20}),
            "roce.memory_write_length: len is 8388608, but vitis-roce writes at most 8388607 bytes "
            "from memory: the real stack would truncate the length to 23 bits");
}

TEST(Profile, VitisRoceTakesRequestsUpToItsLimits) {
  const Profile vitis = Profile::load();
  EXPECT_EQ(verdict(vitis, {.op = Meta::kWrite, .len = 1408}), "");
  EXPECT_EQ(verdict(vitis, {.op = Meta::kWrite, .laddr = 64, .len = (8 << 20) - 4}), "");
  EXPECT_EQ(verdict(vitis, {.op = Meta::kRead, .laddr = 64, .len = 8 << 20}), "");
}

TEST_F(UsersProfile, HasOnlyTheLimitsThatItSets) {
  const Profile profile = load("max_memory_write = 7");
  EXPECT_EQ(verdict(profile, {.len = 0}), "");
  EXPECT_EQ(verdict(profile, {.op = Meta::kWrite, .len = 9999}), "");
  EXPECT_EQ(verdict(profile, {.op = Meta::kWrite, .laddr = 64, .len = 7}), "");
  EXPECT_EQ(verdict(profile, {.op = Meta::kWrite, .laddr = 64, .len = 8}),
            "roce.memory_write_length: len is 8, but mine.toml writes at most 7 bytes from memory");
}

}  // namespace
}  // namespace ubft
