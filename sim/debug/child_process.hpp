#pragma once

#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

namespace ubft {

/// Internal. Like fork(), but the child dies with its parent, whatever kills that. The child must
/// end with _exit(), since destructors would delete the parent's files.
inline pid_t fork_child() {
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child != 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);  // the parent died before that call
  // A terminal sends these signals to every process in the group. Let the parent handle them.
  for (const int number : {SIGINT, SIGHUP}) std::signal(number, SIG_IGN);
  std::signal(SIGTERM, SIG_DFL);
  return 0;
}

}  // namespace ubft
