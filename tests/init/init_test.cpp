// `init`, as a user meets it. tests/cores/examples.sh also compiles a project and runs it.
#include <gmock/gmock.h>

#include "tests/support/golden.hpp"
#include "tests/support/shell.hpp"

namespace ubft {
namespace {

using testing::HasSubstr;

class Init : public Shell {
 protected:
  Init() {
    run("cp -r '" UBFT_TESTS_DIR
        "'/{init/{vitis,by_hand.sv},kernels/narrow/narrow_kernel.v} . && mkdir own && "
        "cp '" UBFT_TESTS_DIR "'/../examples/own-core/*.{v,dat} own");
  }

  /// Runs Verilator as the project's build would, which also checks its ports.
  Outcome verilate(const std::string& project) {
    return run(fmt::format(UBFT_CMAKE
                           " -S {0} -B {0}/build -G Ninja && cd {0}/build && "
                           "ninja $(basename *_native.request .request).verilated/fast.cpp",
                           project));
  }
};

TEST_F(Init, WritesAProjectAndSaysWhatItGuessed) {
  expect_golden(
      "init.txt",
      transcript(
          {"ubft-sim-none init vitis/src/hdl --out a", "grep -v find_package a/CMakeLists.txt",
           "cat a/core.toml a/gate.toml a/scenarios/first.toml",
           "rm vitis/scale.xml; ubft-sim-none init vitis --top scale --out b | grep 'write\\|from'",
           "ubft-sim-none init narrow_kernel.v --out c", "cat c/scenarios/first.toml",
           "ubft-sim-none init by_hand.sv --out d", "ubft-sim-none init own"}));
}

TEST_F(Init, RefusesWhatItCannotUseAndWritesNothing) {
  create("macro.v", "module t(input clk); xpm_fifo_sync f(.wr_clk(clk)); endmodule");
  create("bench.v", "module bench; endmodule");
  expect_golden(
      "bad_init.txt",
      transcript(
          {"ubft-sim-none init absent.v", "mkdir empty; ubft-sim-none init empty",
           "ubft-sim-none init bench.v", "ubft-sim-none init narrow_kernel.v by_hand.sv",
           "ubft-sim-none init narrow_kernel.v --top narow_kernel", "ubft-sim-none init macro.v",
           "sed -i s/0x01C/0xZ/ vitis/scale.xml; ubft-sim-none init vitis",
           "sed -i '/<.args>/d' vitis/scale.xml; ubft-sim-none init vitis",
           "touch empty.xml; ubft-sim-none init vitis empty.xml",
           "echo mine >gate.toml; ubft-sim-none init narrow_kernel.v", "cat gate.toml core.toml",
           "ubft-sim-none init macro.v --empty xpm_fifo_sync --out a | tail -n 8"}));
}

TEST_F(Init, AUsersTextStaysText) {
  const std::string rtl = "'a b;c $d $<f> #g'";
  const Outcome written = run(fmt::format(
      "mv own {0} && ubft-sim-none init {0} --out 'my project' && grep data_files my*/core.toml",
      rtl));
  EXPECT_THAT(written.out, HasSubstr("\"../a b;c $d $<f> #g/sequencer_qpn_rom.dat\""));
  const Outcome built = verilate("'my project'");
  EXPECT_EQ(built.code, 0) << built.out << built.err;
}

TEST_F(Init, EachDeclaredSizeIsVerilatedAndNoOther) {
  run("ubft-sim-none init by_hand.sv --out a && sed -i 's/^replicas = .3./replicas = [4, 16]/' "
      "a/core.toml");
  EXPECT_EQ(verilate("a").code, 0);
  EXPECT_EQ(run("cd a/build/*.verilated; ls *[0-9].h").out,
            "Vby_hand_sim_native_16.h\nVby_hand_sim_native_4.h\n");
}

TEST_F(Init, EveryWrongPortIsNamedBeforeAnythingIsCompiled) {
  run("ubft-sim-none init narrow_kernel.v --out a && "
      "sed -i 's/\"ap_clk\"/\"clk\"/; s/\"smr_tx_data\"/\"input_r\"/' a/core.toml && " UBFT_CMAKE
      " -S a -B a/build -G Ninja");
  const Outcome built = run("ninja -C a/build -k 0 narrow_kernel-sim_core");
  EXPECT_THAT(built.out, HasSubstr("narrow_kernel lacks a port: unknown port \"clk\""));
  EXPECT_THAT(built.out, HasSubstr("port input_r_TVALID of narrow_kernel must be an output"));
  EXPECT_THAT(built.out, testing::Not(HasSubstr("Building CXX")));
}

}  // namespace
}  // namespace ubft
