// Internal. The keys of a table are listed once, as a function with a row for each:
//
//   keys("in_flight", load.in_flight, as_integer(1, kMostInFlight));
//
// The same function is run to learn the table's keys, to read and check them, and to write them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "models/base/format.hpp"
#include "models/io/toml_table.hpp"

namespace ubft {

/// How one kind of value is read from and written to a file. `write` may return "" to omit the key.
template <typename Value>
struct KeyFormat {
  std::function<std::optional<Value>(const TomlTable&, std::string_view key)> read;
  std::function<std::string(const Value&)> write;
};

class Keys {
 public:
  using Rows = std::function<void(Keys&)>;
  template <typename Item>
  using RowsOf = std::function<void(Keys&, Item&)>;

  enum Rule {
    kOptional,
    kRequired,
    kQuietIfZero,  // it is optional, and not written if it is zero, false or empty
  };

  static constexpr std::size_t kMostTables = 256;

  static void read(const TomlTable& table, const Rows& rows);
  /// `path` is the table's dotted name.
  static std::string write(const Rows& rows, const std::string& path = "");
  /// As `{ key = value, ... }`. The rows must have no tables.
  static std::string write_inline(const Rows& rows);

  template <typename Member, typename Value>
  void operator()(std::string_view name, Member& member, const KeyFormat<Value>& format,
                  Rule rule = kOptional) {
    if (const TomlTable* table = visit(name, rule)) assign(member, format.read(*table, name));
    if (is_writing() && (rule != kQuietIfZero || member != Member()))
      add(name, text_of(member, format));
  }

  /// [name]
  void table(std::string_view name, const Rows& rows);

  /// [[name]]
  template <typename Item>
  void tables(std::string_view name, std::vector<Item>& items,
              const std::type_identity_t<RowsOf<Item>>& rows, std::size_t most = kMostTables) {
    each_table(name, most, [&](const TomlTable& table) {
      read(table, [&, &item = items.emplace_back()](Keys& keys) { rows(keys, item); });
    });
    for (std::size_t i = 0; is_writing() && i < items.size(); ++i)
      add_table(name, [&](Keys& keys) { rows(keys, items[i]); });
  }

  /// The two halves of tables(), for items of several types.
  void each_table(std::string_view name, std::size_t most,
                  const std::function<void(const TomlTable&)>& reader);
  void add_table(std::string_view name, const Rows& rows);

  /// For tables with a reader and a writer of their own.
  void by_hand(std::initializer_list<std::string_view> names,
               const std::function<void(const TomlTable&)>& reader,
               const std::function<std::string()>& writer);

  /// A rule that involves several keys. It is checked only when reading.
  void check(const std::function<void(const TomlTable&)>& rule) const;
  void refuse_if(bool is_wrong, std::string_view name, std::string_view cause) const;

  [[nodiscard]] bool is_writing() const { return pass_ == Pass::kWrite; }

 private:
  enum class Pass { kList, kRead, kWrite };

  Keys(Pass pass, const TomlTable* table, std::string path = "")
      : pass_(pass), table_(table), path_(std::move(path)) {}

  /// Returns the table if the key is to be read now.
  const TomlTable* visit(std::string_view name, Rule rule = kOptional);
  void add(std::string_view name, const std::string& value);
  [[nodiscard]] std::string path_of(std::string_view name) const;

  template <typename Member, typename Value>
  static std::string text_of(const Member& member, const KeyFormat<Value>& format) {
    if constexpr (requires { member.has_value(); }) {
      return member ? text_of(*member, format) : "";
    } else {
      return format.write(static_cast<Value>(member));
    }
  }

  Pass pass_;
  const TomlTable* table_;
  std::string path_;
  std::vector<std::string_view> names_;
  std::string values_;
  std::string tables_;  // kept apart, since TOML needs tables after plain values
};

}  // namespace ubft
