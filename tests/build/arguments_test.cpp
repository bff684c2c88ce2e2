// The arguments of ubft_verilate() and ubft_add_simulator().
#include <gmock/gmock.h>

#include <iterator>
#include <sstream>

#include "sim/build/strings.hpp"
#include "tests/support/golden.hpp"
#include "tests/support/shell.hpp"

namespace ubft {
namespace {

using testing::HasSubstr;

class CMakeArguments : public Shell {
 protected:
  /// A project with the real functions and program, which only verilates: nothing is compiled.
  Outcome configure(std::string_view call) {
    create("CMakeLists.txt", fmt::format(R"(
        cmake_minimum_required(VERSION 3.22)
        project(user LANGUAGES NONE)
        set(VERILATOR_BIN "{0}")
        include("{1}/../cmake/Verilate.cmake")
        include("{1}/../cmake/Simulator.cmake")
        add_executable(ubft::verilate IMPORTED)
        set_target_properties(ubft::verilate PROPERTIES IMPORTED_LOCATION "{2}")
        function(add_library name kind)
          add_custom_target(${{name}} DEPENDS ${{ARGN}})
        endfunction()
        foreach(command target_compile_options target_include_directories target_link_libraries)
          function(${{command}})
          endfunction()
        endforeach()
        {3})",
                                         UBFT_VERILATOR, UBFT_TESTS_DIR, UBFT_SIM, call));
    return run(UBFT_CMAKE " -G Ninja -B build");
  }

  Outcome build() { return run(UBFT_CMAKE " --build build --target m"); }

  /// The first error's text, on one line.
  static std::string message_in(const Outcome& outcome) {
    std::istringstream text(std::string(between(outcome.err, "(message):", "Call Stack")));
    return joined(std::vector<std::string>(std::istream_iterator<std::string>(text), {}), " ");
  }
};

TEST_F(CMakeArguments, AnOlderVerilatorGetsOneSentence) {
  create("verilator-config.cmake", "set(VERILATOR_ROOT /old)");
  create("verilator-config-version.cmake", "set(PACKAGE_VERSION 4.228)");
  const Outcome outcome =
      run(UBFT_CMAKE " -G Ninja -B build -Dverilator_DIR=$PWD " UBFT_TESTS_DIR "/..");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_EQ(message_in(outcome),
            "ubft-sim needs Verilator 5.006 or later, and the one in /old is older.");
}

TEST_F(CMakeArguments, AnUnknownOneIsAnErrorWhereverItLands) {
  std::string report;
  for (const char* call : {"ubft_verilate(m TOP t TRACEE SOURCES t.v)",
                           "ubft_verilate(m TOP t SOURCES t.v PARAMETER A=1)",
                           "ubft_verilate(m TOP t SOURCES t.v PARAMETERS A=1 TRACEE)",
                           "ubft_verilate(m TOP t SOURCES t.v DEFINES OFF)",
                           "ubft_verilate(m TOP t SOURCES t.v INCLUDE_DIRS . trace)",
                           "ubft_verilate(m TOP t SOURCES t.v VERILATOR_OPTIONS -Wall TRACEE)",
                           "ubft_verilate(m SOURCES t.v)",
                           "ubft_add_simulator(m CORE core.toml SOURCES t.v NOSYSTEMC)",
                           "ubft_add_simulator(m CORE core.toml TOP t SOURCES t.v)",
                           "ubft_add_simulator(m SOURCES t.v)"}) {
    report += fmt::format("{}\n  {}\n", call, message_in(configure(call)));
  }
  expect_golden("bad_cmake.txt", report);
}

TEST_F(CMakeArguments, AmongEmptyModulesItTakesTheRtlToTell) {
  create("t.v", "module t(input clk); STARTUPE3 startup(.CLK(clk)); endmodule");
  configure("ubft_verilate(m TOP t SOURCES t.v EMPTY_MODULES STARTUPE3 TRACEE)");
  EXPECT_THAT(build().out, HasSubstr("unknown argument TRACEE after EMPTY_MODULES"));
}

TEST_F(CMakeArguments, ReachVerilatorAsTheyWereWritten) {
  run("mkdir inc 'a b;$c' && echo '`define TWO 2' >inc/two.vh");
  create("a b;$c/t.v", R"(`include "two.vh"
      module t #(parameter P = 0) (input [`TWO + `FOUR + `EIGHT + P:0] a);
        ila_0 ila(.probe0(a));
      endmodule)");
  const Outcome configured = configure(R"(
      ubft_verilate(m TOP t SOURCES "a b;$c/t.v" INCLUDE_DIRS inc DEFINES "FOUR=2 + 2"
                    PARAMETERS P=1 VERILATOR_OPTIONS -DEIGHT=8 EMPTY_MODULES ila_0))");
  ASSERT_EQ(configured.code, 0) << configured.err;
  const Outcome built = build();
  ASSERT_EQ(built.code, 0) << built.out;
  EXPECT_THAT(contents("build/m.verilated/Vm.h"), HasSubstr("(&a,15,0)"));
}

TEST_F(CMakeArguments, AChangeToAListOrToWhatItNamesIsVerilated) {
  run("cp -r '" UBFT_TESTS_DIR "'/build/vendor_rtl/* .");
  configure("ubft_verilate(m TOP t SOURCES list.f)");
  EXPECT_EQ(build().code, 0);
  EXPECT_THAT(build().out, HasSubstr("no work to do"));
  for (const std::string file : {"list.f", "inc.v", "inc/w.vh"}) {
    run("sleep 0.02; touch " + file);
    EXPECT_THAT(build().out, HasSubstr("Verilating m")) << file;
  }
}

}  // namespace
}  // namespace ubft
