#include "sim/init/names.hpp"

#include <gtest/gtest.h>

#include "sim/init/stream_roles.hpp"

namespace ubft {
namespace {

using Names = std::initializer_list<const char*>;

void expect_only(bool (*test)(std::string_view), Names these, Names but_not) {
  for (const char* name : these) EXPECT_TRUE(test(name)) << name;
  for (const char* name : but_not) EXPECT_FALSE(test(name)) << name;
}

TEST(Names, SuggestWhatAPinIsFor) {
  expect_only(names_own_number, {"board_number", "replica", "myId", "NODE_ID", "rank"},
              {"nodes", "remote_id", "local", "number", "valid"});
  expect_only(names_cluster_size, {"replicas", "NUM_NODES", "C_NODE_COUNT", "number_of_nodes"},
              {"node", "size", "memory_nodes", "NUM_PORTS"});
  expect_only(names_clock, {"clk", "ap_clk_2", "s_axi_aclk", "clk_i", "sysclk"},
              {"clk_en", "clk_locked", "clk_rst", "block"});
  expect_only(names_reset, {"rst", "ap_rst_n", "ARESETN", "rst_ni", "sysrst", "HRESETn", "PRESETn"},
              {"first", "burst", "arburst", "preset"});
  expect_only(names_active_low,
              {"rst_n", "ap_rst_n_2", "aresetn", "nrst", "n_rst", "rst_b", "HRESETn"},
              {"ap_rst", "areset", "b_rst"});
}

TEST(StreamRoles, AFiltersStreamsAreNotProposalsAndDecisions) {
  EXPECT_EQ(StreamRoles({{"data_in", false, 64}, {"data_out", true, 512}}).others.size(), 2);
}

TEST(StreamRoles, AStreamOfNoRoleIsNotTakenForDecisions) {
  const StreamRoles roles({{"m_axis_permission_switch", true, 256},
                           {"m_axis_tcp_tx_meta", true, 256},
                           {"rdma_tx_data", true, 64},
                           {"rdma_tx_meta", true, 256},
                           {"rdma_tx_status", false, 64}});
  EXPECT_EQ(roles.meta.stream->prefix, "rdma_tx_meta");
  EXPECT_EQ(roles.data.stream->prefix, "rdma_tx_data");
  EXPECT_EQ(roles.status.stream->prefix, "rdma_tx_status");
  EXPECT_EQ(roles.others.size(), 2);
}

}  // namespace
}  // namespace ubft
