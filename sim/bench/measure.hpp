#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "models/base/time.hpp"

namespace ubft::bench {

/// Takes one measurement.
using Job = std::function<double()>;

/// User and system time so far. `who` is as for getrusage().
double cpu_seconds(int who);

/// A job that gives cycles per second of CPU time, with that of its child processes. `simulate`
/// returns the cycles that it ran.
Job timed(std::function<Cycle()> simulate);

/// Runs `job` in a new process each time. Use it for a job that leaves state behind.
Job forked(Job job);

struct Row {
  std::string name;
  Job job;
};

constexpr std::size_t kRuns = 5;

/// Runs the rows in turn, so that a noisy period affects them all alike. Returns each row's median.
std::map<std::string, double> medians(const std::vector<Row>& rows);

}  // namespace ubft::bench
