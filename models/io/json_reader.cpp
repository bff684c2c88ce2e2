#include "models/io/json_reader.hpp"

#include <nlohmann/json.hpp>

#include "models/base/append.hpp"

namespace ubft {
namespace {

/// simdjson refuses some valid JSON: whole numbers beyond 64 bits, and deep nesting. This rewrites
/// an object without either. It gives empty text for anything else.
std::string within_limits(std::string_view text) {
  nlohmann::json object = nlohmann::json::parse(text, nullptr, false);
  if (!object.is_object()) return {};
  for (nlohmann::json& member : object) {
    if (member.is_structured()) member.clear();
  }
  return object.dump();
}

}  // namespace

bool JsonReader::read(std::string_view text) {
  members_.clear();
  latest_ = {};
  simdjson::dom::object object;
  const auto parses = [&](std::string_view json) {
    return !json.empty() &&
           parser_.parse(json.data(), json.size()).get(object) == simdjson::SUCCESS;
  };
  if (!parses(text) && !parses(within_limits(text))) return false;
  for (const auto& [key, value] : object) {
    std::uint32_t& latest = latest_[bucket_of(key)];
    members_.push_back({key, value, latest});
    latest = static_cast<std::uint32_t>(members_.size());
  }
  return true;
}

void JsonReader::spell(std::string_view key, std::string& text) const {
  const simdjson::dom::element* member = find(key);
  if (member->is_string()) {
    append(text, member->get_string().value_unsafe());
  } else if (member->is_uint64()) {
    append(text, member->get_uint64().value_unsafe());
  } else if (member->is_bool()) {
    append(text, member->get_bool().value_unsafe() ? "true" : "false");
  } else if (member->is_int64()) {
    text += std::to_string(member->get_int64().value_unsafe());
  } else {
    text += member->is_null() ? "null" : nlohmann::json(member->get_double().value_unsafe()).dump();
  }
}

}  // namespace ubft
