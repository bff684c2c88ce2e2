#include "sim/cluster/replica.hpp"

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
                  const ClusterOptions& options, int replica) {
  return {pins, Scope(context, name_of(port), replica), stalls_of(options, replica, port)};
}

}  // namespace

Replica::Replica(Context& context, const ClusterOptions& options, const CoreTraits& traits, int id,
                 std::unique_ptr<Core> core, RoceStack& stack, ProgressChecker& progress)
    : id_(id),
      keep_history_(options.keep_history),
      scope_(context, {}, id),
      core_(std::move(core)),
      pins_(core_->pins()),
      stack_(&stack),
      progress_(&progress),
      kvstore_(Scope(context, "kvstore", id), *options.first_k),
      input_(attach<StreamSource<Proposal>>(pins_.input, Port::kInput, context, options, id)),
      output_(attach<StreamSink<Decision>>(pins_.output, Port::kOutput, context, options, id)),
      remote_update_(attach<StreamSink<Decision>>(pins_.remote_update, Port::kRemoteUpdate, context,
                                                  options, id)),
      tx_meta_(attach<StreamSink<Meta>>(pins_.tx_meta, Port::kTxMeta, context, options, id)),
      tx_data_(attach<StreamSink<Payload>>(pins_.tx_data, Port::kTxData, context, options, id)),
      tx_status_(
          attach<StreamSource<Status>>(pins_.tx_status, Port::kTxStatus, context, options, id)),
      starter_(pins_, Scope(context, {}, id), *options.progress_timeout) {
  if (keep_history_) kvstore_.keep_journal(id);
  for (const AxiPins& master : pins_.memory) {
    memory_ports_.emplace_back(
        master, stack.memory(), Scope(context, traits.masters[memory_ports_.size()], id),
        AxiMemoryOptions{.latency = options.profile.memory_latency,
                         .error_probability = options.profile.memory_error_probability,
                         .stalls = stalls_of(options, id, Port::kMemory)});
  }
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
      progress_->on_offer();
    }
  }
  if (stack_->has_status() && tx_status_.idle()) tx_status_.send(stack_->take_status());

  input_.drive();
  output_.drive();
  remote_update_.drive();
  tx_meta_.drive(stack_->takes_request());
  tx_data_.drive(stack_->takes_data());
  tx_status_.drive();
  for (AxiMemory& port : memory_ports_) port.drive();
}

template <typename Word>
void Replica::publish(Port port, const Beat<Word>& beat) {
  if (port != Port::kTxStatus) last_handshake_ = scope_.now();
  const bool has_keep = port == Port::kTxMeta || port == Port::kTxData;
  feed_.publish({scope_.now(), id_, port, beat.data.bytes,
                 has_keep ? Bytes(beat.keep.bytes) : Bytes(), beat.last,
                 port == Port::kInput ? scope_.now() - proposal_ready_at_ : 0});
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
    stack_->post(beat->word());
  }
  if (const auto* beat = tx_data_.sample()) {
    publish(Port::kTxData, *beat);
    stack_->post(beat->kept_data());
  }
  if (const auto* beat = tx_status_.sample()) publish(Port::kTxStatus, *beat);
  for (AxiMemory& port : memory_ports_) {
    if (const AxiTransfers moved = port.sample(); moved.any())
      feed_.publish(scope_.now(), id_, moved);
  }
  if (!starter_.done()) [[unlikely]]
    starter_.sample();
  feed_.publish(scope_.now(), id_, pins_);
}

}  // namespace ubft
