#include "models/io/toml_table.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "models/io/files.hpp"

namespace ubft {
namespace {

// toml++ bounds the nesting of values but not of dotted keys, and recurses through both.
constexpr std::size_t kMostDots = 32;  // in one key

/// The position just past the string whose opening quote is at `at`.
std::size_t end_of_string(std::string_view text, std::size_t at) {
  const char quote = text[at];
  const std::string three(3, quote);
  const std::string_view closer(three.data(), text.substr(at).starts_with(three) ? 3 : 1);
  for (at += closer.size(); at < text.size() && !text.substr(at).starts_with(closer);)
    at += quote == '"' && text[at] == '\\' ? 2U : 1U;
  // A multi-line string may have extra quotes just before its closing three.
  return closer.size() == 1 ? at + 1 : text.find_first_not_of(quote, at);
}

/// Where the first key with too many dots is, if any. A number or a time has at most one.
std::optional<std::size_t> find_deep_key(std::string_view text) {
  std::size_t dots = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char letter = text[at];
    if (letter == '.' && ++dots > kMostDots) return at;
    if (letter == '=' || letter == ',' || letter == '\n') dots = 0;
    if (letter == '"' || letter == '\'') {
      at = end_of_string(text, at);
    } else {
      at = letter == '#' ? text.find('\n', at) : at + 1;
    }
  }
  return {};
}

std::string to_text(const toml::source_region& place) {
  return fmt::format("{}:{}", place.path ? *place.path : "", place.begin.line);
}

[[noreturn]] void refuse_at(const toml::source_region& place, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", to_text(place), cause));
}

[[noreturn]] void refuse_type(const toml::node& value, std::string_view key,
                              std::string_view expected) {
  std::ostringstream type;
  type << value.type();
  refuse_at(value.source(),
            fmt::format("`{}` must be {}, but its type is {}", key, expected, type.str()));
}

std::uint64_t integer_in(const toml::node& value, std::string_view key, std::uint64_t min,
                         std::uint64_t max) {
  if (!value.is_integer()) refuse_type(value, key, "a whole number");
  const std::int64_t number = value.as_integer()->get();
  if (std::cmp_less(number, min) || std::cmp_greater(number, max)) {
    refuse_at(value.source(),
              fmt::format("`{}` must be from {} to {}, not {}", key, min, max, number));
  }
  return static_cast<std::uint64_t>(number);
}

}  // namespace

