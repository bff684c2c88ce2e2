#include "models/host/proposal_pattern.hpp"

namespace ubft {
namespace {

// All 33 coefficients, in the order in which these CRCs read a message: x^32 is bit 0.
constexpr std::uint64_t kCrc32 = 0x1'DB71'0641;
constexpr std::uint64_t kCrc32c = 0x1'05EC'76F1;

constexpr std::uint32_t kUsualValue = 0x600D'CAFE;
constexpr double kChanceOfAnother = 0.25;

/// Mostly 0. A mix of two messages keeps their checksum only if it is cut between two proposals,
/// or within one that both messages have.
std::uint32_t sparse_difference(Random& random) {
  return random.chance(kChanceOfAnother) ? static_cast<std::uint32_t>(random.next()) : 0;
}

/// A CRC is a remainder, so it cannot see a multiple of its polynomial, at any offset.
Proposal with_the_usual_crc(std::uint64_t polynomial, Random& random) {
  const std::uint32_t factor = sparse_difference(random);
  std::uint64_t word = kUsualValue;
  for (unsigned bit = 0; bit < 32; ++bit) word ^= has_bit(factor, bit) ? polynomial << bit : 0;
  return {static_cast<std::uint32_t>(word), static_cast<std::uint32_t>(word >> 32)};
}

/// A word and its complement have one sum and one XOR, whether by bytes, halves or words.
Proposal with_the_usual_sum(Random& random) {
  const std::uint32_t value = kUsualValue ^ sparse_difference(random);
  return {value, ~value};
}

}  // namespace

Proposal draw_proposal(ProposalPattern pattern, std::uint32_t group, Random& random) {
  using enum ProposalPattern;
  switch (pattern) {
    case kRandom:
      break;
    case kRepeats:
      return {random.one_of({1U, 1U, 2U, 3U}), group};
    case kExtremes:
      return {random.one_of({0U, 1U, 0x7FFF'FFFFU, 0x8000'0000U, 0xFFFF'FFFEU, 0xFFFF'FFFFU}),
              group};
    case kSameSum:
      return with_the_usual_sum(random);
    case kSameCrc32:
      return with_the_usual_crc(kCrc32, random);
    case kSameCrc32c:
      return with_the_usual_crc(kCrc32c, random);
  }
  return {static_cast<std::uint32_t>(random.next()), group};
}

}  // namespace ubft
