#include "models/io/progress_line.hpp"

#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>
#include <tuple>
#include <utility>

#include "models/base/format.hpp"

namespace ubft {
namespace {

using std::chrono::steady_clock;

/// What has been simulated for the current task. Forked processes share it.
struct Tally {
  std::atomic<Picoseconds> time;
  std::atomic<Cycle> cycles;
  std::atomic<std::uint64_t> decisions;
  std::atomic<bool> has_decisions;
};

struct Terminal {
  int descriptor = -1;
  pid_t owner = 0;  // the one process that draws
  Tally* tally = nullptr;
  steady_clock::time_point first_draw;
  steady_clock::time_point next_draw;
  const ProgressTask* task = nullptr;
  steady_clock::time_point task_began;
  bool shows_line = false;

  [[nodiscard]] bool is_ours() const {
    const pid_t foreground = tcgetpgrp(descriptor);
    return foreground <= 0 || foreground == getpgrp();
  }

  /// A line that wraps cannot be erased, so this is one less than the width.
  [[nodiscard]] std::size_t room() const {
    winsize size{};
    ioctl(descriptor, TIOCGWINSZ, &size);
    return (size.ws_col > 0 ? size.ws_col : 80U) - 1;
  }

  void show(const std::string& text) {
    const std::string line = '\r' + text.substr(0, room()) + "\x1b[K";
    std::ignore = write(descriptor, line.data(), line.size());
    shows_line = !text.empty();
  }
};

// A terminal belongs to the process, so this is global.
std::optional<Terminal> terminal;

std::string progress_in_words(const Tally& tally, const ProgressTask::Left& left, double seconds) {
  std::string text = fmt::format("{:.2f} ms, ", static_cast<double>(tally.time) / kMillisecond);
  if (tally.has_decisions) text += fmt::format("{} decisions, ", tally.decisions.load());
  text += fmt::format("{:.0f} k cycles/s; {}", static_cast<double>(tally.cycles) / seconds / 1e3,
                      left.text);
  if (!left.portion || *left.portion <= 0 || *left.portion >= 1) return text;
  const double more = seconds * *left.portion / (1 - *left.portion);
  return text + (more < 100 ? fmt::format(" (about {:.0f} s)", more + 0.5)
                            : fmt::format(" (about {:.0f} min)", more / 60));
}

}  // namespace

ProgressLine::ProgressLine(int descriptor, std::chrono::milliseconds delay) {
  const char* kind = std::getenv("TERM");
  if (isatty(descriptor) == 0 || (kind != nullptr && std::string_view(kind) == "dumb")) return;
  void* shared =
      mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return;
  terminal = Terminal{descriptor, getpid(), new (shared) Tally(), steady_clock::now() + delay};
}

ProgressLine::~ProgressLine() { give_way(); }

void ProgressLine::refresh() {
  if (!terminal || terminal->task == nullptr) return;
  const steady_clock::time_point now = steady_clock::now();
  if (now < terminal->next_draw) return;
  terminal->next_draw = now + std::chrono::milliseconds(100);
  if (getpid() != terminal->owner || !terminal->is_ours()) return;
  const Tally& tally = *terminal->tally;
  terminal->show(
      progress_in_words(tally, terminal->task->left_(tally.cycles),
                        std::chrono::duration<double>(now - terminal->task_began).count()));
}

void ProgressLine::erase() {
  if (terminal && terminal->shows_line && getpid() == terminal->owner && terminal->is_ours())
    terminal->show({});
}

void ProgressLine::give_way() {
  erase();
  if (terminal) munmap(terminal->tally, sizeof(Tally));
  terminal.reset();
}

ProgressTask::Left ProgressTask::Left::of(std::uint64_t left, std::string_view thing) {
  return {fmt::format("{} {}{} left", left, thing, left == 1 ? "" : "s")};
}

ProgressTask::Left ProgressTask::Left::of(std::uint64_t left, std::uint64_t all,
                                          std::string_view thing) {
  return {of(left, thing).text,
          static_cast<double>(left) / static_cast<double>(std::max<std::uint64_t>(all, 1))};
}

ProgressTask::ProgressTask(std::function<Left(Cycle)> left) : left_(std::move(left)) {
  if (!terminal || terminal->task != nullptr || getpid() != terminal->owner) return;
  terminal->task = this;
  terminal->next_draw = terminal->first_draw;
  terminal->task_began = steady_clock::now();
  new (terminal->tally) Tally();
}

ProgressTask::~ProgressTask() {
  if (!terminal || terminal->task != this) return;
  ProgressLine::erase();
  terminal->task = nullptr;
}

void ProgressMeter::update(Cycle now, std::optional<std::uint64_t> decisions) {
  if (!terminal) return;
  Tally& tally = *terminal->tally;
  const Cycle more = now - std::exchange(cycles_, now);
  tally.cycles += more;
  tally.time += clock_.time_of(more);
  if (decisions) {
    tally.decisions += *decisions - std::exchange(decisions_, *decisions);
    tally.has_decisions = true;
  }
  ProgressLine::refresh();
}

}  // namespace ubft
