// Included ahead of the FST writer of newer Verilators, which aborts after a failed write. This
// header lets the writer continue, so that Waves finds the file cut short and reports it. Verilator
// documents hooks for its other fatal errors, but none for this one.
#pragma once

#include <cstdio>
#include <cstdlib>

#define abort() fflush(stderr)
