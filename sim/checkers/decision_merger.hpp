#pragma once

#include <array>
#include <optional>

#include "models/base/context.hpp"
#include "models/base/fifo.hpp"
#include "models/words.hpp"
#include "sim/checkers/observer.hpp"

namespace ubft {

/// Internal. A decision as one replica gave it out.
struct SeenDecision {
  Decision word;
  Cycle cycle = 0;
  bool own = false;  // on `output`
};

/// Internal. Checks the words and the `k`s on one replica's two decision ports, and merges them
/// into one sequence. It passes on even a word with a bad `k`, so that those checks can be waived.
class DecisionMerger {
 public:
  DecisionMerger(Context& context, int replica, std::uint32_t first_k,
                 Scope::Reach reach = Scope::kIfCorrect);

  void take(const Transfer& transfer);

  /// The next decision in order. A decision after a gap in `k` waits for the other port, unless the
  /// run is `ending`.
  std::optional<SeenDecision> next(bool ending);
  /// Checks and drops all that next() would return.
  void discard(bool ending) {
    while (next(ending)) {
    }
  }

  [[nodiscard]] const Scope& scope_of(const SeenDecision& seen) const {
    return ports_[seen.own ? 0 : 1].scope;
  }

 private:
  struct Waiting {
    SeenDecision seen;
    bool rose = true;
  };

  struct Lane {
    Scope scope;
    Fifo<Waiting> waiting;
    std::optional<std::uint32_t> last_k;
  };

  std::array<Lane, 2> ports_;
  std::uint32_t first_k_;
  std::uint32_t next_k_;
};

}  // namespace ubft
