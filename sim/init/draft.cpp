#include "sim/init/draft.hpp"

#include "models/io/escape.hpp"
#include "sim/build/strings.hpp"

namespace ubft {

void Draft::add(const std::string& lines) { text_ += lines + '\n'; }

void Draft::bound(const std::string& line, const std::string& remark) {
  note(Kind::kBound, line + (remark.empty() ? "" : "  (" + remark + ')'));
  add(line + (remark.empty() ? "" : "  # " + printable(remark)));
}

void Draft::guessed(const std::string& line, const std::string& why) {
  note(Kind::kGuessed, line + "  (" + why + ')');
  add(line + "  # a guess: " + printable(why));
}

void Draft::left(const std::string& remark, const std::string& lines) {
  const bool leads_on = remark.ends_with(':');
  if (!leads_on) note(Kind::kLeft, remark);
  add("# " + printable(remark));
  if (leads_on) note(Kind::kLeft, remark + ' ' + lines.substr(0, lines.find('\n')));
  for (const std::string_view line : split_at('\n', lines)) add("# " + std::string(line));
}

void Draft::note(Kind kind, const std::string& text) {
  notes_.push_back({kind, static_cast<int>(std::ranges::count(text_, '\n')) + 1, printable(text)});
}

std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& path) {
  const std::filesystem::path relative = path.lexically_relative(folder);
  const auto steps_up = std::ranges::count(relative, "..");
  const bool is_near = steps_up <= 2 && steps_up + 2 <= std::distance(folder.begin(), folder.end());
  return is_near ? relative : path;
}

}  // namespace ubft
