// Internal. Slow to compile: include it from .cpp files only.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace ubft {

using Json = nlohmann::ordered_json;

/// File names need not be UTF-8, and must not stop a report.
inline std::string to_line(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace ubft
