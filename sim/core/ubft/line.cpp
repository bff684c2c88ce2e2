#include "sim/core/ubft/line.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <vector>

namespace ubft::line {
namespace {

std::string describe_batch(Bytes line) {
  std::vector<std::uint64_t> values;
  std::vector<std::uint64_t> groups;
  for (unsigned i = 0; i < std::min<std::uint64_t>(kSize.get(line), kBatchSize); ++i) {
    values.push_back(value(i).get(line));
    groups.push_back(group(i).get(line));
  }
  return fmt::format("origin={} serial={} values=[{}] groups=[{}]", kOrigin.get(line),
                     kSerial.get(line), fmt::join(values, ","), fmt::join(groups, ","));
}

std::string describe_broadcast(Bytes line) {
  if (kTopic.get(line) != kPrepare) return fmt::format("topic={}", kTopic.get(line));
  return fmt::format("PREPARE view={} {}", kView.get(line), describe_batch(line));
}

}  // namespace

std::uint32_t checksum_of(Bytes line) {
  const Bytes message = line.subspan(kChecksum.bytes());
  return static_cast<std::uint32_t>(crc32_z(0, message.data(), message.size()));
}

std::string describe(Bytes line) {
  const auto named = [&](std::string_view kind, const std::string& body) {
    return fmt::format("{} {} {}{}", kind, kNumber.get(line), body,
                       kChecksum.get(line) == checksum_of(line) ? "" : " BAD_CHECKSUM");
  };
  switch (static_cast<Kind>(kKind.get(line))) {
    case Kind::kRequest:
      return named("REQUEST", describe_batch(line));
    case Kind::kRequestEcho:
      return named("REQUEST_ECHO", describe_batch(line));
    case Kind::kLock:
      return named("LOCK", describe_broadcast(line));
    case Kind::kLocked:
      return named("LOCKED", describe_broadcast(line));
    case Kind::kPromises:
      return named("PROMISES",
                   fmt::format("view={} will_certify={} will_commit={}", kPromisesView.get(line),
                               kWillCertify.get(line), kWillCommit.get(line)));
  }
  return {};
}

}  // namespace ubft::line
