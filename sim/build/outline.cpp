#include "sim/build/outline.hpp"

#include <array>
#include <utility>

#include "sim/build/strings.hpp"
#include "sim/build/tokens.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;

bool take(Tokens& tokens, std::string_view token) {
  if (tokens.empty() || tokens[0] != token) return false;
  tokens = tokens.subspan(1);
  return true;
}

/// Takes the rest of a bracket that has been opened, and gives the items between its commas.
std::vector<Tokens> take_items(Tokens& tokens) {
  std::vector<Tokens> items;
  std::size_t size = 0;
  for (int depth = 1; depth > 0 && size < tokens.size() && tokens[size] != ";";) {
    const std::string_view token = tokens[size++];
    depth += static_cast<int>(is_one_of(token, {"(", "[", "{"})) -
             static_cast<int>(is_one_of(token, {")", "]", "}"}));
    if (depth == 0 || (depth == 1 && token == ",")) {
      if (size > 1 || depth > 0 || !items.empty()) items.push_back(tokens.first(size - 1));
      tokens = tokens.subspan(std::exchange(size, 0));
    }
  }
  return items;
}

std::vector<std::string> take_connections(Tokens& tokens) {
  std::vector<std::string> names;
  for (const Tokens item : take_items(tokens)) {
    const bool is_named = item.size() > 1 && item[0] == ".";
    if (!is_named || item[1] != "*") names.emplace_back(is_named ? item[1] : "");
  }
  return names;
}

void read_instances(Tokens tokens, Outline::Unit& unit) {
  Outline::Instance instance{.module = std::string(tokens[0])};
  tokens = tokens.subspan(1);
  if (take(tokens, "#") && take(tokens, "(")) instance.parameters = take_connections(tokens);
  do {
    if (tokens.empty() || !is_name(tokens[0])) return;
    tokens = tokens.subspan(1);
    while (take(tokens, "[")) take_items(tokens);
    if (!take(tokens, "(")) return;
    instance.pins = take_connections(tokens);
    if (!tokens.empty() && is_one_of(tokens[0], {";", ","})) unit.instances.push_back(instance);
  } while (take(tokens, ","));
}

/// `tokens` runs from the unit's name to its end.
void read_unit(Tokens tokens, Outline::Unit& unit) {
  std::string_view declaring;
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    const std::string_view token = tokens[at];
    const std::string_view next = tokens[at + 1];
    unit.hash = unit.hash * 31 + std::hash<std::string_view>()(token);
    if (is_one_of(token, {"parameter", "localparam", ";"})) declaring = token;
    if (!is_name(token)) continue;
    if (declaring == "parameter" && next == "=") unit.parameters.emplace_back(token);
    if (next == "::" || next == "." || (is_name(next) && is_one_of(tokens[at - 1], {"(", ","})))
      unit.scopes.emplace(token);
    if (next == "#" || is_name(next)) read_instances(tokens.subspan(at), unit);
  }

  Tokens header = tokens.subspan(1);
  while (take(header, "import")) {
    while (!header.empty() && !take(header, ";")) header = header.subspan(1);
  }
  if (take(header, "#") && take(header, "(")) take_items(header);
  unit.has_ports = take(header, "(") && !take_items(header).empty();
}

class Reader {
 public:
  explicit Reader(const std::vector<fs::path>& files) : files_(&files) {}

  Outline read(Tokens tokens) && {
    for (const std::string_view token : tokens) {
      if (token == Outline::kNextFile && outline_.files.size() < files_->size()) {
        start_file();
      } else if (outline_.files.empty()) {
        continue;
      } else if (token.starts_with("`line ")) {
        follow(token);
      } else {
        add(token);
      }
    }
    return std::move(outline_);
  }

 private:
  void start_file() {
    outline_.files.push_back({.path = (*files_)[outline_.files.size()]});
    open_files_.clear();
    unit_.clear();
  }

  /// Follows a `line directive. Only the directive that enters a file has the file's full name in
  /// every version of Verilator, so the others are matched by prefix.
  void follow(std::string_view directive) {
    const std::string_view name = between(directive, "\"", "\"");
    if (!directive.ends_with(" 1")) {
      while (open_files_.size() > 1 && !open_files_.back().starts_with(name))
        open_files_.pop_back();
      return;
    }
    open_files_.push_back(name);
    if (open_files_.size() == 1) return;
    add_once(outline_.files.back().includes, fs::path(name).lexically_normal());
    if (!unit_.empty()) note_fragment();
  }

  void note_fragment() {
    outline_.fragments.insert(fs::path(open_files_.back()).lexically_normal());
  }

  void add(std::string_view token) {
    Outline::File& file = outline_.files.back();
    file.has_code = true;
    if (open_files_.size() > 1 && unit_.empty()) note_fragment();
    if (token[0] == '"' && last_[0].starts_with("$readmem"))
      add_once(file.data_files, std::string(between(token, "\"", "\"")));

    if (!unit_.empty()) {
      add_to_unit(token);
    } else if (is_one_of(token, {"module", "macromodule", "package", "interface", "primitive"})) {
      unit_.push_back(token == "macromodule" ? "module" : token);
    } else if (token == "::") {
      file.loose_scopes.emplace(last_[1]);
    } else if (token == ";") {
      file.has_loose_code = true;
    }
    last_ = {last_[1], token};
  }

  void add_to_unit(std::string_view token) {
    if (unit_.size() == 1 && is_one_of(token, {"automatic", "static"})) return;
    unit_.push_back(token);
    if (!token.starts_with("end") || token.substr(3) != unit_[0]) return;
    read_unit(Tokens(unit_).subspan(1),
              outline_.units.emplace_back(Outline::Unit{.kind = std::string(unit_[0]),
                                                        .name = std::string(unit_[1]),
                                                        .file = outline_.files.back().path}));
    unit_.clear();
  }

  const std::vector<fs::path>* files_;
  Outline outline_;
  std::vector<std::string_view> open_files_;  // a source, and the includes within it
  std::vector<std::string_view> unit_;        // the current unit's tokens, from its keyword on
  std::array<std::string_view, 2> last_;
};

}  // namespace

std::string Outline::including(const std::vector<fs::path>& files) {
  std::string text;
  for (const fs::path& file : files)
    text.append(kNextFile).append("\n`include \"" + file.string() + "\"\n");
  return text;
}

Outline Outline::read(std::string_view preprocessed, const std::vector<fs::path>& files) {
  Outline outline = Reader(files).read(tokens_of(preprocessed));
  outline.text = preprocessed;
  return outline;
}

const Outline::Unit* Outline::find(std::string_view name) const {
  for (const Unit& unit : units) {
    if (unit.name == name) return &unit;
  }
  return nullptr;
}

std::vector<Outline::Instance> Outline::instances_of(std::string_view module) const {
  std::vector<Instance> found;
  for (const Unit& unit : units) {
    for (const Instance& instance : unit.instances) {
      if (instance.module == module) found.push_back(instance);
    }
  }
  return found;
}

}  // namespace ubft
