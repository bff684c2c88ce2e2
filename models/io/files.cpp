#include "models/io/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <optional>
#include <set>
#include <system_error>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/base/text.hpp"
#include "models/io/escape.hpp"
#include "models/io/progress_line.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;

/// With the usual 4 KiB, the system calls cost about as much as making a log's text.
constexpr std::size_t kOutputBufferBytes = 64 << 10;

std::string last_error(const fs::path& file, std::string_view action) {
  return fmt::format("{}: cannot {}: {}", file.string(), action,
                     std::generic_category().message(errno));
}

[[noreturn]] void refuse_to_create(const fs::path& file) {
  if (errno == ENOSPC || errno == EDQUOT) throw EnvironmentError(last_error(file, "write"));
  throw InputError(last_error(file, "write"));
}

/// A descriptor on which this process already has the file open for writing, as after `>> ci.log`.
std::optional<int> descriptor_of(const fs::path& file) {
  std::error_code missing;
  if (!fs::is_regular_file(file, missing)) return {};
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc/self/fd", missing)) {
    const int descriptor = std::stoi(entry.path().filename());
    if (fs::equivalent(entry, file, missing) &&
        (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY)
      return descriptor;
  }
  return {};
}

bool is_written_in_place(const fs::path& file) {
  std::error_code missing;
  return fs::is_other(file, missing) || descriptor_of(file);
}

/// Empty until protect_inputs() is called.
std::optional<std::set<fs::path>>& inputs() {
  static std::optional<std::set<fs::path>> files;
  return files;
}

void require_no_input(const fs::path& file) {
  std::error_code missing;
  if (inputs() && inputs()->contains(fs::canonical(file, missing)))
    throw InputError(file.string() + ": this command reads it, so it cannot also be an output");
}

}  // namespace

void protect_inputs() { inputs().emplace(); }

void note_input(const fs::path& file) {
  std::error_code missing;
  if (inputs() && fs::is_regular_file(file, missing)) inputs()->insert(fs::canonical(file));
}

void say(std::string_view text, std::FILE* stream) {
  ProgressLine::erase();
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

std::string read_file(const fs::path& file, std::size_t most_bytes) {
  note_input(file);
  std::ifstream stream(file, std::ios::binary);
  std::string text;
  std::array<char, 4096> block{};
  while (stream) {
    stream.read(block.data(), block.size());
    text.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    if (text.size() > most_bytes) {
      throw InputError(
          fmt::format("{}: larger than the limit of {} MiB", file.string(), most_bytes >> 20));
    }
  }
  if (!stream.eof()) throw InputError(last_error(file, "read"));
  return text;
}

void write_file(const fs::path& file, std::string_view text) {
  OutputFile output(file);
  output.write(text);
  output.commit();
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  errno = error.value();
  if (error) refuse_to_create(folder);
}

std::string shell_path(const fs::path& file) {
  const fs::path whole = fs::absolute(file).lexically_normal();
  const std::string near = whole.lexically_relative(fs::current_path());
  if (near.starts_with("..")) return shell_word(whole.string());
  return shell_word(near.starts_with('-') ? "./" + near : near);
}

std::string extension_of(const fs::path& file) { return lower_case(file.extension().string()); }

void require_different_files(const std::vector<fs::path>& files) {
  std::set<fs::path> seen;
  for (const fs::path& file : files) {
    std::error_code unreachable;  // opening the file reports it
    if (file.empty() || is_written_in_place(file)) continue;
    const fs::path real = fs::weakly_canonical(fs::absolute(file), unreachable);
    if (!unreachable && !seen.insert(real).second) {
      throw InputError(
          fmt::format("{}: named twice, so one would overwrite the other", file.string()));
    }
  }
}

void require_writable(const fs::path& file) {
  if (!file.empty() && !is_written_in_place(file)) const OutputFile trial(file);
}

OutputFile::OutputFile(const fs::path& target) : target_(target), draft_(target) {
  require_no_input(target);
  if (const std::optional<int> descriptor = descriptor_of(target)) {
    // Opening the file again would empty it, or overwrite what is printed to it.
    stream_.reset(fdopen(dup(*descriptor), "w"));
  } else {
    std::error_code unreachable;  // opening the file reports it
    if (fs::is_regular_file(target, unreachable)) target_ = fs::canonical(target);
    if (fs::is_regular_file(target, unreachable) || !fs::exists(target, unreachable))
      draft_ = fmt::format("{}.{}.part", target_.string(), getpid());
    stream_.reset(std::fopen(draft_.c_str(), "we"));
  }
  if (!stream_) refuse_to_create(target);
  buffer_.resize(kOutputBufferBytes);
  std::setvbuf(stream_.get(), buffer_.data(), _IOFBF, buffer_.size());
  if (isatty(fileno(stream_.get())) != 0) ProgressLine::give_way();
}

OutputFile::~OutputFile() {
  std::error_code already_gone;
  if (!is_direct()) fs::remove(draft_, already_gone);
}

std::FILE* OutputFile::another_stream() const {
  std::FILE* stream = fdopen(dup(fileno(stream_.get())), "w");
  if (stream == nullptr) fail();
  return stream;
}

void OutputFile::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stream_.get()) != text.size()) fail();
}

void OutputFile::flush() {
  if (std::fflush(stream_.get()) != 0) fail();
}

void OutputFile::commit() {
  if (std::fclose(stream_.release()) != 0) fail();
  if (is_direct()) return;
  require_no_input(target_);  // the target may have been read since the constructor ran
  fs::rename(draft_, target_);
}

void OutputFile::fail() const { throw EnvironmentError(last_error(target_, "write")); }

}  // namespace ubft
