#pragma once

#include <list>

#include "tests/sim/faults/quick.hpp"

namespace ubft {

/// Fails a test that runs no liar through it, or in which some fault's lies never arrive.
class Byzantine : public testing::Test {
 protected:
  Result survive(Scenario scenario) {
    scenario.expect.min_lies = scenario.expect.min_lies.value_or(1);
    Result result = run_to_pass(scenario);
    lying_faults_ += result.lies.size();
    return result;
  }

  Cluster& cluster_of(const Scenario& scenario) { return clusters_.emplace_back(scenario.cluster); }

  void TearDown() override {
    for (const Cluster& cluster : clusters_) {
      const std::vector<NodeFault>& faults = cluster.options().node_faults;
      for (std::size_t index = 0; index < faults.size(); ++index) {
        if (!faults[index].lies()) continue;
        ++lying_faults_;
        EXPECT_GT(cluster.lies_arrived(index), 0) << "no lie of fault " << index << " arrived";
      }
    }
    EXPECT_GT(lying_faults_, 0) << "run the liar with survive() or cluster_of()";
  }

 private:
  std::list<Cluster> clusters_;
  std::size_t lying_faults_ = 0;
};

}  // namespace ubft
