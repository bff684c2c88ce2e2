// Internal. Which module is the top, and which others it uses.
#pragma once

#include "sim/build/outline.hpp"
#include "sim/init/offer.hpp"

namespace ubft {

/// The one module that nothing but test benches use. Throws InputError if there is no clear choice.
std::string guess_top(const Outline& outline);

/// The top module and every unit that it uses, with one copy of each. A unit comes after the units
/// that it uses. Throws InputError if copies differ and there is no reason to prefer one.
std::vector<const Outline::Unit*> units_under(const std::string& top, const Outline& outline,
                                              const Offer& offer);

}  // namespace ubft
