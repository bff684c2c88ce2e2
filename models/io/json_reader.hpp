// Internal. Slow to compile: include it from .cpp files only.
#pragma once

#include <simdjson.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ubft {

/// Reads one JSON object after another, and reuses its memory. It gives only an object's own
/// members, not those of inner objects. Of two members with the same key, the later counts.
class JsonReader {
 public:
  /// Returns false, and has no members, if `text` is not a JSON object.
  bool read(std::string_view text);

  [[nodiscard, gnu::always_inline]] bool contains(std::string_view key) const {
    return find(key) != nullptr;
  }

  /// Nothing if the member is missing or is not a T. A string_view is valid until the next read().
  template <typename T>
  [[nodiscard, gnu::always_inline]] std::optional<T> get(std::string_view key) const {
    const simdjson::dom::element* member = find(key);
    T value{};
    if (member == nullptr || member->get(value) != simdjson::SUCCESS) return {};
    return value;
  }

  /// Whether the member is there, and is neither an array nor an object.
  [[nodiscard, gnu::always_inline]] bool has_scalar(std::string_view key) const {
    const simdjson::dom::element* member = find(key);
    return member != nullptr && !member->is_array() && !member->is_object();
  }

  /// Appends a scalar member: text as it is, and any other as JSON spells it.
  void spell(std::string_view key, std::string& text) const;

 private:
  /// A line is asked for many more keys than it has, so its members make a hash table.
  struct Member {
    std::string_view key;
    simdjson::dom::element value;
    std::uint32_t earlier;  // in its bucket
  };
  static constexpr std::size_t kBuckets = 64;

  static std::size_t bucket_of(std::string_view key) {
    return key.empty() ? 0 : (static_cast<unsigned char>(key[0]) + 11 * key.size()) % kBuckets;
  }

  [[nodiscard, gnu::always_inline]] const simdjson::dom::element* find(std::string_view key) const {
    for (std::uint32_t it = latest_[bucket_of(key)]; it != 0; it = members_[it - 1].earlier) {
      if (members_[it - 1].key == key) return &members_[it - 1].value;
    }
    return nullptr;
  }

  simdjson::dom::parser parser_;
  std::vector<Member> members_;
  std::array<std::uint32_t, kBuckets> latest_{};  // members count from 1 here, and 0 is none
};

}  // namespace ubft
