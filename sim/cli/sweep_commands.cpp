#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdio>

#include "models/base/interrupt.hpp"
#include "models/base/size.hpp"
#include "sim/cli/commands.hpp"
#include "sim/core/design.hpp"
#include "sim/sweep/csv.hpp"
#include "sim/sweep/plot.hpp"
#include "sim/sweep/sweeps.hpp"

namespace ubft::cli {
namespace {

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

/// Checks its files before a sweep, and writes and compares after it.
class Reports {
 public:
  Reports(const SweepArguments& arguments, const std::vector<Curve::Column>& columns)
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
      catch_interrupts();            // to remove their drafts
      std::signal(SIGHUP, SIG_IGN);  // half a curve is of no use, so it outlives its terminal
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

}  // namespace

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
  Reports reports(arguments, sweep.columns());
  return reports.finish(
      sweep.run(print_line),
      {fmt::format("RDMA {} on {} (simulated time)", arguments.op, sweep.profile.name), "bytes",
       "throughput (MiB/s)", "latency (us)"},
      sweep.bundled_reference());
}

ExitCode sweep_consensus(const ConsensusSweepArguments& arguments) {
  ConsensusSweep sweep{
      .profile = Profile::load(arguments.profile),
      .sizes = {linked_design().traits().sizes.begin(), linked_design().traits().sizes.end()}};
  if (arguments.replicas) sweep.sizes = {size_from(*arguments.replicas)};
  sweep.max_in_flight = read_count("--max-in-flight", arguments.max_in_flight, sweep.max_in_flight)
                            .value_or(sweep.max_in_flight);
  Reports reports(arguments, ConsensusSweep::columns());
  return reports.finish(sweep.run(print_line),
                        ConsensusSweep::labels("Consensus on " + sweep.profile.name), {});
}

ExitCode sweep_failover(const ConsensusSweepArguments& arguments) {
  const FailoverSweep sweep{Profile::load(arguments.profile),
                            size_from(arguments.replicas.value_or("3"))};
  Reports reports(arguments, FailoverSweep::columns());
  return reports.finish(sweep.run(print_line),
                        {fmt::format("A leader's crash on {} (simulated time)", sweep.profile.name),
                         "time (us)", "decisions per second", "longest latency (us)", true},
                        {});
}

}  // namespace ubft::cli
