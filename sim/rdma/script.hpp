// Internal. Scripts of RDMA requests, which run on the model with no core: see docs/roce.md.
#pragma once

#include <string>
#include <vector>

#include "models/base/context.hpp"
#include "models/roce/profile.hpp"

namespace ubft {

struct Script {
  static constexpr std::size_t kLargestFile = 16 << 20;
  static constexpr std::size_t kMostRequests = 100'000;   // in a file
  static constexpr std::uint64_t kMostBytes = 256 << 20;  // in a script
  static constexpr std::uint64_t kMostBytesInFile = 4ULL << 30;
  static constexpr Cycle kLastCycle = 1'000'000'000;
  static constexpr int kMostNodes = 16;

  struct Request {
    std::size_t line = 0;
    Cycle cycle = 0;  // the first cycle in which the request is offered
    int from = 0;
    int to = 0;
    int channel = 0;
    std::uint8_t op = Meta::kRead;
    bool from_stream = false;
    std::uint32_t len = 0;
  };

  std::string name;
  std::vector<Request> requests;  // by cycle, and then by line
};

/// Throws InputError, with file, line and cause.
std::vector<Script> parse_scripts(std::string_view text, const std::string& file_name);

struct ScriptResult {
  std::string name;
  Cycle cycles = 0;  // until the last byte landed
  std::vector<Failure> failures;
};

/// Runs the script on a fresh network. A failure about one request starts with that request's line.
ScriptResult run_script(const Script& script, const Profile& profile);

std::string to_summary(const std::vector<ScriptResult>& results, const Profile& profile,
                       bool in_colour);
std::string to_json(const std::vector<ScriptResult>& results, const Profile& profile);

}  // namespace ubft
