"""Runs a program that may hang or crash."""

import contextlib
import math
import os
import resource
import signal
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from mutation.mutant import Mutant
from stage import Missing

FROM_OUTSIDE = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL)


class Ending(NamedTuple):
    code: int  # negative for a signal
    cpu_seconds: float
    output: str

    @property
    def is_out_of_time(self) -> bool:
        return self.code == -signal.SIGXCPU


def execute(
    *command: str | Path, cwd: Path, cpu_seconds: float, env: Mapping[str, str] = {}
) -> Ending:
    """The limit is on processor time, so that a busy machine does not change a verdict."""
    with (cwd / "output").open("w+", errors="replace") as output:
        child = subprocess.Popen(
            command,
            cwd=cwd,
            env={**os.environ, **env},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        # A lower limit that the child has inherited stays.
        with contextlib.suppress(ProcessLookupError, ValueError):
            resource.prlimit(child.pid, resource.RLIMIT_CORE, (0, 0))
            hard = resource.getrlimit(resource.RLIMIT_CPU)[1]
            resource.prlimit(child.pid, resource.RLIMIT_CPU, (math.ceil(cpu_seconds), hard))
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if -child.returncode in FROM_OUTSIDE:
            raise Missing(f"{Path(command[0]).name} was ended by signal {-child.returncode}")
        output.seek(0)
        return Ending(child.returncode, usage.ru_utime + usage.ru_stime, output.read())


def execute_with(
    mutants: Iterable[Mutant], *command: str | Path, cwd: Path, cpu_seconds: float
) -> tuple[Ending, list[str]]:
    """Switches on the mutants. With none, also gives the numbers of those that would differ."""
    names, notes = " ".join(it.name for it in mutants), cwd / "differed"
    notes.write_text("")
    env = {"UBFT_MUTANTS": names} | ({} if names else {"UBFT_MUTANTS_DIFFERED": str(notes)})
    return execute(*command, cwd=cwd, cpu_seconds=cpu_seconds, env=env), notes.read_text().split()


def patience(usual_cpu_seconds: float) -> float:
    """A core that hangs is caught in simulated time, which can take far longer than a good run."""
    return 120 + 50 * usual_cpu_seconds
