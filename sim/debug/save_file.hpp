#pragma once

#include <optional>
#include <string>

#include "models/base/time.hpp"
#include "sim/kernel/design.hpp"

namespace ubft {

/// Internal. What a GTKWave save file shows.
struct WaveView {
  int replicas = 1;
  /// The replica whose groups are open and come first. If unset, each replica shows only its
  /// streams.
  std::optional<int> replica;
  std::string port;  // goes to the top
  std::optional<Picoseconds> cursor;
  Clock clock;
  std::vector<WaveGroup> pin_groups;
};

/// Internal. A group for each stream that the `ports` module in the waves does not show completely:
/// a stream without a role, or with sidebands.
std::vector<WaveGroup> pin_groups_of(const CorePins& pins);

/// Internal. The text of a .gtkw file, with a group per port.
std::string to_save_file(const WaveView& view, const CoreDesign& design);

}  // namespace ubft
