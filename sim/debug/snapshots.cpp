#include "sim/debug/snapshots.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <limits>

#include "models/base/interrupt.hpp"
#include "models/io/progress_line.hpp"
#include "sim/debug/child_process.hpp"

namespace ubft {
namespace {

/// In a long run, the work between two snapshots is this part of all the work so far.
constexpr std::uint64_t kPartOfTheRun = 16;

/// Empty if the folder cannot be read.
std::vector<int> numbers_in(const char* folder) {
  std::vector<int> numbers;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable))
    numbers.push_back(std::stoi(entry.path().filename()));
  return numbers;
}

/// Points every other descriptor at /dev/null. Then no recorder, buffer or print reaches a file of
/// the parent's, and no reader of the parent's pipes waits for this process.
bool let_go_of_all_but(int kept) {
  const std::vector<int> descriptors = numbers_in("/proc/self/fd");
  const int nothing = open("/dev/null", O_RDWR);
  return nothing >= 0 && !descriptors.empty() && std::ranges::all_of(descriptors, [&](int it) {
           return it == kept || dup2(nothing, it) == it;
         });
}

bool send_bytes(int socket, const void* bytes, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t more =
        send(socket, static_cast<const char*>(bytes) + done, size - done, MSG_NOSIGNAL);
    if (more < 0 && errno != EINTR) return false;
    done += static_cast<std::size_t>(std::max<ssize_t>(more, 0));
  }
  return true;
}

bool receive_bytes(int socket, void* bytes, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t more = recv(socket, static_cast<char*>(bytes) + done, size - done, 0);
    if (more == 0 || (more < 0 && errno != EINTR)) return false;
    done += static_cast<std::size_t>(std::max<ssize_t>(more, 0));
  }
  return true;
}

/// A message travels as its number of parts, and then each part's size and bytes.
bool send_message(int socket, const Snapshots::Message& message) {
  const auto send_size = [&](std::size_t size) { return send_bytes(socket, &size, sizeof(size)); };
  return send_size(message.size()) && std::ranges::all_of(message, [&](const std::string& part) {
           return send_size(part.size()) && send_bytes(socket, part.data(), part.size());
         });
}

std::optional<Snapshots::Message> receive_message(int socket) {
  std::size_t size = 0;
  if (!receive_bytes(socket, &size, sizeof(size))) return {};
  Snapshots::Message message(size);
  for (std::string& part : message) {
    if (!receive_bytes(socket, &size, sizeof(size))) return {};
    part.resize(size);
    if (!receive_bytes(socket, part.data(), size)) return {};
  }
  return message;
}

/// The whole life of a copy. Nothing unwinds past it, into the frames that own the parent's files.
[[noreturn]] void sleep_until_woken(int socket, const Snapshots::Job& job) {
  try {
    if (!let_go_of_all_but(socket)) _exit(1);
    const std::optional<Snapshots::Message> request = receive_message(socket);
    _exit(request && send_message(socket, job(*request)) ? 0 : 1);
  } catch (...) {
    _exit(1);
  }
}

}  // namespace

class Snapshots::Copy {
 public:
  Copy(Cycle at, std::uint64_t after, pid_t process, int socket)
      : cycle(at), work(after), process_(process), socket_(socket) {}
  Copy(const Copy&) = delete;
  Copy& operator=(const Copy&) = delete;
  ~Copy() {
    // If SIGCHLD is ignored, a copy that has ended may have left its number to another process.
    if (waitpid(process_, nullptr, WNOHANG) == 0) {
      kill(process_, SIGKILL);
      while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
      }
    }
    close(socket_);
  }

  [[nodiscard]] std::optional<Message> ask(const Message& request) const {
    constexpr int kPollMilliseconds = 50;
    if (!send_message(socket_, request)) return {};
    for (pollfd answer{socket_, POLLIN, 0}; !interrupted(); ProgressLine::refresh()) {
      if (poll(&answer, 1, kPollMilliseconds) > 0) return receive_message(socket_);
    }
    return {};
  }

  Cycle cycle;
  std::uint64_t work;

 private:
  pid_t process_;
  int socket_;
};

Snapshots::Snapshots(std::uint64_t least_work) : least_work_(least_work), due_at_(least_work) {}

Snapshots::~Snapshots() = default;

void Snapshots::take(Cycle cycle, std::uint64_t work, const Job& job) {
  due_at_ = work + std::max(least_work_, work / kPartOfTheRun);
  std::array<int, 2> ends{};
  if (numbers_in("/proc/self/task").size() != 1 ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return;
  const pid_t process = fork_child();
  if (process == 0) sleep_until_woken(ends[1], job);
  close(ends[1]);
  if (process < 0) {
    close(ends[0]);
    return;
  }
  copies_.emplace_back(cycle, work, process, ends[0]);
  if (copies_.size() > kMost) thin_out();
}

/// A hang shows long after its cause, so old copies are needed too. Without a copy, a replay that
/// had to begin just before the next one begins at the one before. Drop the copy for which that
/// lengthens the replay by the smallest factor, so that the gaps grow with their age.
void Snapshots::thin_out() {
  auto dropped = copies_.begin();
  double least = std::numeric_limits<double>::max();
  std::uint64_t before = 0;
  for (auto it = copies_.begin(); std::next(it) != copies_.end(); before = (it++)->work) {
    const double factor =
        static_cast<double>(due_at_ - before) / static_cast<double>(due_at_ - std::next(it)->work);
    if (factor >= least) continue;
    least = factor;
    dropped = it;
  }
  copies_.erase(dropped);
}

void Snapshots::drop_after(Cycle cycle) {
  copies_.remove_if([&](const Copy& it) { return it.cycle > cycle; });
}

std::size_t Snapshots::size() const { return copies_.size(); }

std::optional<Cycle> Snapshots::latest_before(Cycle cycle) const {
  std::optional<Cycle> latest;
  for (const Copy& copy : copies_) {
    if (copy.cycle < cycle) latest = copy.cycle;
  }
  return latest;
}

std::optional<Snapshots::Message> Snapshots::wake_before(Cycle cycle, const Message& request) {
  copies_.remove_if([&](const Copy& it) { return it.cycle >= cycle; });
  while (copies_.size() > 1) copies_.pop_front();
  std::optional<Message> answer = copies_.empty() ? std::nullopt : copies_.back().ask(request);
  copies_.clear();
  return answer;
}

}  // namespace ubft
