#include <array>

#include "models/base/format.hpp"
#include "models/io/files.hpp"
#include "models/io/toml_table.hpp"
#include "models/roce/profile.hpp"

namespace ubft {

std::string_view Profile::bundled_name() const {
  return name.empty() || extension_of(name) == ".toml" ? kDefault : name;
}

std::string Profile::to_toml() const {
  constexpr std::array<std::string_view, 3> kStatusNames{"completions", "start", "none"};
  std::string text = fmt::format("profile = {}\n\n[roce]\n", toml_string(bundled_name()));
  const auto add = [&](std::string_view key, const auto& value) {
    text += fmt::format("{} = {}\n", key, value);
  };
  add("clock_mhz", static_cast<double>(kMicrosecond) / static_cast<double>(clock.period));
  add("link_gbit_s", link_gbit_s);
  add("mtu", mtu);
  add("base_latency", toml_time(base_latency));
  add("request_interval", toml_time(request_interval));
  add("fetch_latency", toml_time(fetch_latency));
  add("landing_ns_per_byte", landing_ns_per_byte);
  add("inline_ns_per_byte", inline_ns_per_byte);
  add("switch_buffer", switch_buffer);
  add("timeout", toml_time(timeout));
  add("retries", retries);
  add("reconnect_delay", toml_time(reconnect_delay));
  add("first_psn", first_psn);
  add("request_queue", request_queue);
  add("data_queue", data_queue);
  add("send_queue", send_queue);
  add("max_reads", max_reads);
  add("status_queue", status_queue);
  add("status", toml_string(kStatusNames.at(static_cast<std::size_t>(status))));
  add("torn_probability", torn_probability);
  add("torn_delay", toml_time(torn_delay));
  add("max_request", max_request);
  add("max_stream_write", max_stream_write);
  add("max_memory_write", max_memory_write);
  add("length_multiple", length_multiple);
  add("zero_length", zero_length);
  add("why.max_request", toml_string(why.max_request));
  add("why.max_stream_write", toml_string(why.max_stream_write));
  add("why.max_memory_write", toml_string(why.max_memory_write));
  add("why.length_multiple", toml_string(why.length_multiple));
  add("why.zero_length", toml_string(why.zero_length));
  add("default_inline", std::min(default_inline, max_inline));
  add("max_inline", max_inline);
  add("memory_bytes", memory_bytes);
  add("memory_latency", memory_latency);
  add("memory_error_probability", memory_error_probability);
  add("pipeline.depth", pipeline.depth);
  add("pipeline.payload_beats", pipeline.payload_beats);
  add("pipeline.latency", toml_time(pipeline.latency));
  add("pipeline.data_latency", toml_time(pipeline.data_latency));
  add("pipeline.margin", toml_time(pipeline.margin));
  add("pipeline.ack_delay", toml_time(pipeline.ack_delay));
  add("pipeline.header_interval", toml_time(pipeline.header_interval));
  add("pipeline.receive_interval", toml_time(pipeline.receive_interval));
  add("pipeline.response_interval", toml_time(pipeline.response_interval));
  add("rules.awaits_acks", rules.awaits_acks);
  add("rules.write_shows_within", toml_time(rules.write_shows_within));
  add("rules.read_slots", rules.read_slots);
  add("rules.wedging_beats", rules.wedging_beats);
  return text;
}

}  // namespace ubft
