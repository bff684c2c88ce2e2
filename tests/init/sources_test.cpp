// Which of a user's files a project lists.
#include "sim/init/sources.hpp"

#include <gmock/gmock.h>

#include "tests/support/user_input.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

class ChosenSources : public InFolder {
 protected:
  void put(const fs::path& name, std::string_view text) {
    fs::create_directories((folder / name).parent_path());
    create(name.string(), text);
  }

  /// What is listed, once Verilator has accepted it.
  std::vector<std::string> listed(std::vector<std::string> named) {
    for (std::string& name : named) name = folder / name;
    sources = choose_sources(named, "", verilator);
    static_cast<void>(verilator.verilate(verilator.complete(sources.rtl()), "t", {"--cc"}));
    std::vector<std::string> names;
    for (const fs::path& file : sources.listed) names.push_back(file.lexically_relative(folder));
    return names;
  }

  const Verilator verilator{UBFT_VERILATOR, folder / ".work"};
  Sources sources;
};

TEST_F(ChosenSources, MacrosAndThenPackagesComeFirstAndTestBenchesNotAtAll) {
  put("a_top.sv",
      "import b::*;\n`include \"found.svh\"\n"
      "module top(input word x, input [`A + `B:0] y); link l(); leaf leaf(l); endmodule");
  put("b.sv", "package b; typedef logic [c::W:0] word; endpackage");
  put("c.sv", "package c; localparam W = 7; endpackage");
  put("d/leaf.sv", "module leaf(link l); endmodule");
  put("d/link.sv", "interface link; logic v; endinterface");
  put("defines.v", "`define A 1");
  put("inc/found.svh", "`define B 1");
  put("spare.v", "module spare(input a); endmodule");
  put("sim/bench.sv", "`include \"uvm_macros.svh\"\nmodule harness; top dut(.*); endmodule");
  put("build/CMakeCache.txt", "");
  put("build/top.v", "module top(input other); endmodule");
  EXPECT_THAT(listed({"."}),
              ElementsAre("defines.v", "c.sv", "b.sv", "a_top.sv", "d/leaf.sv", "d/link.sv"));
  EXPECT_THAT(sources.include_folders, testing::Contains(folder / "inc"));
  EXPECT_EQ(sources.unused, 2);
}

TEST_F(ChosenSources, OfHlsCopiesThoseThatAreSynthesisedAreTaken) {
  for (const std::string copy : {"impl/verilog", "syn/verilog"}) {
    put(copy + "/top.v",
        "module top(input a); localparam P = \"" + copy + "\"; leaf l(a); endmodule");
    put(copy + "/leaf.v", "module leaf(input a); endmodule");
  }
  EXPECT_THAT(listed({"."}), ElementsAre("syn/verilog/leaf.v", "syn/verilog/top.v"));
}

TEST_F(ChosenSources, OfCopiesThatDifferTheOneThatIsNamedIsTaken) {
  put("new/top.v", "module top(input a); endmodule");
  put("old/top.v", "module top(input b); endmodule");
  EXPECT_TRUE(refuses([&] { listed({"."}); }, "declare top in different ways"));
  EXPECT_THAT(listed({".", "old/top.v"}), ElementsAre("old/top.v"));
}

TEST_F(ChosenSources, AListStaysAList) {
  put("top.v", "module top(input [`W:0] a); leaf l(); endmodule");
  put("leaf.v", "module leaf; endmodule");
  put("files.f", "+define+W=3\ntop.v\n");
  EXPECT_THAT(listed({"files.f", "."}), ElementsAre("files.f", "leaf.v"));
}

TEST_F(ChosenSources, GlblIsListedWhereItIsRead) {
  put("glbl.v", "module glbl(); reg GSR = 0; endmodule");
  put("top.v", "module top(output a); assign a = glbl.GSR; endmodule");
  EXPECT_THAT(listed({"."}), ElementsAre("glbl.v", "top.v"));
}

}  // namespace
}  // namespace ubft
