#include "sim/fuzz/corpus_folder.hpp"

#include <algorithm>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/io/escape.hpp"
#include "models/io/files.hpp"
#include "models/io/toml_table.hpp"

namespace ubft::fuzz {
namespace {

constexpr std::string_view kKept = "kept";

std::string name_for(std::string_view prefix, std::string_view text) {
  return fmt::format("{}-{:016x}.toml", prefix, label_of(text));
}

}  // namespace

std::filesystem::path save_in(const std::filesystem::path& folder, std::string_view prefix,
                              const Scenario& scenario) {
  const std::string text = scenario.to_brief_toml();
  std::filesystem::path file = folder / name_for(prefix, text);
  make_folder(folder);
  write_file(file, text);
  return file;
}

CorpusFolder::CorpusFolder(std::filesystem::path folder) : folder_(std::move(folder)) {
  if (folder_.empty()) return;
  make_folder(folder_);
  require_writable(folder_ / name_for(kKept, ""));
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
    std::error_code unreachable;
    const bool is_hidden = entry.path().filename().string().starts_with('.');
    if (!is_hidden && extension_of(entry) == ".toml" && entry.is_regular_file(unreachable))
      unread_.push_back(entry);
  }
  std::ranges::sort(unread_, std::greater());
  for (const auto& file : unread_) fingerprint_ += label_of(file.filename().string());
}

std::optional<Scenario> CorpusFolder::next_stored(const SearchSpace& space) {
  while (!unread_.empty()) {
    const std::filesystem::path file = unread_.back();
    unread_.pop_back();
    try {
      Scenario scenario = Scenario::read(file);
      const std::optional<std::string> reason = space.excludes(scenario);
      if (!reason) return scenario;
      pass_over(file.string() + ": " + *reason);
    } catch (const InputError& error) {
      pass_over(error.what());
    }
  }
  return {};
}

void CorpusFolder::pass_over(std::string_view cause) {
  say(fmt::format("warning: left out of the search: {}\n", printable(cause)), stderr);
}

void CorpusFolder::add(Corpus::Id id, const Scenario& scenario) {
  if (!folder_.empty()) removable_[id] = save_in(folder_, kKept, scenario);
}

void CorpusFolder::adopt(Corpus::Id id, const std::filesystem::path& file) {
  try {
    if (file.filename() == name_for(kKept, read_file(file, TomlTable::kLargestFile)))
      removable_[id] = file;
  } catch (const InputError&) {
    return;  // another search on this folder has removed it
  }
}

void CorpusFolder::remove(Corpus::Id id) {
  std::error_code already_gone;
  if (const auto file = removable_.extract(id))
    std::filesystem::remove(file.mapped(), already_gone);
}

}  // namespace ubft::fuzz
