#include "sim/cluster/word_ports.hpp"

namespace ubft {

Inlet::Inlet(const CorePort& port, const Scope& scope, std::vector<StallRule> stalls)
    : role_(port.role), source_(port.stream, scope, std::move(stalls)) {
  const Role& role = role_of(role_);
  const std::size_t width = port.stream.width / 8;
  bytes_sent_ = width < role.one_beat ? role.in_parts : width;
  bytes_.resize(std::max(bytes_sent_, role.word));
}

void Inlet::send(Bytes word) {
  copy_bytes(MutableBytes(bytes_).first(std::min(word.size(), bytes_sent_)), word.data());
  source_.send_packet(Bytes(bytes_).first(bytes_sent_));
  beats_taken_ = 0;
}

void Inlet::visit(BusState& state) {
  state.add(beats_taken_, idle(), monitor().free());
  source_.visit_stalls(state);
}

Outlet::Outlet(const CorePort& port, bool has_k, const Scope& scope, std::vector<StallRule> stalls)
    : role_(port.role),
      is_restless_(!stalls.empty()),
      sink_(port.stream, scope, std::move(stalls)),
      name_(port.name) {
  if (role_ == Port::kOther) return;
  Role role = role_of(role_);
  if (role.layout != nullptr) sink_.read_as(role.layout->fields);
  if (is_decision(role_) && !has_k) role.one_beat = role.in_parts = sizeof(Decision::m);

  Packer::Ends ends = Packer::Ends::kLast;
  if (port.stream.last == nullptr)
    ends = role_ == Port::kTxData ? Packer::Ends::kLengths : Packer::Ends::kNothing;
  // A beat wider than the word keeps all its bits, so that the bits above the fields are checked.
  const std::size_t width = port.stream.width / 8;
  const bool beats_are_words = role.layout != nullptr ? width >= role.word : width == role.word;
  if (beats_are_words && ends != Packer::Ends::kLengths) return;
  packer_ = std::make_unique<Packer>(role, width, ends);
  is_restless_ = true;
}

void Outlet::visit(BusState& state) {
  state.add(last_beat_, monitor().free());
  sink_.visit_stalls(state);
}

void Outlet::require_whole_words(Cycle patience) const {
  const Scope& scope = monitor().scope();
  if (role_ == Port::kTxData || unpacked_since() == kNever || monitor().stalled()) return;
  if (scope.now() - last_beat_ < patience) return;
  scope.fail_at(last_beat_, "stream.whole_words",
                "this beat leaves a word unfinished, and neither its rest nor TLAST has come by "
                "cycle {}",
                scope.now());
}

const Beat<AnyWord>* Outlet::pack(const Beat<AnyWord>* beat) {
  if (beat != nullptr) {
    packer_->push(*beat);
    last_beat_ = monitor().scope().now();
  }
  return packer_->next();
}

}  // namespace ubft
