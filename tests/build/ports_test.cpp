// Ports by name, on both engines.
#include <gmock/gmock.h>

#include <algorithm>

#include "Vodd_ports_native.h"
#include "models/base/format.hpp"
#include "sim/kernel/model.hpp"
#include "sim/kernel/verilator_session.hpp"

namespace ubft {

ModelMaker make_odd_ports_native();
ModelMaker make_odd_ports_systemc();

namespace {

std::span<std::uint8_t> storage_of(const PortList& ports, std::string_view name) {
  const auto port = std::ranges::find(ports, name, &ModelPort::name);
  if (port == ports.end()) throw std::out_of_range(std::string(name));
  return port->storage;
}

class ModelPorts : public testing::TestWithParam<ModelMaker (*)()> {
 protected:
  VerilatorSession session{PowerUp::kZero, 1};
  const std::unique_ptr<Model> model = GetParam()().make(session.context(), "odd");
  const PortList& ports = model->ports();
};

TEST_P(ModelPorts, HaveTheirNamesInTheRtlWithOneForEachElementAndNoneForAnInout) {
  std::vector<std::string> found;
  for (const ModelPort& port : ports) {
    found.push_back(fmt::format("{} {} {}", port.is_input ? "in" : "out", port.width, port.name));
    EXPECT_EQ(port.storage.size(), storage_bytes(port.width));
  }
  EXPECT_THAT(found, testing::UnorderedElementsAre(
                         "in 8 s_tdata[0]", "in 8 s_tdata[1]", "out 70 m_tdata[0][0]",
                         "out 70 m_tdata[0][1]", "out 70 m_tdata[1][0]", "out 70 m_tdata[1][1]",
                         "out 70 m_tdata[2][0]", "out 70 m_tdata[2][1]", "out 1 m_tvalid[0]",
                         "out 1 m_tvalid[1]", "in 8 switch", "out 8 two__bars"));

  storage_of(ports, "s_tdata[1]")[0] = 42;
  storage_of(ports, "switch")[0] = 7;
  model->eval();
  EXPECT_EQ(storage_of(ports, "m_tdata[2][0]")[0], 0);
  EXPECT_EQ(storage_of(ports, "m_tdata[2][1]")[0], 42);
  EXPECT_EQ(storage_of(ports, "m_tdata[2][1]")[8], 2);
  EXPECT_EQ(storage_of(ports, "m_tvalid[1]")[0], 1);
  EXPECT_EQ(storage_of(ports, "two__bars")[0], 7);
}

INSTANTIATE_TEST_SUITE_P(Engines, ModelPorts,
                         testing::Values(make_odd_ports_native, make_odd_ports_systemc));

TEST(PortsOf, AreTheModelsOwnMembers) {
  VerilatorSession session(PowerUp::kZero, 1);
  Vodd_ports_native model(&session.context());
  EXPECT_EQ(storage_of(ubft_ports_of(model), "s_tdata[1]").data(), &model.s_tdata[1]);
}

}  // namespace
}  // namespace ubft
