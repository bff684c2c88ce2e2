// Internal. Lets Ctrl-C, SIGTERM and SIGHUP end a command between two cycles, so that the command
// can close its files.
#pragma once

#include <csignal>
#include <stdexcept>

namespace ubft {

/// The signal that was caught, or 0. Signals belong to the process, so both flags are global.
inline volatile std::sig_atomic_t interrupting_signal = 0;
/// Whether a pipe has closed, as under `| head`. The command goes on, to write its files.
inline volatile std::sig_atomic_t reader_has_left = 0;

/// Only a program may call this; a library must leave its host's signals alone.
inline void catch_interrupts() {
  for (const int number : {SIGINT, SIGTERM}) {
    std::signal(number, [](int caught) { interrupting_signal = caught; });
  }
  // If SIGHUP was ignored, as under nohup, keep ignoring it.
  if (std::signal(SIGHUP, [](int caught) { interrupting_signal = caught; }) == SIG_IGN)
    std::signal(SIGHUP, SIG_IGN);
  std::signal(SIGPIPE, [](int /*caught*/) { reader_has_left = 1; });
}

inline bool interrupted() { return interrupting_signal != 0; }

class Interrupted : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

inline void throw_if_interrupted() {
  if (interrupted()) throw Interrupted("interrupted");
}

}  // namespace ubft
