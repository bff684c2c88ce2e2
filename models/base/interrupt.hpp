// Internal. Lets Ctrl-C and SIGTERM end a command between two cycles, so that it can close its
// files.
#pragma once

#include <csignal>
#include <stdexcept>

namespace ubft {

/// The signal that came, or 0. Signals belong to the process, so this is the one global.
inline volatile std::sig_atomic_t interrupting_signal = 0;

/// Only a program may call this; a library must leave its host's signals alone.
inline void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM}) {
    std::signal(number, [](int caught) { interrupting_signal = caught; });
  }
}

inline bool interrupted() { return interrupting_signal != 0; }

class Interrupted : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

}  // namespace ubft
