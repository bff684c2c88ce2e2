#include "models/io/json_writer.hpp"

#include <charconv>
#include <cstdlib>
#include <limits>

#include "models/base/append.hpp"
#include "models/io/markup.hpp"

namespace ubft {
namespace {

bool needs_no_escapes(std::string_view text) {
  for (const char letter : text) {
    if (letter < ' ' || letter > '~' || letter == '"' || letter == '\\') return false;
  }
  return true;
}

}  // namespace

JsonWriter& JsonWriter::add(std::string_view key, const auto&... value) {
  append(text_, std::string_view(",\"").substr(text_.back() == '{' ? 1 : 0), key, "\":", value...);
  return *this;
}

JsonWriter& JsonWriter::begin(std::string_view before) {
  text_.clear();
  append(text_, before, "{");
  return *this;
}

void JsonWriter::write_to(OutputFile& file, std::string_view after) {
  append(text_, "}", after);
  file.write(text_);
}

JsonWriter& JsonWriter::number(std::string_view key, std::uint64_t value) {
  return add(key, value);
}

JsonWriter& JsonWriter::signed_number(std::string_view key, int value) {
  return add(key, value < 0 ? "-" : "", static_cast<std::uint64_t>(std::llabs(value)));
}

JsonWriter& JsonWriter::real(std::string_view key, double value) {
  std::array<char, std::numeric_limits<double>::max_exponent10 + 10> digits;
  char* end = std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed, 6).ptr;
  return add(key, std::string_view(digits.data(), static_cast<std::size_t>(end - digits.data())));
}

JsonWriter& JsonWriter::flag(std::string_view key, bool value) {
  return add(key, std::string_view(value ? "true" : "false"));
}

JsonWriter& JsonWriter::text(std::string_view key, std::string_view value) {
  return needs_no_escapes(value) ? add(key, "\"", value, "\"") : add(key, json_string(value));
}

JsonWriter& JsonWriter::hex(std::string_view key, std::uint64_t value) {
  return add(key, "\"", Hex{value}, "\"");
}

JsonWriter& JsonWriter::word(std::string_view key, Bytes value) {
  return add(key, "\"", value, "\"");
}

JsonWriter& JsonWriter::open(std::string_view key) { return add(key, "{"); }

JsonWriter& JsonWriter::close() {
  append(text_, "}");
  return *this;
}

}  // namespace ubft
