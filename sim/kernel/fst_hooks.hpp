// Included ahead of the FST writer of newer Verilators, which aborts after a failed write. This
// lets it go on, so that Waves finds the file cut short and says so. Verilator documents no
// hook for it, as it does for its other fatal errors.
#pragma once

#include <cstdio>
#include <cstdlib>

#define abort() fflush(stderr)
