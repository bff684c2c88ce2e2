#include "models/base/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <set>
#include <system_error>

#include "models/base/error.hpp"
#include "models/base/text.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;

std::string last_error(const fs::path& file, std::string_view action) {
  return fmt::format("{}: cannot {}: {}", file.string(), action,
                     std::generic_category().message(errno));
}

[[noreturn]] void refuse_to_create(const fs::path& file) {
  if (errno == ENOSPC || errno == EDQUOT) throw EnvironmentError(last_error(file, "write"));
  throw InputError(last_error(file, "write"));
}

}  // namespace

std::string read_file(const fs::path& file, std::size_t most_bytes) {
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
    if (file.empty() || fs::is_other(file, unreachable)) continue;
    const fs::path real = fs::weakly_canonical(fs::absolute(file), unreachable);
    if (!unreachable && !seen.insert(real).second) {
      throw InputError(
          fmt::format("{}: named twice, so one would overwrite the other", file.string()));
    }
  }
}

OutputFile::OutputFile(const fs::path& target) : target_(target), draft_(target) {
  std::error_code unreachable;  // opening the file reports it
  if (fs::is_regular_file(target, unreachable)) target_ = fs::canonical(target);
  if (fs::is_regular_file(target, unreachable) || !fs::exists(target, unreachable)) {
    draft_ = fmt::format("{}.{}.part", target_.string(), getpid());
  }
  stream_.open(draft_, std::ios::binary);
  if (!stream_) refuse_to_create(target);
}

OutputFile::~OutputFile() {
  std::error_code already_gone;
  if (!is_direct()) fs::remove(draft_, already_gone);
}

void OutputFile::write(std::string_view text) {
  stream_ << text;
  throw_if_failed();
}

void OutputFile::flush() {
  stream_.flush();
  throw_if_failed();
}

void OutputFile::commit() {
  stream_.close();
  throw_if_failed();
  if (!is_direct()) fs::rename(draft_, target_);
}

void OutputFile::fail() const { throw EnvironmentError(last_error(target_, "write")); }

void OutputFile::throw_if_failed() const {
  if (!stream_) fail();
}

}  // namespace ubft
