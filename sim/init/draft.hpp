// Internal. A file that `init` writes, and what it tells the user about that file's lines.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ubft {

class Draft {
 public:
  enum class Kind { kBound, kGuessed, kLeft };

  struct Note {
    Kind kind;
    int line;
    std::string text;
  };

  /// `name` is relative to the project's folder.
  explicit Draft(std::filesystem::path name) : name_(std::move(name)) {}

  /// Takes one line, or several.
  void add(const std::string& lines);

  void bound(const std::string& line, const std::string& remark = "");
  void guessed(const std::string& line, const std::string& why);
  /// Writes the remark as a comment, and under it the lines that the user may need, as comments.
  void left(const std::string& remark, const std::string& lines = "");

  [[nodiscard]] const std::filesystem::path& name() const { return name_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<Note>& notes() const { return notes_; }

 private:
  void note(Kind kind, const std::string& text);

  std::filesystem::path name_;
  std::string text_;
  std::vector<Note> notes_;
};

/// How a file in `folder` should name `path`. The name is relative if the path is nearby, so that
/// both can be moved together.
std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& path);

}  // namespace ubft
