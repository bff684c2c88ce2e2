"""Runs one scenario, on the plain model or with some mutants switched on."""

import hashlib
import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from mutation.mutant import Mutant, digest
from mutation.process import Ending, execute_with, patience
from stage import BadSettings, Failed, Missing, last_line

# As `regress` names them.
HANGS, CRASHES = "worker.time_limit", "worker.survives"
LONGEST_CONTROL = 3600  # seconds


def hash_of(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


@dataclass(frozen=True)
class Run:
    scenario: Path
    seed: int | None = None  # or else the scenario's own

    @property
    def identity(self) -> str:
        return digest(hash_of(self.scenario), self.seed)


class Control(TypedDict):
    """A run with no mutant switched on."""

    result: str  # pass, fail or skip
    seed: int
    work: int  # the cycles that were not skipped, over all replicas
    cpu_seconds: float
    differing: list[str]  # the numbers of the mutants that could change it


class Simulation(NamedTuple):
    ending: Ending
    result: dict[str, Any]  # empty if the simulator gave none
    differing: list[str]


def simulate(
    simulator: Path, run: Run, mutants: Sequence[Mutant], cpu_seconds: float, *options: str
) -> Simulation:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        file, seed = folder / "result.json", [] if run.seed is None else [f"--seed={run.seed}"]
        command = ("run", str(run.scenario), *seed, "--verdict-only", f"--json={file}", *options)
        ending, differing = execute_with(
            mutants, simulator, *command, cwd=folder, cpu_seconds=cpu_seconds
        )
        if ending.code == 2:
            raise BadSettings(last_line(ending.output, "error: ").removeprefix("error: "))
        if ending.code == 3:
            raise Missing(last_line(ending.output).removeprefix("error: "))
        result = json.loads(file.read_bytes()) if ending.code in (0, 1, 77) else {}
        return Simulation(ending, result, differing)


@dataclass(frozen=True)
class Simulators:
    plain: Path
    mutated: Path
    timer_modules: frozenset[str] = frozenset()

    def control(self, run: Run) -> Control:
        """Also checks that the switches change nothing while they are off."""
        _, plain, _ = simulate(self.plain, run, [], LONGEST_CONTROL)
        if not plain:
            raise BadSettings(f"{run.scenario}: the run gave no result")
        if plain["result"] != "pass":
            return Control(result=plain["result"], seed=0, work=0, cpu_seconds=0, differing=[])
        ending, result, differing = simulate(self.mutated, run, [], LONGEST_CONTROL)
        if (result.get("result"), result.get("digest")) != ("pass", plain["digest"]):
            raise Failed(
                f"{run.scenario}, seed {plain['seed']}: with no mutant switched on, "
                f"{self.mutated.name} does not repeat the run of {self.plain.name}. The core may "
                "depend on its power-up state, or call a function with side effects"
            )
        return Control(
            result="pass",
            seed=result["seed"],
            work=(result["cycles"] - result["skipped_cycles"]) * result["replicas"],
            cpu_seconds=ending.cpu_seconds,
            differing=differing,
        )

    def failing_check(self, run: Run, control: Control, mutants: Sequence[Mutant]) -> str:
        """Empty if the run passes."""

        def check(*options: str) -> str:
            limit = patience(control["cpu_seconds"])
            ending, result, _ = simulate(self.mutated, run, mutants, limit, *options)
            if not result:
                return HANGS if ending.is_out_of_time else CRASHES
            return str(result["failures"][0]["check"]) if result["result"] == "fail" else ""

        found = check()
        # Skipping was proved exact for the timers as they were, so it must not be the cause.
        if found and len(mutants) == 1 and mutants[0].unit in self.timer_modules:
            unskipped = check("--no-skip")
            return found if unskipped == HANGS else unskipped
        return found
