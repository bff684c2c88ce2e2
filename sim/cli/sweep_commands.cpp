#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <memory>

#include "models/base/interrupt.hpp"
#include "models/base/size.hpp"
#include "models/io/csv.hpp"
#include "sim/cli/commands.hpp"
#include "sim/cli/options.hpp"
#include "sim/kernel/design.hpp"
#include "sim/sweep/plot.hpp"
#include "sim/sweep/sweeps.hpp"

namespace ubft::cli {
namespace {

struct SweepArguments {
  std::string profile = "vitis-roce";
  std::string csv;
  std::string plot;
  std::string against;
  std::optional<std::string> tolerance;
  bool only_worse = false;
  bool no_skip = false;
};

struct RdmaSweepArguments : SweepArguments {
  std::string op = "write";
  std::optional<std::string> min_size, max_size, count, mtu, inline_limit;
  bool split = false;
};

struct ConsensusSweepArguments : SweepArguments {
  std::optional<std::string> replicas, max_in_flight;
};

void print_line(const std::string& line) {
  say(line + '\n');
  throw_if_interrupted();
}

double percent_from(std::string_view text) {
  if (text.ends_with('%')) text.remove_suffix(1);
  const std::optional<double> percent = csv::to_number(text, '.');
  if (!percent || *percent < 0)
    throw InputError(fmt::format("{} is not a percentage", quote(text)));
  return *percent;
}

int size_from(std::string_view text) {
  const std::vector<std::uint32_t>& sizes = linked_design().traits().sizes;
  std::vector<std::string> names(sizes.size());
  std::ranges::transform(sizes, names.begin(), [](auto size) { return std::to_string(size); });
  return static_cast<int>(sizes[choose("--replicas", text, {names.begin(), names.end()})]);
}

/// Checks the report files before a sweep. After the sweep, writes them and compares the curve.
class SweepReports {
 public:
  SweepReports(const SweepArguments& arguments, const std::vector<Curve::Column>& columns)
      : tolerance_{.only_worse = arguments.only_worse} {
    require_different_files({arguments.csv, arguments.plot, arguments.against});
    if (const auto percent = read_option("--tolerance", arguments.tolerance, percent_from)) {
      tolerance_.percent = *percent;
    }
    if (!arguments.against.empty()) {
      against_ = Reference::parse(read_file(arguments.against, Reference::kLargestFile),
                                  arguments.against, columns);
    }
    if (!arguments.csv.empty() || !arguments.plot.empty()) {
      catch_interrupts();            // so that an interrupt removes the draft files
      std::signal(SIGHUP, SIG_IGN);  // half a curve is useless, so survive a closed terminal
    }
    if (!arguments.csv.empty()) csv_.emplace(arguments.csv);
    if (!arguments.plot.empty()) plot_.emplace(arguments.plot);
  }

  /// `fallback` is plotted when there is nothing to compare with.
  ExitCode finish(const Curve& curve, const Plot::Labels& labels,
                  const std::optional<Reference>& fallback) {
    const std::optional<Reference>& overlay = against_ ? against_ : fallback;
    if (plot_) plot_->draw(labels, curve, overlay ? &*overlay : nullptr);
    if (csv_) {
      csv_->write(curve.to_csv());
      csv_->commit();
    }
    return against_ ? print_comparison(curve) : kPassed;
  }

 private:
  [[nodiscard]] ExitCode print_comparison(const Curve& curve) const {
    const Comparison comparison = compare(curve, against_->curve, tolerance_);
    if (comparison.figures == 0) {
      throw InputError(
          fmt::format("{}: it has no figure at any point of this sweep", against_->name));
    }
    say(fmt::format("\nAgainst {}: {} figures, off by at most {:.1f}%{}; the tolerance is {}%\n",
                    against_->name, comparison.figures, comparison.largest_percent,
                    tolerance_.only_worse ? " for the worse" : "", tolerance_.percent));
    if (comparison.rows_not_swept > 0) {
      say(fmt::format("Not compared: {} of its rows, which are not in this sweep\n",
                      comparison.rows_not_swept));
    }
    for (const std::string& column : against_->ignored_columns) {
      say(fmt::format("Not compared: its column {}\n", quote(column)));
    }
    for (const std::string& line : comparison.out_of_tolerance) say(fmt::format("{}\n", line));
    say(fmt::format("{}\n", comparison.out_of_tolerance.empty() ? "PASS" : "FAIL"));
    return comparison.out_of_tolerance.empty() ? kPassed : kCheckFailed;
  }

