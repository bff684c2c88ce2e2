#include "sim/init/hierarchy.hpp"

#include <map>
#include <tuple>

#include "models/base/error.hpp"
#include "models/base/format.hpp"
#include "models/io/files.hpp"
#include "sim/build/strings.hpp"
#include "sim/init/names.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;
using Unit = Outline::Unit;

constexpr std::size_t kMostNamesShown = 12;
constexpr int kDeepestHierarchy = 256;

bool could_be_hardware(const Unit& unit) {
  return unit.kind == "module" && unit.has_ports && !names_test_bench(unit.name);
}

class Walk {
 public:
  Walk(const Outline& outline, const Offer& offer) : offer_(&offer) {
    for (const Unit& unit : outline.units) copies_[unit.name].push_back(&unit);
    for (const Outline::File& file : outline.files) files_[file.path] = &file;
  }

  void visit(const std::string& name, const fs::path& user, int depth) {
    if (!copies_.contains(name) || !seen_.insert(name).second) return;
    if (depth > kDeepestHierarchy)
      throw InputError(fmt::format("modules nest deeper than the limit of {}", kDeepestHierarchy));
    const Unit& unit = best_copy(name, user);
    for (const auto* scopes : {&files_.at(unit.file)->loose_scopes, &unit.scopes}) {
      for (const std::string& scope : *scopes) visit(scope, unit.file, depth + 1);
    }
    for (const Outline::Instance& instance : unit.instances)
      visit(instance.module, unit.file, depth + 1);
    units.push_back(&unit);
  }

  std::vector<const Unit*> units;

 private:
  /// Prefers a copy that the user named, then the copy nearest to `user`, then the copy that HLS
  /// synthesises.
  [[nodiscard]] const Unit& best_copy(const std::string& name, const fs::path& user) const {
    const auto merit = [&](const Unit* copy) {
      const auto shared = std::ranges::mismatch(copy->file, user).in2;
      return std::tuple(!offer_->in_folders.contains(copy->file),
                        std::distance(user.begin(), shared),
                        copy->file.parent_path() == user.parent_path(),
                        holds(copy->file.string(), "/syn/verilog/"));
    };
    const Unit* best = std::ranges::max(copies_.at(name), {}, merit);
    for (const Unit* copy : copies_.at(name)) {
      if (merit(copy) != merit(best) || copy->hash == best->hash || copy->file == best->file)
        continue;
      throw InputError(fmt::format(
          "{} and {} declare {} in different ways. Name only the folder that you mean, or name "
          "one of these files as well as the folder",
          shell_path(best->file), shell_path(copy->file), name));
    }
    return *best;
  }

  const Offer* offer_;
  std::map<std::string, std::vector<const Unit*>> copies_;
  std::map<fs::path, const Outline::File*> files_;
  std::set<std::string> seen_;
};

}  // namespace

std::string guess_top(const Outline& outline) {
  std::set<std::string> modules;
  for (const Unit& unit : outline.units) {
    if (could_be_hardware(unit)) modules.insert(unit.name);
  }
  std::set<std::string> tops = modules;
  std::set<std::string> parents;
  for (const Unit& unit : outline.units) {
    for (const Outline::Instance& instance : unit.instances) {
      if (!could_be_hardware(unit) || instance.module == unit.name) continue;
      tops.erase(instance.module);
      if (modules.contains(instance.module)) parents.insert(unit.name);
    }
  }
  if (tops.empty())
    throw InputError("the sources declare no module with ports, other than test benches");

  // If only one candidate uses other modules, the rest are most likely unused parts of a library.
  std::erase_if(parents, [&](const std::string& name) { return !tops.contains(name); });
  if (tops.size() == 1 || parents.size() == 1) return *(tops.size() == 1 ? tops : parents).begin();
  std::vector<std::string> shown(tops.begin(), tops.end());
  if (shown.size() > kMostNamesShown) {
    shown.resize(kMostNamesShown);
    shown.emplace_back("...");
  }
  throw InputError("say with --top which module is the top: " + joined(shown, ", "));
}

std::vector<const Unit*> units_under(const std::string& top, const Outline& outline,
                                     const Offer& offer) {
  if (outline.find(top) == nullptr) {
    std::set<std::string_view> names;
    for (const Unit& unit : outline.units) names.insert(unit.name);
    throw InputError("--top: " +
                     unknown_name("module", top, std::vector(names.begin(), names.end())));
  }
  Walk walk(outline, offer);
  walk.visit(top, {}, 0);
  return walk.units;
}

}  // namespace ubft
