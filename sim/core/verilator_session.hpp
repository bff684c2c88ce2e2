// The path that release 0.1 gave this header.
#pragma once

#include "sim/kernel/verilator_session.hpp"