  Tolerance tolerance_;
  std::optional<Reference> against_;
  std::optional<OutputFile> csv_;
  std::optional<Plot> plot_;
};

ExitCode sweep_rdma(const RdmaSweepArguments& arguments) {
  const auto size = [](std::string_view text) { return parse_size(text, RdmaSweep::kLargestSize); };
  RdmaSweep sweep{.profile = Profile::load(arguments.profile),
                  .op = static_cast<std::uint8_t>(choose("--op", arguments.op, {"read", "write"})),
                  .min_size = read_option("--min-size", arguments.min_size, size),
                  .max_size = read_option("--max-size", arguments.max_size, size),
                  .count = read_count("--count", arguments.count, RdmaSweep::kLargestCount),
                  .inline_limit = read_option("--inline", arguments.inline_limit, size),
                  .split = arguments.split};

  if (const auto mtu = read_option("--mtu", arguments.mtu, size); mtu && mtu != sweep.profile.mtu) {
    if (*mtu < 256 || *mtu > 4096 || !std::has_single_bit(*mtu)) {
      throw InputError(fmt::format("--mtu: {} is not 256, 512, 1024, 2048 or 4096", *mtu));
    }
    sweep.profile.mtu = static_cast<std::uint32_t>(*mtu);
  }
  SweepReports reports(arguments, sweep.columns());
  return reports.finish(
      sweep.run(print_line),
      {fmt::format("RDMA {} on {} (simulated time)", arguments.op, sweep.profile.name), "bytes",
       "throughput (MiB/s)", "latency (us)"},
      sweep.bundled_reference());
}

ExitCode sweep_consensus(const ConsensusSweepArguments& arguments) {
  ConsensusSweep sweep{
      .profile = Profile::load(arguments.profile),
      .sizes = {linked_design().traits().sizes.begin(), linked_design().traits().sizes.end()},
      .skip_idle = !arguments.no_skip};
  if (arguments.replicas) sweep.sizes = {size_from(*arguments.replicas)};
  sweep.max_in_flight = read_count("--max-in-flight", arguments.max_in_flight, sweep.max_in_flight)
                            .value_or(sweep.max_in_flight);
  SweepReports reports(arguments, ConsensusSweep::columns());
  return reports.finish(sweep.run(print_line),
                        ConsensusSweep::labels("Consensus on " + sweep.profile.name), {});
}

ExitCode sweep_failover(const ConsensusSweepArguments& arguments) {
  const FailoverSweep sweep{Profile::load(arguments.profile),
                            size_from(arguments.replicas.value_or("3")), !arguments.no_skip};
  SweepReports reports(arguments, FailoverSweep::columns());
  return reports.finish(sweep.run(print_line),
                        {fmt::format("A leader's crash on {} (simulated time)", sweep.profile.name),
                         "time (us)", "decisions per second", "longest latency (us)", true},
                        {});
}

/// `options`, followed by the options that every sweep takes.
std::vector<Option> with_sweep_options(SweepArguments& it, std::vector<Option> options) {
  options.insert(
      options.end(),
      {profile_option(it.profile),
       no_skip_option(it.no_skip),
       {"--csv", &it.csv, "FILE", "Write the curve"},
       {"--plot", &it.plot, "FILE", "Draw it, as .svg or .png"},
       {"--against", &it.against, "FILE", "Compare with a CSV"},
       needing("--against",
               {"--tolerance", &it.tolerance, "PCT", "How far a figure may be off (default: 10)"}),
       needing("--against", {"--only-worse", &it.only_worse, "", "Let any better figure pass"})});
  return options;
}

}  // namespace

Command rdma_sweep_command() {
  const auto it = std::make_shared<RdmaSweepArguments>();
  return {"rdma", "The RoCE model, over doubling sizes",
          with_sweep_options(
              *it, {{"--op", &it->op, "write|read", "Default: write"},
                    {"--min-size", &it->min_size, "S", "Such as 64 (the default) or 4KiB"},
                    {"--max-size", &it->max_size, "S", "Default: 64MiB, or the profile's limit"},
                    {"--count", &it->count, "N", "Transfers per size"},
                    {"--mtu", &it->mtu, "N", "Replace the profile's MTU"},
                    {"--inline", &it->inline_limit, "N", "Send writes up to this size inline"},
                    {"--split", &it->split, "", "Cut a transfer over the limit into requests"}}),
          [it] { return sweep_rdma(*it); }, "sweep"};
}

Command consensus_sweep_command() {
  const auto it = std::make_shared<ConsensusSweepArguments>();
  return {"consensus", "The core, over load and cluster size",
          with_sweep_options(*it, {{"--replicas", &it->replicas, "N", "Only this size"},
                                   {"--max-in-flight", &it->max_in_flight, "N", "Default: 4096"}}),
          [it] { return sweep_consensus(*it); }, "sweep"};
}

Command failover_sweep_command() {
  const auto it = std::make_shared<ConsensusSweepArguments>();
  return {"failover", "The core, over time, as its leader crashes",
          with_sweep_options(*it, {{"--replicas", &it->replicas, "N", "Default: 3"}}),
          [it] { return sweep_failover(*it); }, "sweep"};
}

}  // namespace ubft::cli
