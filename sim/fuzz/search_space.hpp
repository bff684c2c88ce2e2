#pragma once

#include "sim/scenario/scenario.hpp"

namespace ubft {

/// Internal. What every scenario of a search must keep to.
struct SearchSpace {
  CoreTraits core;
  /// Says what the core needs from its host, and which replicas take proposals. If it has no
  /// proposals, the core works on its memory and gets only delays.
  std::optional<Scenario> base;
  /// Without this the stack is that of `base`, or else any bundled one.
  std::optional<Profile> profile;

  /// Takes the core's own scenario as the base. Throws InputError.
  static SearchSpace of(const CoreTraits& core, const std::optional<Profile>& profile = {});

  /// Whether the base works for only one cluster size.
  [[nodiscard]] bool has_one_size() const;
  /// A bit for each replica that takes proposals.
  [[nodiscard]] std::uint32_t proposers() const;
  /// Why a scenario lies outside this space, if it does.
  [[nodiscard]] std::optional<std::string> excludes(const Scenario& scenario) const;
  /// Equal for two spaces whose searches belong together.
  [[nodiscard]] std::string fingerprint() const;
};

}  // namespace ubft
