#pragma once

#include <filesystem>
#include <fstream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ubft {

/// Throws InputError if the file cannot be read or is larger than `most_bytes`.
std::string read_file(const std::filesystem::path& file, std::size_t most_bytes);

/// Replaces the file only once all of the text is written. Throws as OutputFile does.
void write_file(const std::filesystem::path& file, std::string_view text);

/// With the folders above it. Throws as OutputFile does.
void make_folder(const std::filesystem::path& folder);

/// A path as one word of a command: from the working directory if it lies under that.
std::string shell_path(const std::filesystem::path& file);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

/// Throws InputError if one of a command's files would overwrite another. Ignores empty names.
void require_different_files(const std::vector<std::filesystem::path>& files);

/// A file compiled into the program, so that it is found from any directory.
struct BundledFile {
  std::string_view name;  // without folder or extension
  std::string_view text;
};

/// Internal. Writes beside its target, and takes the target's place only on commit(), so a failed
/// run never leaves half a file. Devices and pipes are written directly.
class OutputFile {
 public:
  /// Throws InputError if nothing can be written there.
  explicit OutputFile(const std::filesystem::path& target);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// For a library that opens files itself.
  [[nodiscard]] const std::filesystem::path& draft() const { return draft_; }

  [[nodiscard]] bool is_direct() const { return draft_ == target_; }

  /// These throw EnvironmentError.
  void write(std::string_view text);
  void flush();
  void commit();
  /// For when such a library reports an error in errno.
  [[noreturn]] void fail() const;

 private:
  void throw_if_failed() const;

  std::filesystem::path target_;
  std::filesystem::path draft_;
  std::ofstream stream_;
};

}  // namespace ubft
