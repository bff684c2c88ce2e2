#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "models/base/context.hpp"
#include "models/base/effect.hpp"
#include "models/base/fifo.hpp"
#include "models/host/proposal_pattern.hpp"
#include "models/words.hpp"

namespace ubft {

/// A series of proposals: `values`, or else `count` values drawn from the seed.
struct Load {
  int replica = 0;
  std::vector<std::uint32_t> values;
  std::uint64_t count = 0;
  std::uint64_t in_flight = 1;  // the most that may be undecided at once
  std::uint32_t group = 0;
  Cycle at = 0;
  ProposalPattern pattern = ProposalPattern::kRandom;  // of the values that are drawn
  Effect effect;

  [[nodiscard]] std::uint64_t size() const { return values.empty() ? count : values.size(); }
};

/// One proposal, handed to a replica at a set time.
struct ScheduledProposal {
  int replica = 0;
  Cycle at = 0;
  Proposal proposal;
};

/// The application above one replica. It proposes, merges the two decision ports by `k`, and
/// applies each decision once all earlier ones have been applied.
class KvStore {
 public:
  KvStore(Scope scope, std::uint32_t first_k) : scope_(std::move(scope)), next_k_(first_k) {}

  void add(Load load);
  /// Queues a proposal, to be offered ahead of every load, in call order, and no sooner than `at`.
  /// The proposal does not wait for earlier decisions.
  void propose(Proposal proposal, Cycle at = 0);

  /// Internal. Goes on where the kvstore of a crashed core stopped, starting with the proposal that
  /// it had `offered` in vain. No load waits for what that core had taken.
  void take_over(KvStore& earlier, std::optional<Proposal> offered);

  /// Internal. The loads and proposals requested since keep_journal(), so that a replay can repeat
  /// them.
  struct Journal {
    int replica = 0;
    std::vector<Load> loads;
    std::vector<ScheduledProposal> proposals;
  };
  void keep_journal(int replica) { journal_ = Journal{replica}; }
  [[nodiscard]] const std::optional<Journal>& journal() const { return journal_; }

  /// Whether next_proposal() is worth calling in this cycle.
  [[nodiscard]] bool may_propose() const { return scope_.now() >= wake_at_; }
  /// Internal. The first cycle in which may_propose() holds.
  [[nodiscard]] Cycle next_offer() const { return wake_at_; }
  /// The next proposal to offer, if any. Loads take turns.
  std::optional<Proposal> next_proposal();
  [[nodiscard]] std::uint64_t proposals_left() const { return proposals_left_; }

  /// Internal. Stops waiting for the oldest proposal's decision, so that its load can continue.
  /// This is for a core that will not answer the proposal.
  void release_proposal();
  void take_output(Decision decision);
  void take_remote_update(Decision decision);
  /// Internal. Takes a decision from either port, and releases no proposal.
  void take(Decision decision, bool is_output);

  [[nodiscard]] std::uint64_t applied() const { return applied_; }
  void on_apply(std::function<void(const Decision&)> apply) { apply_ = std::move(apply); }

 private:
  static constexpr std::size_t kNoLoad = ~std::size_t{0};

  struct Client {
    Load load;
    Random random;
    std::uint64_t proposed = 0;
    std::uint64_t undecided = 0;
  };

  Proposal issue(Proposal proposal, std::size_t client);
  void merge();

  Scope scope_;
  Cycle wake_at_ = kNever;
  std::vector<Client> clients_;
  std::size_t turn_ = 0;
  Fifo<ScheduledProposal> direct_;
  Fifo<std::size_t> undecided_;  // the client of each undecided proposal, in input order
  std::uint64_t proposals_left_ = 0;

  Fifo<Decision> outputs_;
  Fifo<Decision> remote_updates_;
  std::uint32_t next_k_;
  std::uint64_t applied_ = 0;
  std::function<void(const Decision&)> apply_;
  std::optional<Journal> journal_;
};

}  // namespace ubft
