#include "sim/scenario/keys.hpp"

#include <sstream>

namespace ubft {

void Keys::read(const TomlTable& table, const Rows& rows) {
  // A misspelled key is reported first, since it explains a missing one.
  Keys list(Pass::kList, &table);
  rows(list);
  table.allow_only(list.names_);
  Keys reader(Pass::kRead, &table);
  rows(reader);
}

std::string Keys::write(const Rows& rows, const std::string& path) {
  Keys writer(Pass::kWrite, nullptr, path);
  rows(writer);
  return writer.values_ + writer.tables_;
}

std::string Keys::write_inline(const Rows& rows) {
  std::string text;
  std::istringstream lines(write(rows));
  for (std::string line; std::getline(lines, line);) text += (text.empty() ? "" : ", ") + line;
  return "{ " + text + " }";
}

void Keys::table(std::string_view name, const Rows& rows) {
  if (const TomlTable* outer = visit(name)) {
    if (const std::optional<TomlTable> inner = outer->table(name)) read(*inner, rows);
  }
  if (!is_writing()) return;
  const std::string text = write(rows, path_of(name));
  const bool has_values = !text.empty() && !text.starts_with('\n');
  tables_ += has_values ? fmt::format("\n[{}]\n{}", path_of(name), text) : text;
}

void Keys::each_table(std::string_view name, std::size_t most,
                      const std::function<void(const TomlTable&)>& reader) {
  if (const TomlTable* outer = visit(name)) {
    for (const TomlTable& inner : outer->tables(name, most)) reader(inner);
  }
}

void Keys::add_table(std::string_view name, const Rows& rows) {
  if (is_writing())
    tables_ += fmt::format("\n[[{}]]\n{}", path_of(name), write(rows, path_of(name)));
}

void Keys::by_hand(std::initializer_list<std::string_view> names,
                   const std::function<void(const TomlTable&)>& reader,
                   const std::function<std::string()>& writer) {
  for (const std::string_view name : names) visit(name);
  check(reader);
  if (is_writing()) tables_ += writer();
}

void Keys::check(const std::function<void(const TomlTable&)>& rule) const {
  if (pass_ == Pass::kRead) rule(*table_);
}

void Keys::refuse_if(bool is_wrong, std::string_view name, std::string_view cause) const {
  if (pass_ == Pass::kRead && is_wrong) table_->refuse(name, cause);
}

const TomlTable* Keys::visit(std::string_view name, Rule rule) {
  if (pass_ == Pass::kList) names_.push_back(name);
  if (pass_ != Pass::kRead) return nullptr;
  if (rule == kRequired) table_->require(name);
  return table_;
}

void Keys::add(std::string_view name, const std::string& value) {
  if (!value.empty()) values_ += fmt::format("{} = {}\n", name, value);
}

std::string Keys::path_of(std::string_view name) const {
  return fmt::format("{}{}{}", path_, path_.empty() ? "" : ".", name);
}

}  // namespace ubft
