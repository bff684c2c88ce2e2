#include "sim/checkers/durability_checker.hpp"

#include <algorithm>

namespace ubft {

DurabilityChecker::DurabilityChecker(Context& context, int replicas, std::uint32_t first_k)
    : context_(&context), first_k_(first_k), members_(static_cast<std::size_t>(replicas)) {}

void DurabilityChecker::on_transfer(const Transfer& transfer) {
  Member& member = members_[static_cast<std::size_t>(transfer.replica)];
  const Answer answer{
      {Decision::unpack(transfer.data), transfer.cycle, transfer.port == Port::kOutput},
      transfer.replica,
      member.merger.has_value()};
  member.reach = std::max(member.reach, std::uint64_t{position_of(answer)} + 1);
  if (!compare(answer)) unconfirmed_.push(answer);
  if (!member.merger) return;
  member.merger->take(transfer);
  member.merger->discard(false);
}

void DurabilityChecker::on_agreed(std::uint32_t value) {
  agreed_.push_back(value);
  while (!unconfirmed_.empty() && compare(unconfirmed_.front())) unconfirmed_.pop();
}

void DurabilityChecker::restart(int replica) {
  members_[static_cast<std::size_t>(replica)].merger.emplace(*context_, replica, first_k_,
                                                             Scope::kEvenIfFaulty);
}

void DurabilityChecker::close(int replica) {
  if (auto& merger = members_[static_cast<std::size_t>(replica)].merger) merger->discard(true);
}

void DurabilityChecker::finish(std::uint64_t overdue) {
  for (; !unconfirmed_.empty(); unconfirmed_.pop()) {
    const Answer& answer = unconfirmed_.front();
    if (!compare(answer) && position_of(answer) < overdue)
      fail(answer, fmt::format("stopped after {} decisions", agreed_.size()));
  }
}

bool DurabilityChecker::compare(const Answer& answer) {
  if (position_of(answer) >= agreed_.size()) return false;
  const std::uint32_t agreed = agreed_[position_of(answer)];
  if (answer.seen.word.m != agreed)
    fail(answer, fmt::format("decided m={}", agreed)).expect("m", agreed);
  return true;
}

Evidence DurabilityChecker::fail(const Answer& answer, std::string_view but) {
  const auto& [word, cycle, own] = answer.seen;
  return Scope(*context_, name_of(own ? Port::kOutput : Port::kRemoteUpdate), answer.replica,
               Scope::kEvenIfFaulty)
      .fail_at(cycle, "consensus.durable", "k={} has m={} here{}, but the correct replicas {}",
               word.k, word.m, answer.after_restart ? " after the restart" : "", but)
      .word(Decision::kFields, word.pack().bytes);
}

}  // namespace ubft
