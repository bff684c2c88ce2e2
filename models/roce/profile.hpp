#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/base/checks.hpp"
#include "models/base/time.hpp"
#include "models/host/memory.hpp"
#include "models/words.hpp"

namespace ubft {

class TomlTable;

enum class StatusBeats { kCompletions, kStart, kNone };

/// Why a stack cannot take a request.
struct Refusal {
  Check check;
  std::string message;
};

/// How one RoCE stack and its memory behave. docs/roce.md explains each value.
struct Profile {
  static constexpr std::string_view kDefault = "vitis-roce";
  static constexpr std::uint32_t kLongestRequest = 1U << 31;  // InfiniBand's largest message

  std::string name;
  Clock clock;

  double link_gbit_s = 100;
  std::uint32_t mtu = 4096;
  Picoseconds base_latency = kMicrosecond;
  Picoseconds request_interval = 0;
  Picoseconds fetch_latency = 0;
  double landing_ns_per_byte = 0;
  double inline_ns_per_byte = 0;
  std::size_t switch_buffer = 32'768;

  Picoseconds timeout = 16'384 * kNanosecond;
  unsigned retries = 7;
  Picoseconds reconnect_delay = 0;
  std::uint32_t first_psn = 0;

  std::size_t request_queue = 16;
  std::size_t data_queue = 32;
  std::size_t send_queue = 512;
  std::size_t max_reads = 128;
  std::size_t status_queue = 64;
  StatusBeats status = StatusBeats::kCompletions;

  double torn_probability = 0;
  Picoseconds torn_delay = 200 * kNanosecond;

  std::uint32_t max_request = kLongestRequest;
  std::uint32_t max_stream_write = kLongestRequest;
  std::uint32_t max_memory_write = kLongestRequest;
  std::uint32_t length_multiple = 1;
  bool zero_length = true;

  /// What the real stack does past each limit.
  struct {
    std::string max_request, max_stream_write, max_memory_write, length_multiple, zero_length;
  } why;

  std::uint32_t default_inline = 0;
  std::uint32_t max_inline = 1024;

  std::uint64_t memory_bytes = Memory::kAddressSpace;
  Cycle memory_latency = 32;
  double memory_error_probability = 0;

  /// The transmit pipeline that all of a stack's packets share. With a depth of 0 there is no
  /// pipeline, and the queue pairs take turns on the link.
  struct Pipeline {
    std::size_t depth = 0;
    std::size_t payload_beats = 0;
    Picoseconds latency = 0;
    Picoseconds data_latency = 0;
    Picoseconds margin = 0;
    Picoseconds ack_delay = 0;
    Picoseconds header_interval = 0;
    Picoseconds receive_interval = 0;
    Picoseconds response_interval = 0;
  } pipeline;

  /// Other ways in which a stack departs from the standard.
  struct Rules {
    bool awaits_acks = true;
    Picoseconds write_shows_within = 0;
    std::size_t read_slots = 0;  // 0 if a lost read does not hold on to a slot
    /// A write from memory with exactly this many beats hangs the stack. 0 means that none does.
    std::size_t wedging_beats = 0;
  } rules;

  /// Loads a bundled profile by name, or a .toml file relative to `folder`. Throws InputError.
  static Profile load(std::string_view name = kDefault, const std::filesystem::path& folder = {});

  static std::vector<std::string_view> bundled_names();

  /// Internal. Replaces the values that the table gives.
  void override_with(const TomlTable& table);

  /// Internal. This profile's name if it is bundled, or else the name of the default profile.
  [[nodiscard]] std::string_view bundled_name() const;

  /// Internal. The `profile` key and `[roce]` table for a scenario. Every value is written out, so
  /// that the scenario needs no profile file.
  [[nodiscard]] std::string to_toml() const;

  /// Internal.
  [[nodiscard]] Picoseconds time_on_wire(std::size_t bytes) const {
    return time_for(bytes, 8 / link_gbit_s);
  }
  /// Internal. The round-trip time when the switch's buffers are full in both directions.
  [[nodiscard]] Picoseconds longest_round_trip() const {
    return 2 * (base_latency + time_on_wire(switch_buffer + mtu));
  }

  [[nodiscard]] std::optional<Refusal> refusal_of(const Meta& request) const;

  /// The longest write that a benchmark sends inline. Throws InputError above the maximum.
  [[nodiscard]] std::uint32_t inline_limit(std::optional<std::uint64_t> requested) const;
};

}  // namespace ubft
