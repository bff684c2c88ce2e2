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

template <typename Transactor>
Transactor attach(const StreamPins& pins, Port port, Context& context,
                  const ClusterOptions& options, const CoreSetup& setup) {
  return {pins, Scope(context, name_of(port), setup.node), stalls_of(options, setup.replica, port)};
}

}  // namespace

Replica::Replica(Context& context, const ClusterOptions& options, const CoreDesign& design,
                 const CoreSetup& setup, std::unique_ptr<Core> core, RoceStack& stack,
                 ProgressChecker& progress)
    : id_(*setup.node),
      identity_(setup.replica),
      keep_history_(options.keep_history),
      scope_(context, {}, id_),
      core_(std::move(core)),
      pins_(core_->pins()),
      stack_(&stack),
      progress_(&progress),
      kvstore_(Scope(context, "kvstore", id_), *options.first_k),
      input_(attach<StreamSource<Proposal>>(pins_.input, Port::kInput, context, options, setup)),
      output_(attach<StreamSink<Decision>>(pins_.output, Port::kOutput, context, options, setup)),
      remote_update_(attach<StreamSink<Decision>>(pins_.remote_update, Port::kRemoteUpdate, context,
                                                  options, setup)),
      tx_meta_(attach<StreamSink<Meta>>(pins_.tx_meta, Port::kTxMeta, context, options, setup)),
      tx_data_(attach<StreamSink<Payload>>(pins_.tx_data, Port::kTxData, context, options, setup)),
      tx_status_(
          attach<StreamSource<Status>>(pins_.tx_status, Port::kTxStatus, context, options, setup)),
      starter_(pins_, scope_, *options.progress_timeout) {
  if (keep_history_) kvstore_.keep_journal(id_);
  for (const AxiPins& master : pins_.memory) {
    memory_ports_.emplace_back(
        master, stack.memory(), Scope(context, design.traits().masters[memory_ports_.size()], id_),
        AxiMemoryOptions{.latency = options.profile.memory_latency,
                         .error_probability = options.profile.memory_error_probability,
                         .stalls = stalls_of(options, identity_, Port::kMemory)});
  }
  if (!pins_.signer) return;
  signer_.emplace(SignerPort{
      Signer(options.signer, options.profile.clock, options.seed, identity_, options.replicas),
      attach<StreamSink<Payload>>(pins_.signer->request, Port::kSignerRequest, context, options,
                                  setup),
      attach<StreamSource<Payload>>(pins_.signer->reply, Port::kSignerReply, context, options,
                                    setup)});

  Arsenal arsenal{{},
                  Scope(context, "adversary", id_),
                  options.profile.clock,
                  &stack.memory(),
                  &signer_->engine};
  std::ranges::copy_if(options.node_faults, std::back_inserter(arsenal.faults),
                       [&](const NodeFault& it) { return it.needs_adversary() && it.node == id_; });
  if (!arsenal.faults.empty()) adversary_ = design.adversary(setup, arsenal);
}

CoreStatus Replica::status() const {
  const StatusPins& pins = pins_.status;
  return {pins.view.get(), pins.slow.get() != 0, pins.ignored.get(), pins.left_behind.get() != 0};
}

// One flat function, since a call costs more than an idle transactor does.
[[gnu::flatten]] void Replica::drive_settle_sample(VerilatorSession& session) {
  drive();
  set_clock(false, session);
  sample();
}

inline void Replica::drive() {
  if (!starter_.done()) [[unlikely]] {
    starter_.drive();
  } else if (kvstore_.may_propose() && input_.idle()) {
    if (const std::optional<Proposal> proposal = kvstore_.next_proposal()) {
      input_.send(*proposal);
      proposal_ready_at_ = scope_.now();
      if (id_ == identity_) progress_->on_offer(id_);
    }
  }
  if (stack_->has_status() && tx_status_.idle()) tx_status_.send(stack_->take_status());

  input_.drive();
  output_.drive();
  remote_update_.drive();
  if (adversary_) [[unlikely]]
    adversary_->step(scope_.now(), *stack_);
  tx_meta_.drive(adversary_ ? adversary_->has_room(scope_.now()) : stack_->takes_request());
  tx_data_.drive(adversary_ || stack_->takes_data());
  tx_status_.drive();
  for (AxiMemory& port : memory_ports_) port.drive();
  if (!signer_) return;
  auto& [engine, request, reply] = *signer_;
  if (engine.has_reply(scope_.now()) && reply.idle()) reply.send(engine.take_reply());
  request.drive(engine.takes_beat(scope_.now()));
  reply.drive();
}

template <typename Word>
void Replica::publish(Port port, const Beat<Word>& beat) {
  if (port != Port::kTxStatus) last_handshake_ = scope_.now();
  const bool has_keep = port == Port::kTxMeta || port == Port::kTxData;
  const bool is_decision = port == Port::kOutput || port == Port::kRemoteUpdate;
  feed_.publish({scope_.now(), id_, port, beat.data.bytes,
                 has_keep ? Bytes(beat.keep.bytes) : Bytes(), beat.last,
                 port == Port::kInput ? scope_.now() - proposal_ready_at_ : 0,
                 is_decision && pins_.status.decided_slowly.get() != 0});
}

inline void Replica::sample() {
  if (const auto* beat = input_.sample()) publish(Port::kInput, *beat);
  if (const auto* beat = output_.sample()) {
    publish(Port::kOutput, *beat);
    kvstore_.take_output(beat->word());
    if (keep_history_) outputs_.push_back(beat->word());
  }
  if (const auto* beat = remote_update_.sample()) {
    publish(Port::kRemoteUpdate, *beat);
    kvstore_.take_remote_update(beat->word());
    if (keep_history_) remote_updates_.push_back(beat->word());
  }
  if (const auto* beat = tx_meta_.sample()) {
    publish(Port::kTxMeta, *beat);
    adversary_ ? adversary_->post(beat->word()) : stack_->post(beat->word());
  }
  if (const auto* beat = tx_data_.sample()) {
    publish(Port::kTxData, *beat);
    adversary_ ? adversary_->post(beat->kept_data()) : stack_->post(beat->kept_data());
  }
  if (const auto* beat = tx_status_.sample()) publish(Port::kTxStatus, *beat);
  for (AxiMemory& port : memory_ports_) {
    if (const AxiTransfers moved = port.sample(); moved.any())
      feed_.publish(scope_.now(), id_, moved);
  }
  if (signer_) sample_signer();
  if (!starter_.done()) [[unlikely]]
    starter_.sample();
  feed_.publish(scope_.now(), id_, pins_);
}

inline void Replica::sample_signer() {
  if (const auto* beat = signer_->request.sample()) {
    publish(Port::kSignerRequest, *beat);
    signer_->engine.take(beat->data, beat->last, scope_.now());
  }
  if (const auto* beat = signer_->reply.sample()) publish(Port::kSignerReply, *beat);
}

}  // namespace ubft
