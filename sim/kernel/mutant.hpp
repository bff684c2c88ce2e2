// Internal. The switch of one generated mutant, in a model that holds many: see docs/mutants.md.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "models/base/error.hpp"

/// Whether the RTL is to use the mutated code. A macro, so that `differs` is seldom worked out.
#define UBFT_MUTANT(number, differs) \
  (::ubft::mutant<number>.matters() && ::ubft::mutant<number>.acts(differs))

namespace ubft {

/// A mutant is on if the environment's UBFT_MUTANTS holds its name, which ends in its number. If
/// UBFT_MUTANTS_DIFFERED names a file, a mutant adds its number there when it first would differ
/// from the original.
class Mutant {
 public:
  explicit Mutant(std::uint32_t number) : notes_(std::getenv("UBFT_MUTANTS_DIFFERED")) {
    std::snprintf(number_.data(), number_.size(), "%08x", number);
    const char* chosen = std::getenv("UBFT_MUTANTS");
    is_on_ = chosen != nullptr && std::strstr(chosen, number_.data()) != nullptr;
    matters_ = is_on_ || notes_ != nullptr;
  }

  [[nodiscard]] bool matters() const { return __builtin_expect(matters_, false); }

  bool acts(bool differs) {
    if (differs && !is_on_) note_difference();
    return is_on_;
  }

 private:
  [[gnu::cold, gnu::noinline]] void note_difference() {
    matters_ = false;
    std::FILE* file = std::fopen(notes_, "a");
    if (file == nullptr || std::fprintf(file, "%s\n", number_.data()) < 0 ||
        std::fclose(file) != 0) {
      std::perror(notes_);
      std::_Exit(kEnvironmentFailed);
    }
  }

  const char* notes_;
  std::array<char, sizeof("01234567")> number_{};
  bool is_on_ = false;
  bool matters_ = false;
};

template <std::uint32_t Number>
inline Mutant mutant{Number};

}  // namespace ubft
