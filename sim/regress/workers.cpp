#include "sim/regress/workers.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <list>
#include <system_error>
#include <utility>
#include <vector>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/base/interrupt.hpp"
#include "models/io/progress_line.hpp"
#include "sim/debug/child_process.hpp"

namespace ubft {
namespace {

using Outcome = Workers::Outcome;
using std::chrono::steady_clock;

constexpr int kPollMilliseconds = 50;

[[noreturn]] void work(const std::function<std::string()>& job, int answer) {
  dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);  // the RTL may print

  std::string text;
  ExitCode code = kPassed;
  try {
    text = job();
  } catch (const InputError& error) {
    text = error.what(), code = kBadInput;
  } catch (const EnvironmentError& error) {
    text = error.what(), code = kEnvironmentFailed;
  } catch (const std::bad_alloc& error) {
    text = cause_of(error), code = kEnvironmentFailed;
  } catch (const std::exception& error) {
    text = error.what(), code = kCheckFailed;
  }
  std::FILE* stream = fdopen(answer, "w");
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fclose(stream);
  _exit(code);  // destructors would delete the parent's files
}

class Worker {
 public:
  Worker(std::size_t index, const std::function<std::string()>& job) : index_(index) {
    std::array<int, 2> ends{};
    std::fflush(nullptr);
    if (pipe2(ends.data(), O_CLOEXEC) != 0 || (process_ = fork_child()) < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot start a worker");
    }
    if (process_ == 0) work(job, ends[1]);
    close(ends[1]);
    pipe_ = ends[0];
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    close(pipe_);
    if (process_ == 0) return;
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
  }

  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] int pipe() const { return pipe_; }
  [[nodiscard]] Workers::Seconds age() const { return steady_clock::now() - started_; }

  /// Returns false once the worker has closed its pipe.
  bool read_more() {
    std::array<char, 65'536> block{};
    const ssize_t size = read(pipe_, block.data(), block.size());
    if (size > 0) text_.append(block.data(), static_cast<std::size_t>(size));
    return size > 0;
  }

  Outcome finish() {
    int status = 0;
    waitpid(std::exchange(process_, 0), &status, 0);
    if (WIFSIGNALED(status)) {
      return {
          Outcome::Kind::kCrashed,
          fmt::format("it died of signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status))),
          age()};
    }
    // Our code always writes an answer, so an empty one means that something else called exit().
    const int code = WEXITSTATUS(status);
    if (text_.empty())
      return {Outcome::Kind::kCrashed, fmt::format("it exited with {}", code), age()};
    if (code == kBadInput) throw InputError(text_);
    if (code == kEnvironmentFailed) throw EnvironmentError(text_);
    return {code == kPassed ? Outcome::Kind::kAnswered : Outcome::Kind::kCrashed, text_, age()};
  }

 private:
  std::size_t index_;
  steady_clock::time_point started_ = steady_clock::now();
  pid_t process_ = 0;
  int pipe_ = -1;
  std::string text_;
};

}  // namespace

void Workers::run(std::size_t count, const std::function<std::string(std::size_t)>& job,
                  const std::function<bool(std::size_t, const Outcome&)>& on_done) const {
  run_while([count](std::size_t index) { return index < count; }, job, on_done);
}

void Workers::run_while(const std::function<bool(std::size_t)>& prepare,
                        const std::function<std::string(std::size_t)>& job,
                        const std::function<bool(std::size_t, const Outcome&)>& on_done) const {
  const steady_clock::time_point began = steady_clock::now();
  const auto has_time = [&] { return !total_limit || steady_clock::now() - began < *total_limit; };
  std::list<Worker> workers;
  for (std::size_t next = 0; !interrupted() && has_time();) {
    for (; workers.size() < at_once && prepare(next); ++next)
      workers.emplace_back(next, [&] { return job(next); });
    if (workers.empty()) return;

    std::vector<pollfd> pipes;
    for (const Worker& worker : workers) pipes.push_back({worker.pipe(), POLLIN, 0});
    poll(pipes.data(), pipes.size(), kPollMilliseconds);
    ProgressLine::refresh();

    auto worker = workers.begin();
    for (const pollfd& pipe : pipes) {
      const auto current = worker++;
      const bool has_ended = pipe.revents != 0 && !current->read_more();
      if (!has_ended && (pipe.revents != 0 || current->age() < time_limit)) continue;
      const Outcome outcome =
          has_ended ? current->finish() : Outcome{Outcome::Kind::kOutOfTime, {}, current->age()};
      const std::size_t index = current->index();
      workers.erase(current);
      // A scheduler's SIGTERM ends the workers too. Do not report those as crashes.
      if (interrupted() || !on_done(index, outcome)) return;
    }
  }
}

}  // namespace ubft
