#pragma once

#include <new>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace ubft {

/// The user asked for something that makes no sense. Exit code 2.
class InputError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// A problem with the machine, such as a full disk or a missing tool. Exit code 3.
class EnvironmentError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// A check failed. The message lists the failures. Exit code 1.
class CheckFailed : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

enum ExitCode {
  kPassed = 0,
  kCheckFailed = 1,
  kBadInput = 2,
  kEnvironmentFailed = 3,
  kSkipped = 77  // the code that Automake and CTest use for a skipped test
};

inline ExitCode exit_code_for(const std::exception& error) {
  if (dynamic_cast<const CheckFailed*>(&error) != nullptr) return kCheckFailed;
  return dynamic_cast<const InputError*>(&error) != nullptr ? kBadInput : kEnvironmentFailed;
}

/// Internal.
inline const char* cause_of(const std::exception& error) {
  const bool is_memory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
  return is_memory ? "the machine has run out of memory" : error.what();
}

/// A user's text in quotes, cut short and with control characters escaped.
std::string quote(std::string_view text);

/// "unknown <what> 'name'", then the nearest known name or a list of them.
std::string unknown_name(std::string_view what, std::string_view name,
                         std::span<const std::string_view> known);

/// The index of `name` in `known`. Throws InputError.
std::size_t choose(std::string_view what, std::string_view name,
                   const std::vector<std::string_view>& known);

}  // namespace ubft
