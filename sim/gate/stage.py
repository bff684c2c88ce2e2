"""What every stage of a gate is made from."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

JOBS = len(os.sched_getaffinity(0))


class Failed(Exception):
    """The stage found something wrong. The text is its line in the table."""


class Missing(Failed):
    """The stage could not run on this machine."""


class BadSettings(Exception):
    """A file of the user's makes no sense, so no stage runs."""


@dataclass(frozen=True)
class Job:
    """One stage at work: where its files go, and its log."""

    folder: Path

    @property
    def log(self) -> Path:
        return self.folder.with_suffix(".log")

    def note(self, text: str) -> None:
        with self.log.open("a", errors="replace") as log:
            print(text, file=log)

    def attempt(
        self, *command: str | Path, cwd: Path | None = None, env: Mapping[str, str] = {}
    ) -> tuple[int, str]:
        """Runs a command into the log, and returns its exit code and what it printed."""
        self.note("$ " + shlex.join(map(str, command)))
        with self.log.open("a+", errors="replace") as log:
            start = log.tell()
            code = subprocess.call(
                command,
                cwd=cwd,
                env={**os.environ, **env},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
            log.seek(start)
            return code, log.read()

    def run(
        self,
        *command: str | Path,
        or_fail: str,
        cwd: Path | None = None,
        env: Mapping[str, str] = {},
    ) -> str:
        code, output = self.attempt(*command, cwd=cwd, env=env)
        if code != 0:
            raise Failed(or_fail)
        return output


# A stage returns its line in the table, or raises Failed.
Stage = Callable[[Job], str]


def from_apt(program: str, package: str = "") -> str:
    if found := shutil.which(program):
        return found
    raise Missing(f"{program} is missing: apt install {package or program}")


def last_line(output: str, holding: str = "") -> str:
    lines = [line.strip() for line in output.splitlines() if holding in line and line.strip()]
    return lines[-1] if lines else ""
