// Internal. Tells clocks and resets by their names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ubft {

/// Splits a name into lower-case parts without digits: `smr_txMeta0` gives "smr", "tx" and "meta".
std::vector<std::string> parts_of(std::string_view name);

bool has_part(std::string_view name, const std::vector<std::string_view>& parts);

bool names_clock(std::string_view name);
bool names_clock_enable(std::string_view name);
bool names_reset(std::string_view name);
bool names_active_low(std::string_view reset);

}  // namespace ubft
