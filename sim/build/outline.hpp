// Internal. What a design's files declare and use. Verilator reports that only for a complete
// design, so this reads the output of Verilator's preprocessor. It is not a full parser: it only
// looks for a few patterns.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace ubft {

struct Outline {
  /// Anything of the shape `module #(parameters) name (pins)`. A name is empty where the
  /// connection is by position.
  struct Instance {
    std::string module;
    std::vector<std::string> parameters, pins;
  };

  /// A module, package, interface or primitive.
  struct Unit {
    std::string kind, name;
    std::filesystem::path file;
    bool has_ports = false;
    std::vector<std::string> parameters;
    std::vector<Instance> instances;
    /// The names before a `::` or a `.`, or used as a type of port.
    std::set<std::string> scopes;
    /// A hash of the unit's tokens, to tell a copy from a different module with the same name.
    std::size_t hash = 0;
  };

  struct File {
    std::filesystem::path path;
    bool has_code = false;        // and not only macros
    bool has_loose_code = false;  // outside any unit
    std::set<std::string> loose_scopes;
    std::vector<std::filesystem::path> includes;
    /// The strings in this file that name a data file for `$readmemh` or `$readmemb`.
    std::vector<std::string> data_files;
  };

  /// The word that `text` has before each file.
  static constexpr std::string_view kNextFile = "ubft_next_file";

  std::string text;  // as the preprocessor gave it
  std::vector<File> files;
  std::vector<Unit> units;
  /// Headers whose code belongs where they are included.
  std::set<std::filesystem::path> fragments;

  /// What to give the preprocessor, so that its text shows where each file starts.
  static std::string including(const std::vector<std::filesystem::path>& files);
  static Outline read(std::string_view preprocessed,
                      const std::vector<std::filesystem::path>& files);

  [[nodiscard]] const Unit* find(std::string_view name) const;
  [[nodiscard]] std::vector<Instance> instances_of(std::string_view module) const;
};

}  // namespace ubft
