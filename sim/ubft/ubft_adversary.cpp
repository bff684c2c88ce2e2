#include "sim/ubft/ubft_adversary.hpp"

#include <algorithm>
#include <utility>

namespace ubft {
namespace {

using Kind = NodeFault::Kind;
using line::Message;

constexpr int kMemoryNodes = 3;
constexpr std::size_t kRemembered = 16;  // of each message
constexpr Cycle kFloodCycles = 64;       // between two writes to each peer
constexpr Cycle kMischiefCycles = 1024;  // between two of any other deed that needs no message

/// Whether the fault acts on the core's messages. The adversary starts the other faults itself,
/// periodically.
bool acts_on_messages(Kind kind) {
  return kind == Kind::kDrop || kind == Kind::kHold || kind == Kind::kReplay ||
         kind == Kind::kAlter;
}

std::uint64_t region_of(int replica) {
  return line::kRegions + static_cast<std::uint64_t>(replica) * line::kRegionBytes;
}

}  // namespace

UbftAdversary::UbftAdversary(const CoreSetup& setup, const Arsenal& arsenal)
    : setup_(setup),
      arsenal_(arsenal),
      random_(arsenal.scope.random("misdeeds")),
      forger_(setup, arsenal),
      queue_pairs_(setup.replicas + kMemoryNodes, setup.replica, {}),
      last_cells_(static_cast<std::size_t>(setup.replicas)),
      cell_number_(setup.first_k) {
  for (const NodeFault& fault : arsenal.faults) {
    misdeeds_.push_back({fault, line::find_message(fault.message)});
  }
  for (Request& cell : last_cells_) {
    cell.data.resize(line::kBytes);
    line::kKind.set(cell.data, static_cast<std::uint64_t>(line::Kind::kPromises));
    line::kWillCertify.set(cell.data, setup.first_k);
    line::kWillCommit.set(cell.data, setup.first_k);
  }
}

bool UbftAdversary::make_whole(Request& request) {
  if (line::is_second_half(request.meta.raddr)) {
    first_half_.data.insert(first_half_.data.end(), request.data.begin(), request.data.end());
    first_half_.meta.len += request.meta.len;
    request = std::exchange(first_half_, {});
    return true;
  }
  // With three replicas, a whole record can be as short as a first half, so the size is not enough.
  const bool is_first_half =
      request.data.size() == line::kRecordBytes / 2 &&
      (setup_.replicas > 3 ||
       line::message_of(request.meta.raddr, request.data) == Message::kBatches);
  if (is_first_half) first_half_ = request;
  return !is_first_half;
}

void UbftAdversary::on_request(Request request) {
  if (!make_whole(request)) return;
  const int peer = queue_pairs_.peer_of(request.meta.qpn).value_or(0);
  const std::optional<Message> message =
      request.data.empty() ? std::nullopt : line::message_of(request.meta.raddr, request.data);
  if (!message) return send(std::move(request), arsenal_.scope.now());
  // Drop the core's own records, which would contradict the model that is being forged.
  if (*message >= Message::kAsk && *message < Message::kRegister && forges_a_view()) return;

  const Request honest = request;
  Cycle delay = 0;
  bool dropped = false;
  for (const Misdeed& misdeed : misdeeds_) {
    const NodeFault& fault = misdeed.fault;
    const bool applies = acts_on_messages(fault.kind) && is_on(misdeed) &&
                         has_bit(fault.peers, peer) &&
                         misdeed.message.value_or(*message) == *message;
    if (!applies || !random_.chance(fault.probability)) continue;
    fault.effect.note();
    dropped |= fault.kind == Kind::kDrop;
    if (fault.kind == Kind::kHold) delay += arsenal_.clock.cycles_in(fault.delay);
    if (fault.kind == Kind::kReplay) replay(request, *message);
    if (fault.kind == Kind::kAlter) alter(request, *message, peer, fault);
  }
  if (!dropped) post_to(peer, std::move(request), *message, delay);

  std::deque<Request>& history = history_[static_cast<std::size_t>(*message)];
  history.push_back(honest);
  if (history.size() > kRemembered) history.pop_front();
}

void UbftAdversary::on_cycle() {
  const Cycle now = arsenal_.scope.now();
  if (now % kFloodCycles != 0) return;
  for (; !late_mail_.empty() && late_mail_.begin()->first <= now;
       late_mail_.erase(late_mail_.begin()))
    announce_mail(late_mail_.begin()->second);
  for (const Misdeed& misdeed : misdeeds_) {
    const NodeFault& fault = misdeed.fault;
    const bool is_due = (fault.kind == Kind::kFlood && has_room(now)) ||
                        (!acts_on_messages(fault.kind) && now % kMischiefCycles == 0);
    if (!is_due || !is_on(misdeed) || !random_.chance(fault.probability)) continue;
    if (fault.kind != Kind::kCensor) fault.effect.note();
    if (fault.kind == Kind::kScribble) scribble();
    for (int peer = 0; peer < setup_.replicas; ++peer) {
      if (peer == setup_.replica || !has_bit(fault.peers, peer)) continue;
      if (fault.kind == Kind::kForge) forge(misdeed, peer);
      if (fault.kind == Kind::kFlood) flood(misdeed, peer);
      if (fault.kind == Kind::kTrespass) trespass(peer);
    }
  }
}

void UbftAdversary::on_landed(const RdmaEvent& write) {
  const std::uint64_t offset = write.raddr % line::kRegionBytes;
  for (const Misdeed& misdeed : misdeeds_) {
    for (int origin = 0; misdeed.fault.kind == Kind::kCensor && origin < setup_.replicas;
         ++origin) {
      const bool is_its_request =
          offset / line::kBlockBytes == line::kRequestBlocks + static_cast<std::uint64_t>(origin) ||
          offset == line::mailbox(0, Message::kSignedRequest, origin) % line::kRegionBytes;
      if (is_its_request && is_on(misdeed) && has_bit(misdeed.fault.peers, origin)) {
        misdeed.fault.effect.note();
        arsenal_.memory->write(write.raddr, Payload().bytes);
      }
    }
  }
}

bool UbftAdversary::is_on(const Misdeed& misdeed) const {
  return misdeed.fault.holds(arsenal_.clock.time_of(arsenal_.scope.now()));
}

bool UbftAdversary::forges_a_view() const {
  return std::ranges::any_of(misdeeds_, [&](const Misdeed& it) {
    return it.fault.kind == Kind::kForge &&
           (it.message == Message::kNewView || it.message == Message::kCited) && is_on(it);
  });
}

void UbftAdversary::alter(Request& request, Message message, int peer, const NodeFault& fault) {
  const std::vector<Field> fields = line::fields_of(message);
  const Field field = fault.field.empty() ? fields[random_.below(fields.size())]
                                          : *std::ranges::find(fields, fault.field, &Field::name);
  std::uint64_t value = field.get(request.data);
  if (fault.change == NodeFault::Change::kOneOff) {
    value += random_.chance(0.5) ? 1 : ~std::uint64_t{0};
  } else if (fault.change == NodeFault::Change::kPerPeer) {
    value += static_cast<std::uint64_t>(peer) + 1;
  } else if (const Request* old = earlier(message)) {
    value = field.get(old->data);
  }
  field.set(request.data, value);
  forger_.seal(message, request.data);
}

void UbftAdversary::replay(Request& request, Message message) {
  const Request* old = earlier(message);
  if (old == nullptr) return;
  const std::uint64_t number = line::kNumber.get(request.data);
  request.data = old->data;
  // Give a replayed line the current number. With its old number, the receiver would just ignore
  // it.
  if (message > Message::kPromises) return;
  line::kNumber.set(request.data, number);
  forger_.seal(message, request.data);
}

void UbftAdversary::forge(const Misdeed& misdeed, int peer) {
  const Message message = any_message(misdeed);
  const std::deque<Request>& history = history_[static_cast<std::size_t>(message)];
  if (message == Message::kRegister) return scribble();
  if (message == Message::kPromises) {
    Request cell = last_cells_[static_cast<std::size_t>(peer)];
    for (const Field& field : {line::kWillCertify, line::kWillCommit})
      field.set(cell.data, field.get(cell.data) + 1 + random_.below(16));
    write(peer, region_of(setup_.replica), cell.data, message);
  } else if (message > Message::kPromises) {
    const std::deque<Request>& questions = history_[static_cast<std::size_t>(Message::kAsk)];
    for (auto& [kind, index, data] :
         forger_.forge(message, questions.empty() ? Forger::Data() : questions.back().data)) {
      write(peer, line::mailbox(setup_.replica, kind, index), std::move(data), kind);
    }
    announce_mail(peer);
  } else if (!history.empty()) {
    // Forge the line after the core's last one, with a value that nobody proposed.
    Request next = history.back();
    for (const Field& field : {line::kNumber, line::kSerial, line::value(0)})
      field.set(next.data, field.get(next.data) + 1);
    forger_.seal(message, next.data);
    write(peer, next.meta.raddr + line::kBytes, next.data, message);
  }
}

void UbftAdversary::flood(const Misdeed& misdeed, int peer) {
  const Message message = any_message(misdeed);
  const Request* old = message == Message::kRegister ? nullptr : earlier(message);
  if (old != nullptr) write(peer, old->meta.raddr, old->data, message);
  announce_mail(peer);
}

void UbftAdversary::scribble() {
  const auto replicas = static_cast<std::uint64_t>(setup_.replicas);
  const std::uint64_t block = random_.below(2 * replicas);
  const std::uint64_t address =
      line::kRegisters +
      (block * replicas + static_cast<std::uint64_t>(setup_.replica)) * line::kRegisterBytes +
      random_.below(2) * line::kRecordBytes;
  Forger::Data garbage = forger_.borrow();
  if (random_.chance(0.5)) random_.fill(garbage);
  for (int node = 0; node < kMemoryNodes; ++node)
    write(setup_.replicas + node, address, garbage, Message::kRegister);

  // Corrupt the latest slots, which a peer is most likely to fetch. They stay well formed.
  const std::deque<Request>& cells = history_[static_cast<std::size_t>(Message::kPromises)];
  const std::uint64_t end =
      cells.empty() ? setup_.first_k : line::kWillCertify.get(cells.back().data);
  for (std::uint64_t age = 1; age <= 4; ++age) {
    std::array<std::uint8_t, 4> value{};
    random_.fill(value);
    arsenal_.memory->write(
        line::kLog + (end - age) % (4 * *setup_.host.window) * line::kBytes + value.size(), value);
  }
}

void UbftAdversary::trespass(int peer) {
  const int victim =
      (setup_.replica + 1 +
       static_cast<int>(random_.below(static_cast<std::uint64_t>(setup_.replicas - 1)))) %
      setup_.replicas;
  const Forger::Data cell = last_cells_[static_cast<std::size_t>(peer)].data;
  if (random_.chance(0.5)) {
    write(peer, random_.chance(0.5) ? region_of(victim) : line::kLog, cell, Message::kRegister);
  } else {
    write(setup_.replicas + static_cast<int>(random_.below(kMemoryNodes)),
          line::kRegisters + static_cast<std::uint64_t>(victim) * line::kRegisterBytes, cell,
          Message::kRegister);
  }
}

void UbftAdversary::post_to(int peer, Request request, Message message, Cycle delay) {
  if (message == Message::kPromises) {
    last_cells_[static_cast<std::size_t>(peer)] = request;
    line::kNumber.set(request.data, cell_number_++);
    line::kMail.set(request.data, line::kMail.get(request.data) + extra_mail_);
    forger_.seal(message, request.data);
  }
  // A record that comes late needs its own announcement.
  const bool is_late_mail =
      delay > 0 && message > Message::kPromises && message != Message::kRegister;
  send(std::move(request), arsenal_.scope.now() + delay);
  if (is_late_mail) late_mail_.emplace(arsenal_.scope.now() + delay, peer);
}

void UbftAdversary::write(int node, std::uint64_t address, std::vector<std::uint8_t> data,
                          Message message) {
  const Meta meta{.op = Meta::kWrite,
                  .qpn = queue_pair_number(setup_.replicas + kMemoryNodes, setup_.replica, node),
                  .raddr = address,
                  .len = static_cast<std::uint32_t>(data.size())};
  post_to(node, {meta, std::move(data)}, message);
}

void UbftAdversary::announce_mail(int peer) {
  ++extra_mail_;
  write(peer, region_of(setup_.replica), last_cells_[static_cast<std::size_t>(peer)].data,
        Message::kPromises);
}

const Adversary::Request* UbftAdversary::earlier(Message message) {
  const std::deque<Request>& history = history_[static_cast<std::size_t>(message)];
  return history.empty() ? nullptr : &history[random_.below(history.size())];
}

Message UbftAdversary::any_message(const Misdeed& misdeed) {
  return misdeed.message ? *misdeed.message
                         : static_cast<Message>(random_.below(line::kMessageNames.size()));
}

}  // namespace ubft
