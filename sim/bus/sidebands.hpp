#pragma once

#include <array>
#include <vector>

#include "models/base/context.hpp"
#include "sim/bus/pins.hpp"

namespace ubft {

/// What a beat carries on TSTRB, TID, TDEST and TUSER, each with its lowest byte first. A source
/// pads short values with zeros, except that an empty `strb` copies TKEEP.
struct Sidebands {
  std::vector<std::uint8_t> strb, id, dest, user;

  bool operator==(const Sidebands&) const = default;
};

/// Internal. Describes one of the four sideband signals.
struct Sideband {
  const char* name;
  Signal StreamPins::*pin;
  std::vector<std::uint8_t> Sidebands::*value;
  Check stable;
};

inline constexpr std::array<Sideband, 4> kSidebands{
    {{"tstrb", &StreamPins::strb, &Sidebands::strb, "axis.tstrb_stable"},
     {"tid", &StreamPins::id, &Sidebands::id, "axis.tid_stable"},
     {"tdest", &StreamPins::dest, &Sidebands::dest, "axis.tdest_stable"},
     {"tuser", &StreamPins::user, &Sidebands::user, "axis.tuser_stable"}}};

namespace internal {

bool has_sidebands(const StreamPins& pins);

/// Reads the sideband pins into `held`, and checks their rules.
void sample_sidebands(const StreamPins& pins, bool was_stalled, Sidebands& held,
                      const Scope& scope);

/// Throws std::invalid_argument for a value that its pin cannot carry.
void require_fit(const StreamPins& pins, const Sidebands& values);

void drive_sidebands(const StreamPins& pins, const Sidebands& values, Bytes keep);
void scribble_sidebands(const StreamPins& pins, Random& garbage);

}  // namespace internal
}  // namespace ubft
