// Internal. Which module is the top, and which others it uses.
#pragma once

#include "sim/build/outline.hpp"
#include "sim/init/offer.hpp"

namespace ubft {

/// The one module that only test benches use. Throws InputError if that is not plain.
std::string guess_top(const Outline& outline);

/// The top and all that it uses, each after what it uses, and one copy of each. Throws InputError
/// for copies that differ, if nothing speaks for one of them.
std::vector<const Outline::Unit*> units_under(const std::string& top, const Outline& outline,
                                              const Offer& offer);

}  // namespace ubft
