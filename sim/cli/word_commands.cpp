#include <algorithm>
#include <array>
#include <cstdio>
#include <iostream>
#include <memory>
#include <set>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/base/text.hpp"
#include "models/words.hpp"
#include "sim/cli/commands.hpp"

namespace ubft::cli {
namespace {

constexpr std::size_t kLongestLine = 4096;

std::string decoded(const Layout& layout, std::string_view hex) {
  if (has_unknown_digits(hex)) return "unknown";
  std::vector<std::uint8_t> word(layout.bytes);
  from_hex(hex, word);
  return layout.describe(word);
}

/// A blank line gives a blank line, since a viewer's filter waits for one answer to each.
std::string decoded_line(const Layout& layout, std::string_view line) {
  line = trimmed(without_byte_order_mark(line));
  return line.empty() ? "" : decoded(layout, line);
}

void decode_standard_input(const Layout& layout) {
  std::array<char, kLongestLine + 1> line{};
  std::size_t number = 1;
  try {
    for (; std::cin.getline(line.data(), line.size()); ++number) {
      const auto length = static_cast<std::size_t>(std::cin.gcount()) - (std::cin.eof() ? 0 : 1);
      fmt::print("{}\n", decoded_line(layout, {line.data(), length}));
      std::fflush(stdout);
    }
    if (!std::cin.eof()) throw InputError(fmt::format("longer than {} characters", kLongestLine));
  } catch (const InputError& error) {
    throw InputError(fmt::format("standard input:{}: {}", number, error.what()));
  }
}

const Field& find_field(const Layout& layout, std::string_view name) {
  std::vector<std::string_view> names;
  for (const Field& field : layout.fields) {
    if (field.name == name) return field;
    names.push_back(field.name);
  }
  throw InputError(unknown_name("field", name, names));
}

ExitCode decode(const std::string& kind, const std::vector<std::string>& words) {
  const Layout& layout = find_layout(kind);
  for (const std::string& word : words) fmt::print("{}\n", decoded(layout, word));
  if (words.empty()) decode_standard_input(layout);
  return kPassed;
}

ExitCode encode(const std::string& kind, const std::vector<std::string>& assignments) {
  const Layout& layout = find_layout(kind);
  std::vector<std::uint8_t> word(layout.bytes);
  std::set<std::string_view> given;
  for (const std::string_view assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
      throw InputError(fmt::format("{} is not of the form name=value", quote(assignment)));
    }
    const Field& field = find_field(layout, trimmed(assignment.substr(0, equals)));
    if (!given.insert(field.name).second) {
      throw InputError(fmt::format("`{}` is given twice", field.name));
    }
    try {
      field.set(word, parse_unsigned(assignment.substr(equals + 1), low_bits(field.width)));
    } catch (const InputError& error) {
      throw InputError(fmt::format("`{}` has {} bits: {}", field.name, field.width, error.what()));
    }
  }
  fmt::print("{}\n", to_hex(word));
  return kPassed;
}

Command word_command(const char* name, const char* help, const char* operand,
                     const char* operand_help, decltype(&decode) action) {
  const auto it = std::make_shared<std::pair<std::string, std::vector<std::string>>>();
  return {name,
          help,
          {required({"KIND", &it->first, "", "meta, input, decision or status"}),
           {operand, &it->second, "", operand_help}},
          [it, action] { return action(it->first, it->second); }};
}

}  // namespace

Command decode_command() {
  return word_command("decode", "Print the fields of words", "HEX",
                      "Without any, reads a word per line from standard input", decode);
}

Command encode_command() {
  return word_command("encode", "Print a word from its fields", "FIELDS",
                      "Each as name=value; the rest are 0", encode);
}

}  // namespace ubft::cli
