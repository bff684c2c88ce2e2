#include "models/base/random.hpp"

#include <xxhash.h>

namespace ubft {

Random::Random(std::uint64_t seed, std::string_view name)
    : state_(XXH64(name.data(), name.size(), seed)) {}

}  // namespace ubft
