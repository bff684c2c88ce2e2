#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ubft {

/// Reads bytes, as in "4096", "4K" or "128MiB". Throws InputError, for "4KB" too.
std::uint64_t parse_size(std::string_view text, std::uint64_t max);

/// Such as "134217728 bytes (128 MiB)".
std::string size_in_words(std::uint64_t bytes);

}  // namespace ubft
