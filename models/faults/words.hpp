// Internal. Faults in words, for warnings and for the story of a run.
#pragma once

#include <string>

#include "models/faults/link_fault.hpp"
#include "models/faults/node_fault.hpp"

namespace ubft {

/// Such as "the `loss` fault", or "the `drop` fault of replica 2 for LOCK".
std::string name_of(const LinkFault& fault);
std::string name_of(const NodeFault& fault);

/// Such as "replica 0 crashes".
std::string start_in_words(const LinkFault& fault);
std::string start_in_words(const NodeFault& fault);

/// Such as "replica 0 restarts after its crash".
std::string end_in_words(const LinkFault& fault);
std::string end_in_words(const NodeFault& fault);

}  // namespace ubft
