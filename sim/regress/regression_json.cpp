#include "models/base/context.hpp"
#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/io/escape.hpp"
#include "models/io/files.hpp"
#include "models/io/json.hpp"
#include "sim/regress/plan.hpp"
#include "sim/regress/regression.hpp"

namespace ubft {
namespace {

constexpr int kDeepestNesting = 32;

/// The JSON library copies and prints values recursively, so deep nesting could overflow the stack.
bool nests_too_deep(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size() && depth <= kDeepestNesting; ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == '"') {
      in_string = !in_string;
    } else if (!in_string) {
      depth += static_cast<int>(text[i] == '[' || text[i] == '{') -
               static_cast<int>(text[i] == ']' || text[i] == '}');
    }
  }
  return depth > kDeepestNesting;
}

RunRecord record_of(const Json& run) {
  RunRecord record{.json = to_line(run),
                   .scenario = run.at("scenario"),
                   .seed = run.at("seed"),
                   .result = run.at("result"),
                   .reproduce = run.value("reproduce", ""),
                   .cycles = run.at("cycles"),
                   .decisions = run.at("decisions"),
                   .decisions_per_s = run.at("decisions_per_s"),
                   .wall_s = run.at("wall_s")};
  choose("result", record.result, {"pass", "fail", "skip"});
  if (const Json& p50 = run.at("latency_us").at("p50"); !p50.is_null())
    record.latency_p50_us = p50.get<double>();
  if (run.contains("reached")) run["reached"].get_to(record.reached);
  if (run.contains("warnings")) run["warnings"].get_to(record.warnings);
  if (record.result == "skip") record.message = run.at("skipped_because");
  if (record.result == "fail") {
    const Json& first = run.at("failures").at(0);
    record.check = first.at("check");
    Failure failure{
        record.check, first.at("cycle"), {}, first.value("port", ""), first.at("message")};
    if (first.contains("replica")) failure.replica = first["replica"].get<int>();
    record.message = record.check.starts_with("worker.") ? record.check + ": " + failure.message
                                                         : describe(failure);
  }
  return record;
}

Json json_of(const SearchSummary& search) {
  Json finds = Json::object();
  for (const auto& [check, find] : search.finds) {
    finds[check] = {{"runs", find.runs},
                    {"first_run", find.first_run},
                    {"processor_s", find.processor_s},
                    {"reproduce", find.reproduce}};
  }
  return {{"stored", search.stored},
          {"processor_s", search.processor_s},
          {"complete", search.is_complete},
          {"corpus", search.corpus},
          {"coverage", search.coverage},
          {"combinations", search.combinations},
          {"finds", finds}};
}

SearchSummary search_of(const Json& regression) {
  const Json& json = regression.at("search");
  SearchSummary search{.passed = regression.at("passed"),
                       .skipped = regression.at("skipped"),
                       .stored = json.at("stored"),
                       .processor_s = json.at("processor_s"),
                       .is_complete = json.at("complete"),
                       .corpus = json.at("corpus"),
                       .coverage = json.at("coverage"),
                       .combinations = json.at("combinations")};
  if (regression.contains("reached")) regression["reached"].get_to(search.reached);
  for (const auto& [check, it] : json.at("finds").get_ref<const Json::object_t&>())
    search.finds[check] = {it.at("runs"), it.at("first_run"), it.at("processor_s"),
                           it.at("reproduce")};
  return search;
}

/// Whether it lists no more runs than it can have made.
bool fits_its_plan(const Regression& it) {
  if (it.search)
    return it.runs.size() <= it.count("fail") && it.search->stored <= it.search->runs();
  return it.planned <= Plan::kMostRuns && it.runs.size() <= it.shard.share_of(it.planned);
}

Regression regression_of(const Json& json) {
  if (!json.contains("runs") || !json.contains("shard"))
    throw InputError("this is not what `regress --json` writes");
  if (json.at("format") != Regression::kFormat) {
    throw InputError(fmt::format("it has format {}, but this release reads format {}",
                                 json["format"].dump(), Regression::kFormat));
  }
  Regression regression{json.at("plan"), json.at("rtl_hash"), json.at("planned"),
                        Shard::parse(json["shard"].get<std::string>())};
  for (const Json& run : json["runs"].get_ref<const Json::array_t&>())
    regression.runs.push_back(record_of(run));
  for (const Json& it : json.at("bundles")) {
    regression.bundles.push_back(
        {it.at("scenario"), it.at("seed"), it.at("folder"), it.at("explanation")});
  }
  if (json.contains("search")) regression.search = search_of(json);
  if (!fits_its_plan(regression)) throw InputError("its runs do not fit its plan");
  return regression;
}

}  // namespace

RunRecord RunRecord::of(std::string_view result_json,
                        const std::function<std::string()>& reproduce) {
  Json run = Json::parse(result_json);
  if (run["result"] == "fail") run["reproduce"] = reproduce();
  return record_of(run);
}

RunRecord RunRecord::as_found(const std::string& file, double processor_s) const {
  Json run = Json::parse(json);
  run["scenario"] = file;
  run["found_after_s"] = processor_s;
  return record_of(run);
}

Regression Regression::read(const std::filesystem::path& file) {
  const std::string text = read_file(file, kLargestFile);
  try {
    if (nests_too_deep(text))
      throw InputError(fmt::format("it nests deeper than {} levels", kDeepestNesting));
    return regression_of(Json::parse(text));
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();  // starts with the library's own ID for the error
    throw InputError(fmt::format("{}: it is cut short or damaged: {}", file.string(),
                                 printable(cause.substr(cause.find(' ') + 1, 200))));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

std::string Regression::to_json() const {
  Json json{{"format", kFormat},
            {"result", result()},
            {"version", UBFT_VERSION},
            {"rtl_hash", rtl_hash},
            {"plan", plan},
            {"planned", planned},
            {"shard", fmt::format("{}/{}", shard.index, shard.count)},
            {"passed", count("pass")},
            {"failed", count("fail")},
            {"skipped", count("skip")},
            {"groups", Json::array()},
            {"bundles", Json::array()},
            {"runs", Json::array()}};
  if (!reached().empty()) json["reached"] = reached();
  if (search) json["search"] = json_of(*search);
  for (const Group& it : by_check()) {
    json["groups"].push_back(
        {{"check", it.name}, {"runs", failures_in(it)}, {"reproduce", it.runs[0]->reproduce}});
  }
  for (const auto& [scenario, seed, folder, explanation] : bundles) {
    json["bundles"].push_back(
        {{"scenario", scenario}, {"seed", seed}, {"folder", folder}, {"explanation", explanation}});
  }
  for (const RunRecord& run : runs) json["runs"].push_back(Json::parse(run.json));
  return to_line(json, 2);
}

}  // namespace ubft
