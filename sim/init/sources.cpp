#include "sim/init/sources.hpp"

#include "sim/build/advice.hpp"
#include "sim/build/strings.hpp"
#include "sim/init/hierarchy.hpp"

namespace ubft {
namespace {

namespace fs = std::filesystem;
using Units = std::vector<const Outline::Unit*>;

/// The files that declare no unit, such as a file of macros that the others need. A file found in a
/// folder counts only if no other file includes it.
std::vector<fs::path> files_without_units(const Outline& outline, const Offer& offer) {
  std::set<fs::path> declaring;
  for (const Outline::Unit& unit : outline.units) declaring.insert(unit.file);
  std::set<fs::path> names_taken;
  for (const Outline::File& file : outline.files) {
    for (const fs::path& header : file.includes) names_taken.insert(header.filename());
  }
  std::vector<fs::path> files;
  for (const Outline::File& file : outline.files) {
    if (declaring.contains(file.path)) continue;
    const bool is_fragment = file.has_code && (is_header(file.path) || !file.has_loose_code);
    if (!offer.in_folders.contains(file.path) ||
        (!is_fragment && names_taken.insert(file.path.filename()).second)) {
      files.push_back(file.path);
    }
  }
  return files;
}

/// Macros first, then packages, lists, and the modules in the order in which they were given.
std::vector<fs::path> files_to_list(const Units& units, const Outline& outline,
                                    const Offer& offer) {
  std::vector<fs::path> listed;
  const auto list = [&](const fs::path& file) {
    if (!offer.in_lists.contains(file) && std::ranges::count(offer.rtl.files, file) > 0)
      add_once(listed, file);
  };
  const std::vector<fs::path> loose = files_without_units(outline, offer);
  for (const Outline::File& file : outline.files) {
    if (!file.has_code && std::ranges::count(loose, file.path) > 0) list(file.path);
  }
  for (const Outline::Unit* unit : units) {
    if (unit->kind == "package") list(unit->file);
  }
  std::ranges::for_each(loose, list);
  listed.insert(listed.end(), offer.lists.begin(), offer.lists.end());
  for (const fs::path& file : offer.rtl.files) {
    if (std::ranges::count(units, file, &Outline::Unit::file) > 0) list(file);
  }
  return listed;
}

void add_include_folders(const Outline::File& file, const Offer& offer, Sources& sources) {
  for (const fs::path& header : file.includes) {
    if (fs::exists(file.path.parent_path() / header.filename())) continue;
    for (const fs::path& folder : offer.header_folders) {
      if (header.string().starts_with(folder.string() + '/'))
        add_once(sources.include_folders, folder);
    }
  }
}

}  // namespace

Rtl Sources::rtl() const {
  Rtl rtl{.top = top, .empty_modules = debug_cores, .base = fs::current_path()};
  for (const fs::path& file : listed) rtl.add_source(file);
  for (const fs::path& folder : include_folders) rtl.add_include_folder(folder);
  return rtl;
}

Sources choose_sources(const std::vector<std::string>& named, const std::string& top,
                       const Verilator& verilator) {
  const Offer offer(named);
  const Outline outline = verilator.outline(offer.rtl);
  Sources sources{.top = top.empty() ? guess_top(outline) : top,
                  .top_is_guessed = top.empty(),
                  .other_files = offer.other_files,
                  .kernel_xml = offer.kernel_xml};
  const Units units = units_under(sources.top, outline, offer);
  sources.listed = files_to_list(units, outline, offer);
  sources.top_parameters = units.back()->parameters;
  sources.used = {units.back()->file};
  for (const Outline::Unit* unit : units) {
    add_once(sources.used, unit->file);
    for (const Outline::Instance& instance : unit->instances) {
      if (is_debug_core(instance.module) && outline.find(instance.module) == nullptr)
        add_once(sources.debug_cores, instance.module);
    }
  }
  for (const Outline::File& file : outline.files) {
    if (std::ranges::count(sources.used, file.path) +
            std::ranges::count(sources.listed, file.path) ==
        0) {
      if (!is_header(file.path) && !offer.in_lists.contains(file.path)) ++sources.unused;
      continue;
    }
    add_include_folders(file, offer, sources);
    for (const std::string& name : file.data_files) add_once(sources.data_files, name);
  }
  return sources;
}

}  // namespace ubft
