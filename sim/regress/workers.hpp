#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace ubft {

/// Internal. Gives each job a process of its own, so that one that crashes or hangs harms no other.
struct Workers {
  using Seconds = std::chrono::duration<double>;

  struct Outcome {
    enum class Kind { kAnswered, kCrashed, kOutOfTime };

    Kind kind = Kind::kAnswered;
    std::string text;  // the answer, or how the process ended
    Seconds wall{};
  };

  std::size_t at_once = 1;
  Seconds time_limit{600};

  /// Runs `job` on 0 to `count` - 1. It stops early, and kills what still runs, on an interrupt or
  /// when `on_done` returns false. An InputError or EnvironmentError in a job is thrown here.
  void run(std::size_t count, const std::function<std::string(std::size_t)>& job,
           const std::function<bool(std::size_t, const Outcome&)>& on_done) const;
};

}  // namespace ubft
