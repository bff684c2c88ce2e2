#include "sim/regress/regression.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "models/base/bits.hpp"
#include "models/base/error.hpp"
#include "sim/regress/plan.hpp"

namespace ubft {

Shard Shard::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos)
    throw InputError(quote(text) + " is not of the form I/N, as in 2/8");
  const Shard shard{parse_unsigned(text.substr(0, slash), Plan::kMostRuns),
                    parse_unsigned(text.substr(slash + 1), Plan::kMostRuns)};
  if (shard.index == 0 || shard.index > shard.count)
    throw InputError(quote(text) + " is no shard: I counts from 1 to N");
  return shard;
}

std::size_t Regression::Group::count(std::string_view result) const {
  return static_cast<std::size_t>(std::ranges::count(runs, result, &RunRecord::result));
}

void Regression::sort_runs() {
  const auto key = [](const auto& it) { return std::tie(it.scenario, it.seed); };
  std::ranges::sort(runs, {}, key);
  std::ranges::sort(bundles, {}, key);
}

std::size_t Regression::count(std::string_view result) const {
  if (search) return search->runs_with(result);
  return static_cast<std::size_t>(std::ranges::count(runs, result, &RunRecord::result));
}

std::string_view Regression::result() const {
  if (count("fail") > 0) return "fail";
  if (not_run() > 0 || (search && !search->is_complete)) return "incomplete";
  // A shard may hold only skipped runs and yet be part of a whole that passes.
  return count("pass") == 0 && shard.count == 1 ? "skip" : "pass";
}

std::string Regression::tally() const {
  std::string text = fmt::format("{} passed, {} failed", count("pass"), count("fail"));
  if (count("skip") > 0) text += fmt::format(", {} skipped", count("skip"));
  if (not_run() > 0) text += fmt::format(", {} not run", not_run());
  return shard.count == 1 ? text
                          : fmt::format("{}, in shard {}/{}", text, shard.index, shard.count);
}

std::map<std::string, std::uint64_t> Regression::reached() const {
  if (search) return search->reached;
  std::map<std::string, std::uint64_t> counts;
  for (const RunRecord& run : runs) {
    for (const auto& [name, times] : run.reached) ++counts[name];
  }
  return counts;
}

std::map<std::string, std::uint64_t> Regression::warnings() const {
  std::map<std::string, std::uint64_t> counts;
  for (const RunRecord& run : runs) {
    for (const std::string& warning : run.warnings) ++counts[run.scenario + ": " + warning];
  }
  return counts;
}

std::vector<Regression::Group> Regression::by_check() const {
  std::vector<Group> groups;
  std::map<std::string_view, std::size_t> places;
  for (const RunRecord& run : runs) {
    if (run.result != "fail") continue;
    const auto [place, is_new] = places.try_emplace(run.check, groups.size());
    if (is_new) groups.push_back({run.check});
    groups[place->second].runs.push_back(&run);
  }
  return groups;
}

std::uint64_t Regression::failures_in(const Group& check) const {
  return search && search->finds.contains(check.name) ? search->finds.at(check.name).runs
                                                      : check.runs.size();
}

std::vector<Regression::Group> Regression::by_scenario() const {
  std::vector<Group> groups;
  for (const RunRecord& run : runs) {
    if (groups.empty() || groups.back().name != run.scenario) groups.push_back({run.scenario});
    groups.back().runs.push_back(&run);
  }
  return groups;
}

const Regression::Bundle* Regression::bundle_of(const RunRecord& run) const {
  const auto key = [](const auto& it) { return std::tie(it.scenario, it.seed); };
  const auto found = std::ranges::lower_bound(bundles, key(run), {}, key);
  return found != bundles.end() && key(*found) == key(run) ? &*found : nullptr;
}

Regression Regression::merge(const std::vector<std::string>& files) {
  Regression whole;
  std::map<std::uint64_t, std::string> sources;  // by shard
  for (const std::string& file : files) {
    Regression part = read(file);
    if (sources.empty()) whole = {part.plan, part.rtl_hash, part.planned, part.shard};
    const auto require = [&](bool same, std::string_view what) {
      if (!same)
        throw InputError(
            fmt::format("{} and {} do not belong together: {}", files.front(), file, what));
    };
    require(part.rtl_hash == whole.rtl_hash, "they ran different RTL");
    require(part.plan == whole.plan && part.planned == whole.planned,
            "they ran different scenarios, seeds or releases");
    require(part.shard.count == whole.shard.count,
            fmt::format("they are shards of {} and of {}", whole.shard.count, part.shard.count));
    if (const auto [other, is_new] = sources.emplace(part.shard.index, file); !is_new) {
      throw InputError(fmt::format("shard {}/{} is repeated: {} and {}", part.shard.index,
                                   part.shard.count, other->second, file));
    }
    if (part.search) (whole.search ? *whole.search : whole.search.emplace()).add(*part.search);
    std::ranges::move(part.runs, std::back_inserter(whole.runs));
    std::ranges::move(part.bundles, std::back_inserter(whole.bundles));
  }
  std::vector<std::uint64_t> missing;
  for (std::uint64_t index = 1; index <= whole.shard.count && missing.size() < 20; ++index) {
    if (!sources.contains(index)) missing.push_back(index);
  }
  if (!missing.empty()) {
    throw InputError(fmt::format("missing {} of {} shards: {}", whole.shard.count - sources.size(),
                                 whole.shard.count, fmt::join(missing, ", ")));
  }
  whole.shard = {};
  whole.sort_runs();
  return whole;
}

}  // namespace ubft
