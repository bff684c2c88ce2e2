#pragma once

#include <array>
#include <string_view>

#include "models/base/random.hpp"
#include "models/words.hpp"

namespace ubft {

/// How a load draws its proposals. docs/scenarios.md describes each pattern.
enum class ProposalPattern { kRandom, kRepeats, kExtremes, kSameSum, kSameCrc32, kSameCrc32c };

/// Internal. In the order of ProposalPattern.
inline constexpr std::array<std::string_view, 6> kProposalPatternNames{
    "random", "repeats", "extremes", "same_sum", "same_crc32", "same_crc32c"};

/// Internal. No two values of 32 bits have one checksum of 32 bits, so these patterns need all 64
/// bits of a proposal.
constexpr bool chooses_the_group(ProposalPattern pattern) {
  return pattern >= ProposalPattern::kSameSum;
}

/// Internal. The proposal has that `group`, unless the pattern chooses its own.
Proposal draw_proposal(ProposalPattern pattern, std::uint32_t group, Random& random);

}  // namespace ubft
