#include "sim/ubft/slow_path_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ubft {
namespace {

using line::Message;

std::optional<Message> record_of(const TrackedRequest& request) {
  if (!request.meta.is_stream_write() || request.to < 0) return {};
  const std::optional<Message> message =
      line::message_of(request.meta.raddr, request.first_beat.bytes);
  return message > Message::kPromises ? message : std::nullopt;
}

/// Log segments are the only writes that our core sends from memory.
bool is_segment(const Meta& request) {
  return request.op == Meta::kWrite && !request.is_stream_write();
}

bool is_seal(Bytes claim) { return line::kModelView.get(claim) > line::kRankView.get(claim); }

template <typename Value>
void raise(Value& highest, const Value& value) {
  highest = std::max(highest, value);
}

}  // namespace

void SlowPathWatch::on_sent(const TrackedRequest& request) {
  const std::optional<Message> message = record_of(request);
  const Bytes claim = request.first_beat.bytes;
  const Rank rank{line::kRankView.get(claim), line::kLength.get(claim)};
  Replica& sender = replicas_[static_cast<std::size_t>(request.from)];
  if (message == Message::kAsk) {
    raise(sender.asked, rank);
    raise(sender.opened_view, rank.first);
  }
  if (message == Message::kAsk || message == Message::kCertify) raise(sender.certified, rank);
  if (message == Message::kCertificate) raise(sender.installed, rank);
  if (message == Message::kSuspect || message == Message::kDeposal)
    raise(sender.next_view, rank.first + 1);
  if (message == Message::kModel) {
    raise(sender.committed, rank);
    raise(sender.sealed_view, line::kModelView.get(claim));
  }
}

template <typename Test>
Diagnostician::Finding SlowPathWatch::find_missing(std::uint32_t faulty, const std::string& step,
                                                   std::string_view message,
                                                   std::string_view modules, Test has_sent) const {
  std::vector<int> missing;
  std::size_t sent = 0;
  int id = 0;
  for (const Replica& replica : replicas_) {
    if (!has_bit(faulty, id)) has_sent(replica) ? static_cast<void>(++sent) : missing.push_back(id);
    ++id;
  }
  const std::size_t quorum = replicas_.size() / 2 + 1;
  if (sent >= quorum) return {};
  Diagnostician::Finding finding{
      {fmt::format("{} It needs {} from {} replicas, and correct ones have sent {}.", step, message,
                   quorum, sent)},
      std::string(modules)};
  for (const int replica : missing)
    finding.lines.push_back(fmt::format("Replica {} has not sent it.", replica));
  if (!missing.empty()) finding.replica = missing.front();
  return finding;
}

