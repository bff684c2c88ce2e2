#pragma once

#include <vector>

#include "models/base/bits.hpp"

namespace ubft {

/// What moves in one handshake of a stream. A Word has `kWidth`, `pack()` and `unpack()`; Bits<N>
/// is the plainest.
template <typename Word>
struct Beat {
  using Data = Bits<Word::kWidth>;
  using Keep = Bits<Data::kBytes>;

  Data data;
  Keep keep = Keep::ones();
  bool last = true;

  [[nodiscard]] Word word() const { return Word::unpack(data.bytes); }

  /// The data with its unkept bytes zeroed, since they mean nothing.
  [[nodiscard]] Data kept_data() const {
    Data kept = data;
    if (keep != Keep::ones()) zero_unkept(kept.bytes, keep.bytes);
    return kept;
  }

  bool operator==(const Beat&) const = default;
};

/// Internal. The Word of a stream whose width is taken from its pins at run time.
struct AnyWord {};

template <>
struct Beat<AnyWord> {
  struct Data {
    std::vector<std::uint8_t> bytes;

    bool operator==(const Data&) const = default;
  };
  using Keep = Data;

  Data data;
  Keep keep;
  bool last = true;

  /// A beat of zeros with every keep bit set.
  static Beat of_size(std::size_t bytes) {
    Beat beat{{std::vector<std::uint8_t>(bytes)}, {std::vector<std::uint8_t>((bytes + 7) / 8)}};
    for (std::size_t i = 0; i < bytes; ++i) set_bit(beat.keep.bytes, i, true);
    return beat;
  }
};

}  // namespace ubft
