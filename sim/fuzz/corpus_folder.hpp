#pragma once

#include <map>

#include "sim/fuzz/corpus.hpp"
#include "sim/fuzz/search_space.hpp"

namespace ubft::fuzz {

/// Internal. Writes a scenario to a file in `folder` that is named by `prefix` and a hash of its
/// text, so that folders can be joined by copying. Returns the file.
std::filesystem::path save_in(const std::filesystem::path& folder, std::string_view prefix,
                              const Scenario& scenario);

/// Internal. The files of a corpus. It removes only files that are as a search wrote them.
class CorpusFolder {
 public:
  /// Creates the folder, or throws. With an empty path, nothing is read or written.
  explicit CorpusFolder(std::filesystem::path folder);

  /// The next of the scenarios that were there at the start. Passes over, with a warning, each file
  /// that is damaged or lies outside `space`.
  std::optional<Scenario> next_stored(const SearchSpace& space);
  static void pass_over(std::string_view cause);

  /// Stands for the names of the files that were there at the start.
  [[nodiscard]] Label fingerprint() const { return fingerprint_; }

  void add(Corpus::Id id, const Scenario& scenario);
  /// Lets remove() take a stored file, unless a user has named or edited that file.
  void adopt(Corpus::Id id, const std::filesystem::path& file);
  void remove(Corpus::Id id);

 private:
  std::filesystem::path folder_;
  std::vector<std::filesystem::path> unread_;  // the next one is last
  Label fingerprint_ = 0;
  std::map<Corpus::Id, std::filesystem::path> removable_;
};

}  // namespace ubft::fuzz
