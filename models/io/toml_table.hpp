#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/base/error.hpp"
#include "models/base/time.hpp"

namespace ubft {

/// Internal. One table of a user's TOML file. A getter returns nothing for an absent key, and
/// throws an InputError with file, line and cause for a bad one.
class TomlTable {
 public:
  static constexpr std::size_t kLargestFile = 4 << 20;

  static TomlTable parse(std::string_view text, const std::string& file_name);
  static TomlTable read(const std::filesystem::path& file);

  void allow_only(const std::vector<std::string_view>& keys) const;
  void require(std::string_view key) const;
  [[nodiscard]] bool has(std::string_view key) const;
  [[nodiscard]] bool is_text(std::string_view key) const;
  [[nodiscard]] bool is_flag(std::string_view key) const;
  [[nodiscard]] bool is_list(std::string_view key) const;
  [[nodiscard]] bool is_table(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> keys() const;

  [[nodiscard]] std::optional<bool> flag(std::string_view key) const;
  [[nodiscard]] std::optional<std::string> text(std::string_view key) const;
  [[nodiscard]] std::optional<std::vector<std::string>> texts(std::string_view key) const;
  /// The position of the key's text among `choices`.
  [[nodiscard]] std::optional<std::size_t> choice(
      std::string_view key, const std::vector<std::string_view>& choices) const;
  [[nodiscard]] std::optional<std::uint64_t> integer(std::string_view key, std::uint64_t min,
                                                     std::uint64_t max) const;
  [[nodiscard]] std::optional<double> number(std::string_view key, double min, double max) const;
  /// A number of cycles, or a string with a unit.
  [[nodiscard]] std::optional<Picoseconds> time(std::string_view key, Clock clock) const;
  [[nodiscard]] std::optional<Cycle> cycles(std::string_view key, Clock clock) const;
  [[nodiscard]] std::optional<std::vector<std::uint32_t>> integers(std::string_view key,
                                                                   std::uint32_t max) const;
  [[nodiscard]] std::optional<std::vector<std::uint64_t>> long_integers(std::string_view key,
                                                                        std::uint64_t max) const;
  [[nodiscard]] std::optional<TomlTable> table(std::string_view key) const;
  [[nodiscard]] std::vector<TomlTable> tables(std::string_view key, std::size_t most) const;

  /// "file:line" of the key, or of the table if the key is absent.
  [[nodiscard]] std::string place_of(std::string_view key) const;
  /// Throws InputError with the key's file and line, and `cause`.
  [[noreturn]] void refuse(std::string_view key, std::string_view cause) const;

  /// Runs `interpret`. If that throws InputError, adds the key's file and line to the message.
  template <typename Function>
  auto at(std::string_view key, Function interpret) const {
    try {
      return interpret();
    } catch (const InputError& error) {
      refuse(key, error.what());
    }
  }

 private:
  struct Node;  // keeps the slow toml++ header out of every other file

  explicit TomlTable(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  std::shared_ptr<const Node> node_;
};

/// Any text, as a TOML string.
std::string toml_string(std::string_view text);

/// A time as a TOML string, in the largest unit that keeps it whole.
std::string toml_time(Picoseconds time);

/// Overwrites `target` if the file gave a value.
template <typename Target, typename Value>
void assign(Target& target, std::optional<Value> value) {
  if (value) target = static_cast<Target>(std::move(*value));
}

template <typename Target, typename Value>
void assign(std::optional<Target>& target, std::optional<Value> value) {
  if (value) target = static_cast<Target>(std::move(*value));
}

}  // namespace ubft
