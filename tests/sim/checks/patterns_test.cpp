#include <gmock/gmock.h>
#include <zlib.h>

#include <numeric>
#include <set>

#include "models/host/proposal_pattern.hpp"
#include "tests/sim/faults/quick.hpp"

namespace ubft {
namespace {

using enum ProposalPattern;
using Message = std::vector<std::uint8_t>;

std::uint32_t zlib_crc32(const Message& message) {
  return static_cast<std::uint32_t>(crc32_z(0, message.data(), message.size()));
}

std::uint32_t castagnoli(const Message& message) {
  std::uint32_t crc = ~0U;
  for (const std::uint8_t byte : message) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0x82F6'3B78;
  }
  return ~crc;
}

std::uint32_t sum_of_bytes(const Message& message) {
  return std::accumulate(message.begin(), message.end(), 0U);
}

/// How many checksums there are among 200 messages of six proposals, with gaps between them.
std::size_t count_checksums(ProposalPattern pattern, std::uint32_t (*checksum)(const Message&)) {
  Random random(1, "patterns");
  std::set<Message> messages;
  std::set<std::uint32_t> checksums;
  for (int drawn = 0; drawn < 200; ++drawn) {
    Message message;
    for (std::size_t gap = 0; gap < 6; ++gap) {
      message.insert(message.end(), gap, 0x55);
      std::ranges::copy(draw_proposal(pattern, 0, random).pack().bytes,
                        std::back_inserter(message));
    }
    messages.insert(message);
    checksums.insert(checksum(message));
  }
  EXPECT_GT(messages.size(), 100);
  return checksums.size();
}

TEST(Patterns, MessagesDifferAndOnlyTheirOwnChecksumCannotTell) {
  ASSERT_EQ(castagnoli({'1', '2', '3', '4', '5', '6', '7', '8', '9'}), 0xE306'9283);
  EXPECT_EQ(count_checksums(kSameCrc32, zlib_crc32), 1);
  EXPECT_EQ(count_checksums(kSameCrc32c, castagnoli), 1);
  EXPECT_EQ(count_checksums(kSameSum, sum_of_bytes), 1);
  EXPECT_GT(count_checksums(kSameCrc32, castagnoli), 100);
  EXPECT_GT(count_checksums(kSameCrc32c, zlib_crc32), 100);
}

TEST(Patterns, ALoadOffersItsPattern) {
  for (const auto& [name, values] :
       {std::pair("repeats", std::set{1U, 2U, 3U}),
        std::pair("extremes", std::set{0U, 1U, ~0U >> 1, 1U << 31, ~1U, ~0U})}) {
    const std::string text =
        fmt::format("load = [{{replica = 0, count = 99, pattern = '{}'}}]", name);
    Context context;
    KvStore kvstore(Scope(context), 0);
    kvstore.add(Scenario::parse(Scenario::parse(text).to_brief_toml()).loads.front());
    std::set<std::uint32_t> offered;
    for (; kvstore.proposals_left() > 0; kvstore.release_proposal())
      offered.insert(kvstore.next_proposal()->value);
    EXPECT_EQ(offered, values);
  }
}

TEST(Patterns, EqualValuesFromEveryOriginRaiseNoAlarmBesideACrash) {
  for (const ProposalPattern pattern : {kRepeats, kExtremes, kSameSum}) {
    Scenario scenario =
        with_load_everywhere(quick("fault = [{kind = 'crash', replica = 2, at = '5us'}]"));
    for (Load& load : scenario.loads) load.pattern = pattern;
    EXPECT_GE(run_to_pass(scenario).decisions, 24);
  }
}

}  // namespace
}  // namespace ubft
