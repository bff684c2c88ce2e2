#pragma once

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ubft {

/// Throws InputError if the file cannot be read or is larger than `most_bytes`.
std::string read_file(const std::filesystem::path& file, std::size_t most_bytes);

/// Replaces the file only once all of the text is written. Throws as OutputFile does.
void write_file(const std::filesystem::path& file, std::string_view text);

/// Creates the folder and its parents. Throws as OutputFile does.
void make_folder(const std::filesystem::path& folder);

/// A path quoted as one shell word. It is relative if it lies under the working directory.
std::string shell_path(const std::filesystem::path& file);

/// The file's extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

/// Throws InputError if one of a command's files would overwrite another. Ignores empty names.
void require_different_files(const std::vector<std::filesystem::path>& files);

/// Internal. Throws if OutputFile would throw for this file. It does not open a pipe, which would
/// disturb the reader. Ignores an empty name.
void require_writable(const std::filesystem::path& file);

/// Internal. After this call, OutputFile refuses to replace a file that has been read or passed to
/// note_input(). Only a program may call this, since a library's user may mean to overwrite an
/// input.
void protect_inputs();
void note_input(const std::filesystem::path& file);

/// Internal. Prints at once. A closed pipe or terminal does not stop the command, which may still
/// have files to write.
void say(std::string_view text, std::FILE* stream = stdout);

/// A file compiled into the program, so that it is found from any directory.
struct BundledFile {
  std::string_view name;  // without folder or extension
  std::string_view text;
};

/// Internal. Writes a draft beside the target, and replaces the target only on commit(), so a
/// failed run never leaves half a file. Devices, pipes and files that the shell has opened for this
/// program are written in place.
class OutputFile {
 public:
  /// Throws InputError if nothing can be written there.
  explicit OutputFile(const std::filesystem::path& target);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// The path being written, for a library that opens files itself.
  [[nodiscard]] const std::filesystem::path& draft() const { return draft_; }

  /// A second stream on the same file, for a library that takes an open stream and closes it.
  [[nodiscard]] std::FILE* another_stream() const;

  [[nodiscard]] bool is_direct() const { return draft_ == target_; }

  /// These throw EnvironmentError.
  void write(std::string_view text);
  void flush();
  void commit();
  /// Throws EnvironmentError from errno. Call it when such a library reports an error.
  [[noreturn]] void fail() const;

 private:
  std::filesystem::path target_;
  std::filesystem::path draft_;
  std::vector<char> buffer_;  // the stream's, so it must outlive the stream
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_{nullptr, std::fclose};
};

}  // namespace ubft
