#include "sim/bench/measure.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "models/base/error.hpp"

namespace ubft::bench {
namespace {

[[noreturn]] void answer(const Job& job, int pipe) {
  try {
    const double figure = job();
    _exit(write(pipe, &figure, sizeof(figure)) == sizeof(figure) ? 0 : 1);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    _exit(1);
  }
}

}  // namespace

double cpu_seconds(int who) {
  rusage usage{};
  getrusage(who, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

Job timed(std::function<Cycle()> simulate) {
  return [simulate = std::move(simulate)] {
    const auto spent = [] { return cpu_seconds(RUSAGE_SELF) + cpu_seconds(RUSAGE_CHILDREN); };
    const double start = spent();
    const auto cycles = static_cast<double>(simulate());
    return cycles / (spent() - start);
  };
}

Job forked(Job job) {
  return [job = std::move(job)] {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) throw EnvironmentError("cannot make a pipe");
    std::fflush(nullptr);  // or the child might print buffered output again
    const pid_t child = fork();
    if (child == 0) answer(job, ends[1]);
    close(ends[1]);
    double figure = 0;
    const bool answered = read(ends[0], &figure, sizeof(figure)) == sizeof(figure);
    close(ends[0]);
    if (child > 0) waitpid(child, nullptr, 0);
    if (!answered) throw EnvironmentError("a run in a process of its own failed");
    return figure;
  };
}

std::map<std::string, double> medians(const std::vector<Row>& rows) {
  std::map<std::string, std::array<double, kRuns>> figures;
  for (std::size_t round = 0; round < kRuns; ++round) {
    for (const Row& row : rows) figures[row.name][round] = row.job();
  }
  std::map<std::string, double> result;
  for (auto& [name, runs] : figures) {
    std::ranges::sort(runs);
    result[name] = runs[kRuns / 2];
  }
  return result;
}

}  // namespace ubft::bench
