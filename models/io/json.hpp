// Internal. Slow to compile: include it from .cpp files only.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace ubft {

using Json = nlohmann::ordered_json;

/// Replaces invalid UTF-8 instead of throwing, so that an odd file name cannot stop a report.
inline std::string to_line(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace ubft
