#include "models/roce/profile.hpp"

#include <algorithm>
#include <cmath>

#include "models/base/format.hpp"
#include "models/base/size.hpp"
#include "models/io/files.hpp"
#include "models/io/toml_table.hpp"

namespace ubft {

std::span<const BundledFile> bundled_profiles();  // generated from models/profiles

namespace {

constexpr std::uint64_t kDeepestQueue = 65'536;
constexpr std::uint64_t kLongestInline = 1 << 20;

TomlTable find_profile(std::string_view name, const std::filesystem::path& folder) {
  if (extension_of(name) == ".toml") return TomlTable::read(folder / name);
  for (const BundledFile& file : bundled_profiles()) {
    if (file.name == name) return TomlTable::parse(file.text, std::string(name));
  }
  throw InputError(unknown_name("profile", name, Profile::bundled_names()) +
                   " (a file's name must end in .toml)");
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
  assign(profile.inline_ns_per_byte, table.number("inline_ns_per_byte", 0, 1000));
  assign(profile.torn_probability, table.number("torn_probability", 0, 1));
  assign(profile.torn_delay, table.time("torn_delay", profile.clock));
}

void read_recovery(Profile& profile, const TomlTable& table) {
  assign(profile.timeout, table.time("timeout", profile.clock));
  if (profile.timeout == 0) table.refuse("timeout", "`timeout` must be more than 0");
  assign(profile.retries, table.integer("retries", 0, 1000));
  assign(profile.reconnect_delay, table.time("reconnect_delay", profile.clock));
  assign(profile.first_psn, table.integer("first_psn", 0, 0xff'ffff));
}

/// libfabric's inject rule for EFA. Shared memory has its own limit, from which no header is
/// subtracted.
std::uint32_t read_inject_size(const TomlTable& table) {
  constexpr std::uint64_t kSharedMemoryInject = 4096;
  table.allow_only({"max_message", "max_header", "shared_memory"});
  table.require("max_message");
  table.require("max_header");
  const std::uint64_t message = *table.integer("max_message", 0, kLongestInline);
  const std::uint64_t size = message - *table.integer("max_header", 0, message);
  const bool shared_memory = table.flag("shared_memory").value_or(false);
  return static_cast<std::uint32_t>(shared_memory ? std::min(size, kSharedMemoryInject) : size);
}

void read_inline(Profile& profile, const TomlTable& table) {
  if (const auto inject = table.table("inject")) {
    profile.default_inline = profile.max_inline = read_inject_size(*inject);
  }
  assign(profile.max_inline, table.integer("max_inline", 0, kLongestInline));
  assign(profile.default_inline, table.integer("default_inline", 0, profile.max_inline));
}

void read_queues(Profile& profile, const TomlTable& table) {
  assign(profile.switch_buffer, table.integer("switch_buffer", 0, 1 << 30));
  assign(profile.max_reads, table.integer("max_reads", 1, kDeepestQueue));
  assign(profile.request_queue, table.integer("request_queue", 1, kDeepestQueue));
  assign(profile.data_queue, table.integer("data_queue", 1, kDeepestQueue));
  assign(profile.send_queue, table.integer("send_queue", 1, kDeepestQueue));
  assign(profile.status_queue, table.integer("status_queue", 1, kDeepestQueue));
  assign(profile.status, table.choice("status", {"completions", "start", "none"}));
}

void read_limits(Profile& profile, const TomlTable& table) {
  assign(profile.max_request, table.integer("max_request", 0, Profile::kLongestRequest));
  assign(profile.max_stream_write, table.integer("max_stream_write", 0, Profile::kLongestRequest));
  assign(profile.max_memory_write, table.integer("max_memory_write", 0, Profile::kLongestRequest));
  assign(profile.length_multiple, table.integer("length_multiple", 1, 4096));
  assign(profile.zero_length, table.flag("zero_length"));
  if (const auto why = table.table("why")) {
    why->allow_only(
        {"max_request", "max_stream_write", "max_memory_write", "length_multiple", "zero_length"});
    assign(profile.why.max_request, why->text("max_request"));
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

void read_pipeline(Profile::Pipeline& pipeline, const TomlTable& table, Clock clock) {
  table.allow_only({"depth", "payload_beats", "latency", "data_latency", "margin", "ack_delay",
                    "header_interval", "receive_interval", "response_interval"});
  assign(pipeline.depth, table.integer("depth", 0, kDeepestQueue));
  assign(pipeline.payload_beats, table.integer("payload_beats", 0, Profile::kLongestRequest));
  assign(pipeline.latency, table.time("latency", clock));
  assign(pipeline.data_latency, table.time("data_latency", clock));
  assign(pipeline.margin, table.time("margin", clock));
  assign(pipeline.ack_delay, table.time("ack_delay", clock));
  assign(pipeline.header_interval, table.time("header_interval", clock));
  assign(pipeline.receive_interval, table.time("receive_interval", clock));
  assign(pipeline.response_interval, table.time("response_interval", clock));
}

void read_rules(Profile::Rules& rules, const TomlTable& table, Clock clock) {
  table.allow_only({"awaits_acks", "write_shows_within", "read_slots", "wedging_beats"});
  assign(rules.awaits_acks, table.flag("awaits_acks"));
  assign(rules.write_shows_within, table.time("write_shows_within", clock));
  assign(rules.read_slots, table.integer("read_slots", 0, kDeepestQueue));
  assign(rules.wedging_beats, table.integer("wedging_beats", 0, kDeepestQueue));
}

// clang-format off
/// Release 0.1 stored every profile as the default profile with all of these keys replaced.
constexpr auto kPlainKeys = std::to_array<std::string_view>({
    "clock_mhz", "link_gbit_s", "mtu", "base_latency", "request_interval", "fetch_latency",
    "landing_ns_per_byte", "inline_ns_per_byte", "torn_probability", "torn_delay",
    "timeout", "retries", "reconnect_delay", "first_psn",
    "switch_buffer", "request_queue", "data_queue", "send_queue", "max_reads", "status_queue",
    "status", "max_request", "max_stream_write", "max_memory_write", "length_multiple",
    "zero_length", "why", "default_inline", "max_inline",
    "memory_bytes", "memory_latency", "memory_error_probability"});
// clang-format on

}  // namespace

Profile Profile::load(std::string_view name, const std::filesystem::path& folder) {
  Profile profile{.name = std::string(name)};
  profile.override_with(find_profile(name, folder));
  return profile;
}

std::vector<std::string_view> Profile::bundled_names() {
  std::vector<std::string_view> names;
  for (const BundledFile& file : bundled_profiles()) names.push_back(file.name);
  return names;
}

void Profile::override_with(const TomlTable& table) {
  std::vector<std::string_view> keys(kPlainKeys.begin(), kPlainKeys.end());
  keys.insert(keys.end(), {"inject", "pipeline", "rules"});
  table.allow_only(keys);
  // A table with all of those keys describes a whole stack, so it must not inherit the pipeline or
  // the rules of the base profile.
  if (std::ranges::all_of(kPlainKeys, [&](std::string_view key) { return table.has(key); })) {
    pipeline = {};
    rules = {};
  }
  read_timing(*this, table);
  read_recovery(*this, table);
  read_inline(*this, table);
  read_queues(*this, table);
  read_limits(*this, table);
  read_memory(*this, table);
  // A slower or longer link must not make the stack give up on packets that are on their way.
  const bool changes_the_link =
      table.has("link_gbit_s") || table.has("base_latency") || table.has("switch_buffer");
  if (changes_the_link && !table.has("timeout")) timeout = std::max(timeout, longest_round_trip());
  if (const auto it = table.table("pipeline")) read_pipeline(pipeline, *it, clock);
  if (const auto it = table.table("rules")) read_rules(rules, *it, clock);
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
  if (request.op == Meta::kWrite && request.laddr != 0 && rules.wedging_beats != 0 &&
      beats_for(request.len) == rules.wedging_beats) {
    const std::size_t longest = rules.wedging_beats * Payload::kBytes;
    return refuse("roce.wedging_write",
                  fmt::format("takes no write from memory of {} to {} bytes",
                              longest - Payload::kBytes + 1, longest),
                  "the real stack would wait for a second packet's data, and send nothing more. "
                  "Make the write shorter or longer, or send its data on the stream");
  }
  if (request.len > max_request) {
    return refuse("roce.request_length",
                  fmt::format("takes requests of at most {}", size_in_words(max_request)),
                  why.max_request);
  }
  return {};
}

std::uint32_t Profile::inline_limit(std::optional<std::uint64_t> requested) const {
  const std::uint32_t most = std::min({max_inline, max_stream_write, max_request});
  if (requested > most) {
    throw InputError(
        fmt::format("an inline limit of {} bytes is above the maximum of {}, which is {}",
                    *requested, name, most));
  }
  return static_cast<std::uint32_t>(requested.value_or(std::min(default_inline, most)));
}

}  // namespace ubft
