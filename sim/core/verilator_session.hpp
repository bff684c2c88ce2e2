// Keeps the include path of release 0.1 working.
#pragma once

#include "sim/kernel/verilator_session.hpp"
