#include "sim/cluster/replica.hpp"

#include <algorithm>

namespace ubft {
namespace {

std::vector<StallRule> stalls_of(const ClusterOptions& options, int replica, Port port) {
  std::vector<StallRule> rules;
  for (const Stall& stall : options.stalls) {
    if (stall.replica.value_or(replica) == replica && stall.port.value_or(port) == port) {
      rules.push_back(stall.rule);
    }
  }
  return rules;
}

const Sidebands* sidebands_of(const StreamMonitor<AnyWord>& monitor) {
  return monitor.has_sidebands() ? &monitor.sidebands() : nullptr;
}

/// Puts `k` into a decision that has only `m`. Whatever was above `m` stays, as reserved bits.
void insert_k(std::vector<std::uint8_t>& word, std::uint32_t k) {
  const Field& field = Decision::kFields[1];
  word.insert(word.begin() + field.offset / 8, field.bytes(), 0);
  field.set(word, k);
  while (word.size() > Decision::kLayout.bytes && word.back() == 0) word.pop_back();
}

}  // namespace

Replica::Replica(Context& context, const ClusterOptions& options, const CoreDesign& design,
                 const CoreSetup& setup, std::unique_ptr<Core> core, RoceStack& stack,
                 ProgressChecker& progress)
    : id_(*setup.node),
      identity_(setup.replica),
      keep_history_(options.keep_history),
      has_k_(design.traits().has_k),
      has_output_(design.traits().has(Port::kOutput)),
      scope_(context, {}, id_),
      core_(std::move(core)),
      pins_(core_->pins()),
      stack_(&stack),
      progress_(&progress),
      kvstore_(Scope(context, "kvstore", id_), *options.first_k),
      host_(pins_.host, scope_, *options.progress_timeout),
      next_arrival_(*options.first_k) {
  if (keep_history_) kvstore_.keep_journal(id_);
  ports_.reserve(pins_.ports.size());
  for (const CorePort& port : pins_.ports) attach(port, context, options);
  tx_data_ = find_outlet(Port::kTxData);

  for (const MemoryBlock& block : options.memory) {
    if (!block.is_at(identity_)) continue;
    const std::vector<std::uint8_t> bytes = block.contents_at(identity_);
    memory().write(block.address_at(identity_, bytes.size(), memory(), options, design.traits()),
                   bytes);
  }

  if (!design.traits().has(Port::kSignerRequest)) return;
  signer_.emplace(options.signer, options.profile.clock, options.seed, identity_, options.replicas);
  Arsenal arsenal{
      {}, Scope(context, "adversary", id_), options.profile.clock, &stack.memory(), &*signer_};
  std::ranges::copy_if(options.node_faults, std::back_inserter(arsenal.faults),
                       [&](const NodeFault& it) { return it.needs_adversary() && it.node == id_; });
  if (!arsenal.faults.empty()) adversary_ = design.adversary(setup, arsenal);
}

void Replica::attach(const CorePort& port, Context& context, const ClusterOptions& options) {
  const Scope scope(context, port.name, id_);
  const std::vector<StallRule> stalls = stalls_of(options, identity_, port.role);
  if (port.role == Port::kMemory) {
    ports_.emplace_back(
        std::in_place_type<AxiMemory>, port.master, memory(), scope,
        AxiMemoryOptions{.latency = options.profile.memory_latency,
                         .error_probability = options.profile.memory_error_probability,
                         .stalls = stalls,
                         .habits = options.axi});
  } else if (port.core_sends) {
    ports_.emplace_back(std::in_place_type<Outlet>, port, has_k_, scope, stalls);
  } else {
    ports_.emplace_back(std::in_place_type<Inlet>, port, scope, stalls);
  }
}

Outlet* Replica::find_outlet(Port role) {
  for (Transactor& port : ports_) {
    Outlet* outlet = std::get_if<Outlet>(&port);
    if (outlet != nullptr && outlet->role() == role) return outlet;
  }
  return nullptr;
}

RequestChecker::Waiting Replica::waiting_on_pins() {
  const Outlet* meta = find_outlet(Port::kTxMeta);
  return {.request = meta != nullptr && meta->monitor().stalled(),
          .request_queue_is_full = !stack_->takes_request(),
          .data = tx_data_ != nullptr && tx_data_->monitor().stalled(),
          .unpacked_since = tx_data_ != nullptr ? tx_data_->unpacked_since() : kNever};
}

CoreStatus Replica::status() const {
  const StatusPins& pins = pins_.status;
  return {pins.view.get(), pins.slow.get() != 0, pins.ignored.get(), pins.left_behind.get() != 0};
}

void Replica::set_reset(bool active) const {
  for (const auto& [pin, is_high] : pins_.resets) *pin = active == is_high ? 1 : 0;
}

void Replica::settle_sample_in_reset(VerilatorSession& session) {
  set_clocks(0, session);
  for (Transactor& port : ports_) std::visit([](auto& it) { it.sample_in_reset(); }, port);
}

// One flat function, since a call costs more than an idle transactor does.
[[gnu::flatten]] void Replica::drive_settle_sample(std::uint32_t clock_levels,
                                                   VerilatorSession& session) {
  if (adversary_) [[unlikely]]
    adversary_->step(scope_.now(), *stack_);
  for (Transactor& port : ports_) std::visit([this](auto& it) { drive(it); }, port);
  if (host_.is_busy()) [[unlikely]]
    host_.drive();

  set_clocks(clock_levels, session);

  for (Transactor& port : ports_) std::visit([this](auto& it) { sample(it); }, port);
  if (host_.is_busy()) [[unlikely]]
    host_.sample();
  feed_.publish(scope_.now(), id_, pins_);
}

inline void Replica::drive(Inlet& port) {
  if (port.idle()) refill(port);
  port.drive();
}

inline void Replica::drive(Outlet& port) { port.drive(has_room(port.role())); }

inline void Replica::refill(Inlet& port) {
  switch (port.role()) {
    case Port::kInput:
      if (kvstore_.may_propose() && host_.has_started()) propose_on(port);
      break;
    case Port::kTxStatus:
      if (stack_->has_status()) port.send(stack_->take_status().pack().bytes);
      break;
    case Port::kSignerReply:
      if (signer_->has_reply(scope_.now())) port.send(signer_->take_reply().bytes);
      break;
    default:
      break;
  }
}

inline void Replica::propose_on(Inlet& port) {
  const std::optional<Proposal> proposal = kvstore_.next_proposal();
  if (!proposal) return;
  port.send(proposal->pack().bytes);
  proposal_ready_at_ = scope_.now();
  if (id_ == identity_) progress_->on_offer(id_);
}

inline bool Replica::has_room(Port role) const {
  switch (role) {
    case Port::kTxMeta:
      return adversary_ ? adversary_->has_room(scope_.now()) : stack_->takes_request();
    case Port::kTxData:
      return adversary_ || stack_->takes_data();
    case Port::kSignerRequest:
      return signer_->takes_beat(scope_.now());
    default:
      return true;
  }
}

inline void Replica::sample(Inlet& port) {
  if (!port.sample()) return;
  const bool proposes = port.role() == Port::kInput;
  publish({.cycle = scope_.now(),
           .replica = id_,
           .port = port.role(),
           .data = port.word(),
           .waited = proposes ? scope_.now() - proposal_ready_at_ : 0,
           .sidebands = sidebands_of(port.monitor())});
  if (proposes && !has_output_) kvstore_.release_proposal();
}

inline void Replica::sample(Outlet& port) {
  port.sample([&](const Beat<AnyWord>& word) { take(port, word); });
}

inline void Replica::sample(AxiMemory& port) {
  const AxiTransfers moved = port.sample();
  if (!moved.any()) return;
  if (moved.w != nullptr) last_write_ = scope_.now();
  feed_.publish(scope_.now(), id_, moved);
}

inline void Replica::take(const Outlet& port, const Beat<AnyWord>& word) {
  const Port role = port.role();
  const Transfer transfer{.cycle = scope_.now(),
                          .replica = id_,
                          .port = role,
                          .data = word.data.bytes,
                          .keep = role_of(role).has_keep ? Bytes(word.keep.bytes) : Bytes(),
                          .last = word.last,
                          .sidebands = sidebands_of(port.monitor()),
                          .stream = role == Port::kOther ? port.name() : ""};
  if (is_decision(role)) return take_decision(transfer);
  publish(transfer);
  if (role == Port::kTxMeta) {
    take_request(Meta::unpack(transfer.data));
  } else if (role == Port::kTxData) {
    Payload beat = Payload::unpack(transfer.data);
    zero_unkept(beat.bytes, transfer.keep);
    adversary_ ? adversary_->post(beat) : stack_->post(beat);
  } else if (role == Port::kSignerRequest) {
    signer_->take(Payload::unpack(transfer.data), word.last, scope_.now());
  }
}

inline void Replica::take_request(const Meta& request) {
  if (request.is_stream_write() && tx_data_ != nullptr) tx_data_->expect(request.len);
  adversary_ ? adversary_->post(request) : stack_->post(request);
}

inline void Replica::take_decision(Transfer transfer) {
  const std::uint32_t arrival = next_arrival_++;
  if (!has_k_) [[unlikely]] {
    numbered_.assign(transfer.data.begin(), transfer.data.end());
    insert_k(numbered_, arrival);
    transfer.data = numbered_;
  }
  transfer.slow = pins_.status.decided_slowly.get() != 0;
  publish(transfer);

  Decision decision = Decision::unpack(transfer.data);
  const bool is_own = transfer.port == Port::kOutput;
  if (keep_history_) (is_own ? outputs_ : remote_updates_).push_back(decision);
  // A kvstore that is told only some of the decisions would wait for ever for the rest.
  if (progress_->answers() != Answers::kEveryReplica) decision.k = arrival;
  is_own ? kvstore_.take_output(decision) : kvstore_.take_remote_update(decision);
}

inline void Replica::publish(const Transfer& transfer) {
  if (transfer.port != Port::kTxStatus) last_handshake_ = transfer.cycle;
  feed_.publish(transfer);
}

}  // namespace ubft