std::string toml_string(std::string_view text) {
  const toml::value<std::string> value{std::string(text)};
  std::ostringstream quoted;
  quoted << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

std::string toml_time(Picoseconds time) {
  if (time % kMicrosecond == 0) return fmt::format(R"("{}us")", time / kMicrosecond);
  if (time % kNanosecond == 0) return fmt::format(R"("{}ns")", time / kNanosecond);
  return fmt::format(R"("{}ps")", time);
}

struct TomlTable::Node {
  std::shared_ptr<const toml::table> table;  // shares ownership of the whole document

  [[nodiscard]] TomlTable child(const toml::node& value) const {
    return TomlTable(std::make_shared<Node>(Node{{table, value.as_table()}}));
  }
};

TomlTable TomlTable::parse(std::string_view text, const std::string& file_name) {
  if (const std::optional<std::size_t> at = find_deep_key(text)) {
    throw InputError(fmt::format("{}:{}: a key has more than {} dots", file_name,
                                 std::ranges::count(text.substr(0, *at), '\n') + 1, kMostDots));
  }
  try {
    return TomlTable(
        std::make_shared<Node>(Node{std::make_shared<toml::table>(toml::parse(text, file_name))}));
  } catch (const toml::parse_error& error) {
    refuse_at(error.source(), error.description());
  }
}

TomlTable TomlTable::read(const std::filesystem::path& file) {
  TomlTable table = parse(read_file(file, kLargestFile), file.string());
  // An empty file was probably saved wrongly, and would otherwise pass with all the defaults.
  if (table.node_->table->empty()) throw InputError(file.string() + ":1: the file has no settings");
  return table;
}

void TomlTable::allow_only(const std::vector<std::string_view>& keys) const {
  for (const auto& [key, value] : *node_->table) {
    if (std::ranges::find(keys, key.str()) == keys.end()) {
      refuse_at(key.source(), unknown_name("key", key.str(), keys));
    }
  }
}

void TomlTable::require(std::string_view key) const {
  if (!has(key)) refuse(key, fmt::format("this table needs `{}`", key));
}

bool TomlTable::has(std::string_view key) const { return node_->table->contains(key); }

bool TomlTable::is_text(std::string_view key) const { return (*node_->table)[key].is_string(); }

bool TomlTable::is_flag(std::string_view key) const { return (*node_->table)[key].is_boolean(); }

bool TomlTable::is_list(std::string_view key) const { return (*node_->table)[key].is_array(); }

bool TomlTable::is_table(std::string_view key) const { return (*node_->table)[key].is_table(); }

std::vector<std::string> TomlTable::keys() const {
  std::vector<std::string> names;
  for (const auto& [key, value] : *node_->table) names.emplace_back(key.str());
  return names;
}

std::optional<bool> TomlTable::flag(std::string_view key) const {
  const toml::node* value = node_->table->get(key);
  if (value == nullptr) return {};
  if (!value->is_boolean()) refuse_type(*value, key, "true or false");
  return value->as_boolean()->get();
}

std::optional<std::string> TomlTable::text(std::string_view key) const {
  const toml::node* value = node_->table->get(key);
  if (value == nullptr) return {};
  if (!value->is_string()) refuse_type(*value, key, "text in quotes");
  return value->as_string()->get();
}

std::optional<std::vector<std::string>> TomlTable::texts(std::string_view key) const {
  constexpr std::string_view kExpected = R"(a list such as ["a", "b"])";
  const toml::node* value = node_->table->get(key);
  if (value == nullptr) return {};
  if (!value->is_array()) refuse_type(*value, key, kExpected);
  std::vector<std::string> found;
  for (const toml::node& element : *value->as_array()) {
    if (!element.is_string()) refuse_type(element, key, kExpected);
    found.push_back(element.as_string()->get());
  }
  return found;
}

std::optional<std::size_t> TomlTable::choice(std::string_view key,
                                             const std::vector<std::string_view>& choices) const {
  const std::optional<std::string> chosen = text(key);
  if (!chosen) return {};
  return at(key, [&] { return choose(key, *chosen, choices); });
}

std::optional<std::uint64_t> TomlTable::integer(std::string_view key, std::uint64_t min,
                                                std::uint64_t max) const {
  const toml::node* value = node_->table->get(key);
  if (value == nullptr) return {};
  return integer_in(*value, key, min, max);
}

std::optional<double> TomlTable::number(std::string_view key, double min, double max) const {
  const toml::node* value = node_->table->get(key);
  if (value == nullptr) return {};
  if (!value->is_number()) refuse_type(*value, key, "a number");
  const double number = value->is_integer() ? static_cast<double>(value->as_integer()->get())
                                            : value->as_floating_point()->get();
  if (!(number >= min && number <= max)) {
    refuse(key, fmt::format("`{}` must be from {} to {}, not {}", key, min, max, number));
  }
  return number;
}

std::optional<Picoseconds> TomlTable::time(std::string_view key, Clock clock) const {
  const toml::node* value = node_->table->get(key);
  if (value == nullptr) return {};
  if (value->is_string()) return at(key, [&] { return parse_time(value->as_string()->get()); });
  if (!value->is_integer()) refuse_type(*value, key, R"(whole cycles or a time such as "20us")");
  return clock.time_of(integer_in(*value, key, 0, clock.cycles_in(kLongestTime)));
}

std::optional<Cycle> TomlTable::cycles(std::string_view key, Clock clock) const {
  const std::optional<Picoseconds> length = time(key, clock);
  if (!length) return {};
  return clock.cycles_in(*length);
}

std::optional<std::vector<std::uint32_t>> TomlTable::integers(std::string_view key,
                                                              std::uint32_t max) const {
  const std::optional<std::vector<std::uint64_t>> numbers = long_integers(key, max);
  if (!numbers) return {};
  return std::vector<std::uint32_t>(numbers->begin(), numbers->end());
}

std::optional<std::vector<std::uint64_t>> TomlTable::long_integers(std::string_view key,
                                                                   std::uint64_t max) const {
  const toml::node* value = node_->table->get(key);
  if (value == nullptr) return {};
  if (!value->is_array()) refuse_type(*value, key, "a list such as [1, 2]");
  const std::string element_name = fmt::format("{}[]", key);
  std::vector<std::uint64_t> numbers;
  for (const toml::node& element : *value->as_array())
    numbers.push_back(integer_in(element, element_name, 0, max));
  return numbers;
}

std::optional<TomlTable> TomlTable::table(std::string_view key) const {
  const toml::node* value = node_->table->get(key);
  if (value == nullptr) return {};
  if (!value->is_table()) refuse_type(*value, key, fmt::format("one table, written [{}]", key));
  return node_->child(*value);
}

std::vector<TomlTable> TomlTable::tables(std::string_view key, std::size_t most) const {
  const toml::node* value = node_->table->get(key);
  if (value == nullptr) return {};
  const std::string expected = fmt::format("a list of tables, each written [[{}]]", key);
  if (!value->is_array()) refuse_type(*value, key, expected);
  std::vector<TomlTable> found;
  for (const toml::node& element : *value->as_array()) {
    if (!element.is_table()) refuse_type(element, key, expected);
    if (found.size() == most) {
      refuse_at(element.source(), fmt::format("more than {} [[{}]] tables", most, key));
    }
    found.push_back(node_->child(element));
  }
  return found;
}

std::string TomlTable::place_of(std::string_view key) const {
  const toml::node* value = node_->table->get(key);
  return to_text(value != nullptr ? value->source() : node_->table->source());
}

void TomlTable::refuse(std::string_view key, std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", place_of(key), cause));
}

}  // namespace ubft
