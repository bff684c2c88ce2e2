#include "sim/ubft/line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zlib.h>

#include <algorithm>
#include <vector>

#include "models/base/error.hpp"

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

std::string describe_promises(Bytes line) {
  return fmt::format("view={} will_certify={} will_commit={}{}{}", kPromisesView.get(line),
                     kWillCertify.get(line), kWillCommit.get(line),
                     kSlow.get(line) != 0 ? " slow" : "", kProbe.get(line) != 0 ? " probe" : "");
}

std::string describe_record(Bytes line) {
  std::vector<int> signers;
  for (std::uint64_t set = kSigners.get(line); set != 0; set &= set - 1)
    signers.push_back(std::countr_zero(set));
  const std::string by = fmt::format("signers=[{}]", fmt::join(signers, ","));
  const std::string prefix = fmt::format("view={} length={} hash={:016x}", kRankView.get(line),
                                         kLength.get(line), kHash.get(line));
  switch (static_cast<Purpose>(kPurpose.get(line))) {
    case Purpose::kCertify:
      return fmt::format("CERTIFY {} {}", prefix, by);
    case Purpose::kModel:
      return fmt::format("{} of={} id={} model_view={} {} {}",
                         kModelView.get(line) > kRankView.get(line) ? "SEAL_VIEW" : "COMMIT",
                         kSubject.get(line), kId.get(line), kModelView.get(line), prefix, by);
    case Purpose::kRequest:
      return fmt::format("SIGNED_REQUEST origin={} serial={} batches={} {}", kSubject.get(line),
                         kLength.get(line), kId.get(line), by);
    case Purpose::kSuspect:
      return fmt::format("SUSPECT view={} {}", kRankView.get(line), by);
  }
  return {};
}

constexpr std::uint64_t kRecordsPerMessage = 8;

/// The mailbox starts with records that are never sent.
constexpr std::uint64_t place_of(Message message) {
  return static_cast<std::uint64_t>(message) - static_cast<std::uint64_t>(Message::kAsk) + 1;
}

}  // namespace

std::optional<Message> message_of(std::uint64_t address, Bytes first_line) {
  if (is_second_half(address)) return {};
  if (address < kRegions)
    return kPurpose.get(first_line) == 0 ? std::nullopt : std::optional(Message::kRegister);
  if (address % kRegionBytes / kBlockBytes != 1) {
    const std::uint64_t index = kKind.get(first_line) - 1;
    if (index > static_cast<std::uint64_t>(Message::kPromises)) return {};
    return static_cast<Message>(index);
  }
  const std::uint64_t place = address % kBlockBytes / kRecordBytes / kRecordsPerMessage;
  if (place == 0 || place > place_of(Message::kNewView)) return {};
  return static_cast<Message>(place - 1 + static_cast<std::uint64_t>(Message::kAsk));
}

std::uint64_t mailbox(int sender, Message message, int index) {
  return kRegions + static_cast<std::uint64_t>(sender) * kRegionBytes + kBlockBytes +
         (place_of(message) * kRecordsPerMessage + static_cast<std::uint64_t>(index)) *
             kRecordBytes;
}

std::vector<Field> fields_of(Message message) {
  switch (message) {
    case Message::kRequest:
    case Message::kRequestEcho:
      return {kNumber, kSerial, value(0), group(0), kOrigin, kSize};
    case Message::kLock:
    case Message::kLocked:
      return {kNumber, kSerial, value(0), group(0), kOrigin, kSize, kView};
    case Message::kPromises:
      return {kWillCertify, kWillCommit, kPromisesView, kMail,   kHeard,
              kSlow,        kShipped,    kOrdered,      kSegment};
    case Message::kBatches:  // bare batches, without a checksum and a number before them
      return {{"serial", 0, 32}, {"value", 32, 32}};
    default:
      return {kHash, kLength, kRankView, kId, kModelView, kSubject, kPurpose, kSigners};
  }
}

std::optional<Message> find_message(std::string_view name) {
  if (name.empty()) return {};
  return static_cast<Message>(
      choose("message", name, {kMessageNames.begin(), kMessageNames.end()}));
}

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
      return named("PROMISES", describe_promises(line));
    case Kind::kRecord:
      return describe_record(line);
  }
  return {};
}

std::string describe(Bytes line, std::uint64_t address) {
  // A line that a bug sends to the wrong place is still worth reading.
  const std::optional<Message> message = message_of(address, line);
  if (!message) return is_second_half(address) ? "" : describe(line);
  if (*message <= Message::kPromises) return describe(line);
  // The rest of a record is signatures, which could pass for anything.
  std::string text = address % kRecordBytes == 0 ? describe(line) : "";
  const std::string_view name = message == Message::kAsk ? "SIGNED" : name_of(*message);
  if (text.empty() || text.starts_with(name) || message == Message::kModel) return text;
  return fmt::format("{}: {}", name, text);
}

}  // namespace ubft::line
