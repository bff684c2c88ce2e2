#include "sim/scenario/key_formats.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace ubft {
namespace {

using Words = std::vector<std::uint32_t>;

std::string list_of(const Words& words) {
  std::string text;
  for (const std::uint32_t word : words) text += (text.empty() ? "" : ", ") + std::to_string(word);
  return '[' + text + ']';
}

int existing_replica(const TomlTable& table, std::string_view key, std::uint64_t replica,
                     int replicas) {
  if (std::cmp_less(replica, replicas)) return static_cast<int>(replica);
  table.refuse(key, fmt::format("replica {} does not exist: this cluster has replicas 0 to {}",
                                replica, replicas - 1));
}

}  // namespace

KeyFormat<bool> as_flag() {
  return {&TomlTable::flag, [](bool value) { return value ? "true" : "false"; }};
}

KeyFormat<std::uint64_t> as_integer(std::uint64_t min, std::uint64_t max) {
  return {[=](const TomlTable& table, auto key) { return table.integer(key, min, max); },
          [](std::uint64_t value) { return std::to_string(value); }};
}

KeyFormat<std::uint64_t> as_word() { return as_integer(0, UINT32_MAX); }

KeyFormat<Words> as_words() {
  return {[](const TomlTable& table, auto key) { return table.integers(key, UINT32_MAX); },
          list_of};
}

KeyFormat<double> as_number(double min, double max) {
  return {[=](const TomlTable& table, auto key) { return table.number(key, min, max); },
          [](double value) { return fmt::format("{}", value); }};
}

KeyFormat<std::string> as_text() { return {&TomlTable::text, toml_string}; }

KeyFormat<std::size_t> as_choice(std::span<const std::string_view> names) {
  return {[=](const TomlTable& table, auto key) {
            return table.choice(key, {names.begin(), names.end()});
          },
          [=](std::size_t position) { return toml_string(names[position]); }};
}

KeyFormat<Picoseconds> as_time(Clock clock) {
  return {[=](const TomlTable& table, auto key) { return table.time(key, clock); },
          [](Picoseconds time) { return time == kNever ? "" : toml_time(time); }};
}

KeyFormat<Cycle> as_cycles(Clock clock) {
  return {[=](const TomlTable& table, auto key) { return table.cycles(key, clock); },
          [=](Cycle cycles) {
            // A computed default can exceed the largest time that a file may hold. No run lasts
            // that long, so cap it.
            const Cycle most = clock.cycles_in(kLongestTime);
            return cycles == kNever ? "" : std::to_string(std::min(cycles, most));
          }};
}

KeyFormat<Cycle> as_length(Clock clock) {
  return {[=](const TomlTable& table, auto key) {
            const std::optional<Cycle> cycles = table.cycles(key, clock);
            if (cycles == 0) table.refuse(key, fmt::format("`{}` must be at least one cycle", key));
            return cycles;
          },
          as_cycles(clock).write};
}

KeyFormat<int> as_replica(int replicas) {
  return {[=](const TomlTable& table, auto key) -> std::optional<int> {
            if (!table.has(key)) return {};
            return existing_replica(table, key, *table.integer(key, 0, INT64_MAX), replicas);
          },
          [](int replica) { return std::to_string(replica); }};
}

KeyFormat<std::uint32_t> as_replicas(int replicas) {
  return {[=](const TomlTable& table, auto key) -> std::optional<std::uint32_t> {
            const std::optional<Words> listed = table.integers(key, UINT32_MAX);
            if (!listed) return {};
            std::uint32_t set = 0;
            for (const std::uint32_t replica : *listed)
              set |= 1U << existing_replica(table, key, replica, replicas);
            return set;
          },
          [](std::uint32_t set) {
            Words listed;
            for (std::uint32_t left = set; left != 0; left &= left - 1)
              listed.push_back(static_cast<std::uint32_t>(std::countr_zero(left)));
            return set == UINT32_MAX ? "" : list_of(listed);
          }};
}

}  // namespace ubft
