#include "models/profile.hpp"

#include <fmt/core.h>

#include <cmath>

#include "models/base/files.hpp"
#include "models/base/toml_table.hpp"

namespace ubft {

std::span<const BundledFile> bundled_profiles();  // generated from models/profiles

namespace {

constexpr std::uint64_t kDeepestQueue = 65'536;

TomlTable find_profile(std::string_view name, const std::filesystem::path& folder) {
  if (name.ends_with(".toml")) return TomlTable::read(folder / name);
  std::vector<std::string_view> names;
  for (const BundledFile& file : bundled_profiles()) {
    if (file.name == name) return TomlTable::parse(file.text, std::string(name));
    names.push_back(file.name);
  }
  throw InputError(unknown_name("profile", name, names) + " (a file's name must end in .toml)");
}

void read_timing(Profile& profile, const TomlTable& table) {
  if (const auto mhz = table.number("clock_mhz", 1, 10'000)) {
    profile.clock.period = static_cast<Picoseconds>(std::llround(kMicrosecond / *mhz));
  }
  assign(profile.link_gbit_s, table.number("link_gbit_s", 0.1, 10'000));
  assign(profile.mtu, table.integer("mtu", 256, 4096));
  if (profile.mtu % 4 != 0) table.refuse("mtu", "`mtu` must be a multiple of 4");
  assign(profile.base_latency, table.time("base_latency", profile.clock));
  assign(profile.request_interval, table.time("request_interval", profile.clock));
  assign(profile.fetch_latency, table.time("fetch_latency", profile.clock));
  assign(profile.landing_ns_per_byte, table.number("landing_ns_per_byte", 0, 1000));
  assign(profile.torn_probability, table.number("torn_probability", 0, 1));
  assign(profile.torn_delay, table.time("torn_delay", profile.clock));
}

void read_queues(Profile& profile, const TomlTable& table) {
  assign(profile.request_queue, table.integer("request_queue", 1, kDeepestQueue));
  assign(profile.data_queue, table.integer("data_queue", 1, kDeepestQueue));
  assign(profile.send_queue, table.integer("send_queue", 1, kDeepestQueue));
  assign(profile.status_queue, table.integer("status_queue", 1, kDeepestQueue));
  assign(profile.status, table.choice("status", {"completions", "start", "none"}));
}

void read_limits(Profile& profile, const TomlTable& table) {
  assign(profile.max_stream_write, table.integer("max_stream_write", 0, Profile::kLongestRequest));
  assign(profile.max_memory_write, table.integer("max_memory_write", 0, Profile::kLongestRequest));
  assign(profile.length_multiple, table.integer("length_multiple", 1, 4096));
  assign(profile.zero_length, table.flag("zero_length"));
  if (const auto why = table.table("why")) {
    why->allow_only({"max_stream_write", "max_memory_write", "length_multiple", "zero_length"});
    assign(profile.why.max_stream_write, why->text("max_stream_write"));
    assign(profile.why.max_memory_write, why->text("max_memory_write"));
    assign(profile.why.length_multiple, why->text("length_multiple"));
    assign(profile.why.zero_length, why->text("zero_length"));
  }
}

void read_memory(Profile& profile, const TomlTable& table) {
  assign(profile.memory_bytes, table.integer("memory_bytes", 4096, Memory::kAddressSpace));
  assign(profile.memory_latency, table.cycles("memory_latency", profile.clock));
  if (profile.memory_latency == 0) {
    table.refuse("memory_latency", "`memory_latency` must be at least one cycle");
  }
  assign(profile.memory_error_probability, table.number("memory_error_probability", 0, 1));
}

}  // namespace

Profile Profile::load(std::string_view name, const std::filesystem::path& folder) {
  Profile profile{.name = std::string(name)};
  profile.override_with(find_profile(name, folder));
  return profile;
}

void Profile::override_with(const TomlTable& table) {
  // clang-format off
  table.allow_only({
      "clock_mhz", "link_gbit_s", "mtu", "base_latency", "request_interval", "fetch_latency",
      "landing_ns_per_byte", "torn_probability", "torn_delay",
      "request_queue", "data_queue", "send_queue", "status_queue", "status",
      "max_stream_write", "max_memory_write", "length_multiple", "zero_length", "why",
      "memory_bytes", "memory_latency", "memory_error_probability"});
  // clang-format on
  read_timing(*this, table);
  read_queues(*this, table);
  read_limits(*this, table);
  read_memory(*this, table);
}

std::optional<Refusal> Profile::refusal_of(const Meta& request) const {
  const auto refuse = [&](Check check, const std::string& limit, const std::string& reason) {
    return Refusal{check, fmt::format("len is {}, but {} {}{}{}", request.len, name, limit,
                                      reason.empty() ? "" : ": ", reason)};
  };
  if (request.len == 0 && !zero_length) {
    return refuse("roce.zero_length", "takes no empty request", why.zero_length);
  }
  if (request.len % length_multiple != 0) {
    return refuse("roce.length_multiple", fmt::format("takes multiples of {}", length_multiple),
                  why.length_multiple);
  }
  if (request.is_stream_write() && request.len > max_stream_write) {
    return refuse("roce.stream_write_length",
                  fmt::format("takes stream writes of at most {} bytes", max_stream_write),
                  why.max_stream_write);
  }
  if (request.op == Meta::kWrite && request.laddr != 0 && request.len > max_memory_write) {
    return refuse("roce.memory_write_length",
                  fmt::format("writes at most {} bytes from memory", max_memory_write),
                  why.max_memory_write);
  }
  return {};
}

}  // namespace ubft
