// Internal. The line that a long command shows on a terminal. A task says what is left to do, and
// meters count what has been simulated. Both do nothing unless the program has made a ProgressLine.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "models/base/time.hpp"

namespace ubft {

/// Only a program may make one; a library must leave its host's terminal alone.
class ProgressLine {
 public:
  /// Shows nothing before `delay` has passed, or if the descriptor is not a terminal.
  explicit ProgressLine(int descriptor, std::chrono::milliseconds delay = std::chrono::seconds(2));
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// Draws the line if that is due. Call it now and then while waiting for another process.
  static void refresh();
  /// Call before printing anything.
  static void erase();
  /// Shows no more, for a command that streams a file to the terminal.
  static void give_way();
};

/// The line is shown while a task lives. Where tasks nest, it is about the outermost.
class ProgressTask {
 public:
  struct Left {
    std::string text;               // such as "12 runs left"
    std::optional<double> portion;  // of the whole work, if the time for it can be estimated

    static Left of(std::uint64_t left, std::string_view thing);
    /// For things that each take about as long.
    static Left of(std::uint64_t left, std::uint64_t all, std::string_view thing);
  };

  /// `left` is given the cycles that have been simulated for this task.
  explicit ProgressTask(std::function<Left(Cycle simulated)> left);
  ProgressTask(const ProgressTask&) = delete;
  ProgressTask& operator=(const ProgressTask&) = delete;
  ~ProgressTask();

 private:
  friend class ProgressLine;

  std::function<Left(Cycle)> left_;
};

/// Adds one simulation to the line's figures, even from a forked process.
class ProgressMeter {
 public:
  explicit ProgressMeter(Clock clock) : clock_(clock) {}

  /// Takes the simulation's totals so far. It reads the time, so do not call it in every cycle.
  void update(Cycle now, std::optional<std::uint64_t> decisions = {});
  /// For a loop that has no pause of its own: true once in many calls.
  [[nodiscard]] bool is_due() { return ++calls_ % 1024 == 0; }

 private:
  Clock clock_;
  Cycle cycles_ = 0;
  std::uint64_t decisions_ = 0;
  unsigned calls_ = 0;
};

}  // namespace ubft
