// RTL with a vendor's habits is verilated, or gets a message that says what to do.
#include <gmock/gmock.h>

#include "models/base/format.hpp"
#include "sim/build/strings.hpp"
#include "sim/build/verilator.hpp"
#include "tests/support/golden.hpp"
#include "tests/support/user_input.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::HasSubstr;

class VendorRtl : public InFolder {
 protected:
  VendorRtl() { fs::copy(UBFT_TESTS_DIR "/build/vendor_rtl", folder, fs::copy_options::recursive); }

  Rtl complete(const std::vector<fs::path>& sources) {
    Rtl all = rtl;
    for (const fs::path& source : sources) all.add_source(folder / source);
    return verilator.complete(all);
  }

  VerilatedClass verilate(const std::vector<fs::path>& sources) {
    return verilator.verilate(complete(sources), "t", {"--cc"});
  }

  /// With its long loop's turns replaced.
  fs::path shift_of(int words) {
    std::string text = contents("long_shift.v");
    text.replace(text.find("0:69"), 4, fmt::format("0:{}", words - 1));
    text.replace(text.find("< 70"), 4, fmt::format("< {}", words));
    return create("longer_shift.v", text);
  }

  const Verilator verilator{UBFT_VERILATOR, folder / "work"};
  Rtl rtl{.top = "t", .base = "/"};
};

TEST_F(VendorRtl, IsVerilatedAsItIs) {
  for (const char* file :
       {"beside.v", "global.v", "hls_names.v", "list.f", "long_shift.v", "read_only.v"})
    EXPECT_FALSE(verilate({file}).ports.empty()) << file;
}

TEST_F(VendorRtl, ADeepShiftRegisterNeedsNoOption) { verilate({shift_of(1030)}); }

TEST_F(VendorRtl, AHeaderIsFoundIfItOrItsFolderIsListed) {
  EXPECT_THAT(verilate({"inc.v", "inc/w.vh"}).files_read, Contains(folder / "inc/w.vh"));
  rtl.add_include_folder(folder / "inc");
  EXPECT_THAT(verilate({"inc.v"}).files_read, Contains(folder / "inc/w.vh"));
}

TEST_F(VendorRtl, AListedHeaderGivesItsMacrosToAllButItsCodeOnlyWhereIncluded) {
  create("body.vh", "assign b = a;\n");
  create("t.v",
         "module t(input [`W-1:0] a, output [`W-1:0] b);\n`include \"body.vh\"\nendmodule\n");
  EXPECT_EQ(verilate({"beside.vh", "body.vh", "t.v"}).ports.at(0).width, 8);
}

TEST_F(VendorRtl, IncludesAreFoundInAFolderWithASpace) {
  fs::create_directory(folder / "my rtl");
  create("my rtl/a.vh", "`define A 1\n");
  create("my rtl/b.vh", "`define B 2\n");
  create("my rtl/t.v",
         "`include \"a.vh\"\n`include \"b.vh\"\nmodule t(input [`B:`A] a); endmodule\n");
  EXPECT_THAT(verilate({"my rtl/t.v"}).files_read, Contains(folder / "my rtl/b.vh"));
}

TEST_F(VendorRtl, AnEmptyModuleTakesAnyPinsAndParametersWithoutAWarning) {
  rtl.empty_modules = {"ila_0", "vio_0", "probe", "absent"};
  create("t.v", R"(
      module t(input clk, input [7:0] a, output [3:0] b);
        ila_0 #(.DEPTH(1024), .NAME("x")) one(.clk(clk), /* .no(a), */ .probe0({a, a[1:0]})),
                                          two(.clk, .probe0(a));
        vio_0 knobs(.clk(clk), .probe_out0(b));
        probe #(3, 4) by_position(clk, a);
      endmodule)");
  verilator.lint(complete({"t.v"}));
}

TEST_F(VendorRtl, AnEmptyModuleMayBeUsedInAFileThatIsOnlySearchedFor) {
  rtl.empty_modules = {"ila_0"};
  rtl.add_include_folder(folder / "inc");
  create("inc/inner.v", "module inner(input clk); ila_0 ila(.clk(clk)); endmodule");
  verilate({create("t.v", "module t(input clk); inner inner(clk); endmodule")});
}

TEST_F(VendorRtl, HlsDeadlockDetectorIsLeftOut) {
  create("t_hls_deadlock_detector.vh", "initial forever @(posedge clk) $display();\n");
  create("t.v", "module t(input clk);\n`include \"t_hls_deadlock_detector.vh\"\nendmodule\n");
  verilate({"t.v"});
  verilate({"t_hls_deadlock_detector.vh", "t.v"});
}

TEST_F(VendorRtl, AWrongPinOfAnotherModuleStaysAnError) {
  rtl.empty_modules = {"ila_0"};
  create("t.v", R"(
      module inner(input clk); endmodule
      module t(input clk); ila_0 ila(.probe0(clk)); inner inner(.probe0(clk)); endmodule)");
  EXPECT_TRUE(refuses([&] { verilate({"t.v"}); }, "Pin not found: 'probe0'"));
}

TEST_F(VendorRtl, WhatCannotBeBuiltGetsAdvice) {
  create("missing.v",
         "module t(input clk);\n  BUFG buffer(.I(clk));\n  ila_0 one(.clk(clk));\n"
         "  ila_0 two(.clk(clk));\n  my_fifo fifo(.clk(clk));\nendmodule\n");
  create("no_glbl.v", "module t(output q); assign q = glbl.GSR; endmodule\n");
  create("waits.v", "module t(input a); initial wait (a) $finish; endmodule\n");
  create("core.vhd", "");
  create("a\"b.v", "");
  std::string report;
  for (const char* file : {"macro.v", "iface.sv", "inc.v", "missing.v", "no_glbl.v", "waits.v",
                           "core.vhd", "absent.v", "${a}.v", "a\"b.v"}) {
    report += without(folder / "", complaint([&] { verilate({file}); })) + "\n\n";
  }
  expect_golden("bad_rtl.txt", report);
}

TEST_F(VendorRtl, PastTheLimitOfLoopsTheOptionIsNamed) {
  // A newer Verilator needs no unrolling.
  const std::string message = complaint([&] { verilate({shift_of(5000)}); });
  if (message != "(accepted)") {
    EXPECT_THAT(message, HasSubstr("longer_shift.v:7: Verilator must unroll this loop"));
  }
}

}  // namespace
}  // namespace ubft
