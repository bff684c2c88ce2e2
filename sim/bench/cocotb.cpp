#include "sim/bench/cocotb.hpp"

#include "models/io/files.hpp"
#include "models/io/program.hpp"

namespace ubft::bench {
namespace {

// The cluster is saturated after about 2,500 cycles.
constexpr Cycle kClusterCycles = 50'000;

void run_test(const std::string& model, const std::string& test,
              const std::filesystem::path& folder) {
  run_program({UBFT_PEER_PYTHON, UBFT_PEER_SCRIPT, UBFT_PEER_MODELS "/" + model, test, folder},
              "cocotb");
}

/// The test times itself, to leave out starting Python and reading the traffic.
Job timed_test(const std::string& model, Cycle cycles, const std::filesystem::path& folder) {
  return [=] {
    constexpr std::size_t kLongestNumber = 64;
    run_test(model, "timed", folder);
    return static_cast<double>(cycles) / std::stod(read_file(folder / "seconds", kLongestNumber));
  };
}

}  // namespace

bool has_cocotb() { return !std::string_view(UBFT_PEER_PYTHON).empty(); }

Job cocotb_cluster(const Floor& floor, const std::filesystem::path& folder) {
  floor.write_pins(folder, kClusterCycles);
  run_test("cluster", "verify", folder);
  return timed_test("cluster", kClusterCycles, folder);
}

Job cocotb_fifo(const FifoTraffic& traffic, const std::filesystem::path& folder) {
  return timed_test("axis_fifo", traffic.write(folder), folder);
}

}  // namespace ubft::bench
