#include <gtest/gtest.h>

#include "sim/cluster/cluster.hpp"

TEST(Sequencer, AFollowersProposalIsDecidedEverywhere) {
  ubft::Cluster cluster({.replicas = 5});
  cluster.replica(3).propose(42);
  cluster.run_until_decided(1);

  const std::vector<ubft::Decision> decided{{.k = 1, .m = 42}};
  EXPECT_EQ(cluster.replica(3).output(), decided);
  EXPECT_EQ(cluster.replica(0).remote_updates(), decided);
}