Diagnostician::Finding SlowPathWatch::explain_hang(std::uint32_t faulty) const {
  Replica most;
  for (std::size_t id = 0; id < replicas_.size(); ++id) {
    if (has_bit(faulty, id)) continue;
    raise(most.asked, replicas_[id].asked);
    raise(most.installed, replicas_[id].installed);
    raise(most.next_view, replicas_[id].next_view);
    raise(most.sealed_view, replicas_[id].sealed_view);
  }
  const auto prefix = [](const Rank& rank) {
    return fmt::format("the slots below {} in view {}", static_cast<std::uint32_t>(rank.second),
                       rank.first);
  };

  Diagnostician::Finding finding;
  const auto add = [&](const Diagnostician::Finding& more) {
    if (finding.lines.empty()) finding = {{}, more.modules, more.replica};
    finding.lines.insert(finding.lines.end(), more.lines.begin(), more.lines.end());
  };
  if (most.asked > most.installed) {
    add(find_missing(faulty, fmt::format("The slow path asks for {}.", prefix(most.asked)),
                     "CERTIFY", "ubft_voter, then ubft_registers",
                     [&](const Replica& it) { return it.certified >= most.asked; }));
    if (finding.lines.empty())
      add({{fmt::format("A quorum has certified {}, but nobody has sent the certificate.",
                        prefix(most.asked))},
           "ubft_tally, then ubft_installer"});
  } else if (most.installed != Rank()) {
    add(find_missing(faulty, fmt::format("There is a certificate for {}.", prefix(most.installed)),
                     "COMMIT", "ubft_installer, then ubft_announcer",
                     [&](const Replica& it) { return it.committed >= most.installed; }));
  }

  if (const std::uint64_t view = most.sealed_view; view > most.installed.first) {
    const std::size_t leader = view % replicas_.size();
    const Diagnostician::Finding unsealed =
        find_missing(faulty, fmt::format("View {} has not opened.", view), "SEAL_VIEW",
                     "ubft_suspicion, then ubft_announcer",
                     [&](const Replica& it) { return it.sealed_view >= view; });
    add(unsealed);
    if (unsealed.lines.empty() && replicas_[leader].opened_view < view) {
      add({{fmt::format("A quorum has sealed for view {}, but replica {} has sent no NEW_VIEW.",
                        view, leader)},
           "ubft_opener",
           static_cast<int>(leader)});
    }
  }
  if (most.next_view > std::max(most.sealed_view, most.installed.first)) {
    add(find_missing(faulty, fmt::format("View {} is suspected.", most.next_view - 1), "SUSPECT",
                     "ubft_courier, then ubft_view_timer",
                     [&](const Replica& it) { return it.next_view >= most.next_view; }));
  }
  return finding;
}

std::optional<Diagnostician::Message> SlowPathWatch::part_in(std::uint32_t slot,
                                                             const TrackedRequest& request,
                                                             int first_step) const {
  enum Step { kAsk, kWrite, kRead, kCertify, kCertificate, kCommit, kWriteCommit, kReadCommit };
  constexpr int kAny = Diagnostician::Message::kAnyStep;
  const auto part = [&](const char* name, int step) {
    return Diagnostician::Message{request, name, step == kAny ? kAny : first_step + step};
  };
  const std::uint64_t address = request.meta.raddr;
  const bool is_of_a_model =
      (address - line::kRegisters) / line::kRegisterBytes / replicas_.size() % 2 == 1;
  if (request.meta.op == Meta::kRead) {
    if (request.meta.len < line::kRegisterBytes) return {};  // receipts, or a marker
    return part("read registers", is_of_a_model ? kReadCommit : kRead);
  }
  if (is_segment(request.meta)) return part("log segment", kAny);

  const std::optional<Message> message = record_of(request);
  const Bytes claim = request.first_beat.bytes;
  if (message == Message::kSignedRequest) return part("SIGNED_REQUEST", kAny);
  if (message == Message::kSuspect) return part("SUSPECT", kAny);
  if (message == Message::kNewView) return part("NEW_VIEW", kAny);
  if (message == Message::kModel && is_seal(claim)) return part("SEAL_VIEW", kAny);
  if (static_cast<std::int32_t>(static_cast<std::uint32_t>(line::kLength.get(claim)) - slot) <= 0)
    return {};
  if (message == Message::kAsk) return part("SIGNED", kAsk);
  if (message == Message::kRegister)
    return part("write register", is_of_a_model ? kWriteCommit : kWrite);
  if (message == Message::kCertify) return part("CERTIFY", kCertify);
  if (message == Message::kCertificate) return part("certificate", kCertificate);
  if (message == Message::kModel) return part("COMMIT", kCommit);
  return {};
}

std::string_view SlowPathWatch::milestone_of(const TrackedRequest& request) const {
  if (is_segment(request.meta)) return "catch-up";
  const std::optional<Message> message = record_of(request);
  const bool has_quorum =
      std::popcount(line::kSigners.get(request.first_beat.bytes)) > std::ssize(replicas_) / 2;
  if (message == Message::kModel && has_quorum) return "summary";
  if (message == Message::kSignedRequest) return "signed request";
  if (message == Message::kCertificate) return "certificate";
  if (message == Message::kRegister) return "register";
  return message == Message::kNewView ? "NEW_VIEW" : "";
}

}  // namespace ubft
