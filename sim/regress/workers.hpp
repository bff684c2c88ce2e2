#pragma once

#include <chrono>
#include <functional>
#include <optional>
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
  std::optional<Seconds> total_limit;  // of wall time, for all the jobs

  /// Runs `job` on 0 to `count` - 1. It stops early, and kills what still runs, on an interrupt, at
  /// `total_limit`, or when `on_done` returns false. An InputError or EnvironmentError in a job is
  /// thrown here.
  void run(std::size_t count, const std::function<std::string(std::size_t)>& job,
           const std::function<bool(std::size_t, const Outcome&)>& on_done) const;

  /// Likewise, for jobs that are made as earlier ones end. A job starts once `prepare`, which runs
  /// in this process, has returned true for it. The jobs end when it refuses while none is running.
  void run_while(const std::function<bool(std::size_t)>& prepare,
                 const std::function<std::string(std::size_t)>& job,
                 const std::function<bool(std::size_t, const Outcome&)>& on_done) const;
};

}  // namespace ubft
