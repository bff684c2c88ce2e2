// Internal. Slow to compile: include it from .cpp files only.
#pragma once

#include "models/base/context.hpp"
#include "models/io/json.hpp"

namespace ubft {

inline Json json_of(const std::vector<Failure>& failures) {
  Json entries = Json::array();
  for (const Failure& failure : failures) {
    Json& entry = entries.emplace_back(Json{{"check", failure.check}, {"cycle", failure.cycle}});
    if (failure.replica) entry["replica"] = *failure.replica;
    if (!failure.port.empty()) entry["port"] = failure.port;
    entry["message"] = failure.message;
    if (!failure.advice.empty()) entry["advice"] = failure.advice;
    for (const auto& [name, expected, actual] : failure.fields) {
      entry["fields"].push_back({{"name", name},
                                 {"expected", expected.empty() ? Json() : Json(expected)},
                                 {"actual", actual}});
    }
  }
  return entries;
}

}  // namespace ubft
