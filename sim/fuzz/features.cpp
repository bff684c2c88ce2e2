#include "sim/fuzz/features.hpp"

#include <xxhash.h>

#include <bit>

namespace ubft::fuzz {

Label label_of(std::string_view name) { return XXH3_64bits(name.data(), name.size()); }

std::vector<Feature> FeatureSet::listed() const {
  std::vector<Feature> features;
  for (Feature first = 0; const std::uint64_t word : words_) {
    for (std::uint64_t left = word; left != 0; left &= left - 1)
      features.push_back(first + static_cast<Feature>(std::countr_zero(left)));
    first += 64;
  }
  return features;
}

}  // namespace ubft::fuzz
