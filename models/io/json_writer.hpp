#pragma once

#include <string>
#include <string_view>

#include "models/base/bits.hpp"
#include "models/io/files.hpp"

namespace ubft {

/// Internal. Writes one JSON object after another. A file may have millions, so none is built as a
/// tree first. Keys are our own, and are not escaped.
class JsonWriter {
 public:
  /// Starts an object, with `before` in front of it.
  JsonWriter& begin(std::string_view before = {});
  /// Closes the object, and writes it with `after` behind it.
  void write_to(OutputFile& file, std::string_view after = {});

  JsonWriter& number(std::string_view key, std::uint64_t value);
  JsonWriter& signed_number(std::string_view key, int value);
  /// With six decimal places.
  JsonWriter& real(std::string_view key, double value);
  JsonWriter& flag(std::string_view key, bool value);
  JsonWriter& text(std::string_view key, std::string_view value);
  /// These two write text that starts with "0x".
  JsonWriter& hex(std::string_view key, std::uint64_t value);
  JsonWriter& word(std::string_view key, Bytes value);

  /// The members that follow, up to close(), make an inner object.
  JsonWriter& open(std::string_view key);
  JsonWriter& close();

 private:
  JsonWriter& add(std::string_view key, const auto&... value);

  std::string text_;
};

}  // namespace ubft
