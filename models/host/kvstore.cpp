#include "models/host/kvstore.hpp"

#include <algorithm>
#include <utility>

namespace ubft {

void KvStore::add(Load load) {
  if (journal_) {
    Load& noted = journal_->loads.emplace_back(load);
    noted.replica = journal_->replica;
    noted.at = std::max(load.at, scope_.now());
  }
  proposals_left_ += load.size();
  clients_.push_back({std::move(load), scope_.random(fmt::format("load{}", clients_.size()))});
  wake_at_ = 0;
}

void KvStore::propose(Proposal proposal, Cycle at) {
  if (journal_)
    journal_->proposals.push_back({journal_->replica, std::max(at, scope_.now()), proposal});
  ++proposals_left_;
  direct_.push({.at = at, .proposal = proposal});
  wake_at_ = 0;
}

void KvStore::take_over(KvStore& earlier, std::optional<Proposal> offered) {
  if (offered) propose(*offered);
  for (; !earlier.direct_.empty(); earlier.direct_.pop()) direct_.push(earlier.direct_.front());
  for (Client& client : std::exchange(earlier.clients_, {})) {
    client.undecided = 0;
    clients_.push_back(std::move(client));
  }
  turn_ = std::exchange(earlier.turn_, 0);
  proposals_left_ += std::exchange(earlier.proposals_left_, 0);
  earlier.undecided_.clear();
  wake_at_ = 0;
}

std::optional<Proposal> KvStore::next_proposal() {
  Cycle next_start = direct_.empty() ? kNever : direct_.front().at;
  if (next_start <= scope_.now()) {
    const Proposal proposal = direct_.front().proposal;
    direct_.pop();
    return issue(proposal, kNoLoad);
  }

  for (std::size_t tried = 0; tried < clients_.size(); ++tried) {
    const std::size_t index = turn_;
    turn_ = index + 1 == clients_.size() ? 0 : index + 1;
    Client& client = clients_[index];
    const Load& load = client.load;
    if (scope_.now() < load.at) {
      next_start = std::min(next_start, load.at);
    } else if (client.proposed < load.size() && client.undecided < load.in_flight) {
      const Proposal proposal = load.values.empty()
                                    ? draw_proposal(load.pattern, load.group, client.random)
                                    : Proposal{load.values[client.proposed], load.group};
      load.effect.note();
      ++client.proposed;
      ++client.undecided;
      return issue(proposal, index);
    }
  }
  wake_at_ = next_start;
  return {};
}

Proposal KvStore::issue(Proposal proposal, std::size_t client) {
  --proposals_left_;
  undecided_.push(client);
  return proposal;
}

void KvStore::release_proposal() {
  if (undecided_.empty()) return;
  if (undecided_.front() != kNoLoad) --clients_[undecided_.front()].undecided;
  undecided_.pop();
  wake_at_ = 0;
}

void KvStore::take_output(Decision decision) {
  release_proposal();
  take(decision, true);
}

void KvStore::take_remote_update(Decision decision) { take(decision, false); }

void KvStore::take(Decision decision, bool is_output) {
  (is_output ? outputs_ : remote_updates_).push(decision);
  merge();
}

void KvStore::merge() {
  const auto is_next = [&](const Fifo<Decision>& port) {
    return !port.empty() && port.front().k == next_k_;
  };
  while (is_next(outputs_) || is_next(remote_updates_)) {
    Fifo<Decision>& port = is_next(outputs_) ? outputs_ : remote_updates_;
    if (apply_) apply_(port.front());
    port.pop();
    ++next_k_;
    ++applied_;
  }
}

}  // namespace ubft
