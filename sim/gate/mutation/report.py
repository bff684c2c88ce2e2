"""The score, and what became of each mutant."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mutation.hunt import Hunt
from mutation.mutant import Mutant
from mutation.simulators import CRASHES, HANGS
from settings import line_of, read_toml
from stage import BadSettings


def read_reasons(file: Path) -> dict[str, str]:
    """The known survivors, each with its reason."""

    def checked(table: dict[str, Any], text: str) -> dict[str, str]:
        for name, reason in table.items():
            if not isinstance(reason, str) or not reason.strip():
                raise BadSettings(f"{line_of(name, text)}: `{name}` needs a reason, in quotes")
        return {name: " ".join(reason.split()) for name, reason in table.items()}

    return read_toml(file, checked)


@dataclass
class Report:
    population: list[Mutant]
    sample: list[Mutant]
    seed: int
    hunt: Hunt
    reasons: dict[str, str]
    equivalent: list[Mutant]
    block_tests: dict[Mutant, str] = field(default_factory=dict)  # that catch a survivor

    def survivors(self) -> list[Mutant]:
        return sorted(
            set(self.hunt.alive) - set(self.equivalent), key=lambda it: (it.place, it.name)
        )

    def new_survivors(self) -> list[Mutant]:
        return [it for it in self.survivors() if it.name not in self.reasons]

    def to_json(self) -> dict[str, Any]:
        return {
            "format": 1,
            "population": len(self.population),
            "seed": self.seed,
            "mutants": [self._row(it) for it in self.sample],
        }

    def _row(self, mutant: Mutant) -> dict[str, Any]:
        row = {
            "name": mutant.name,
            "file": mutant.place.file,
            "line": mutant.place.line,
            "kind": mutant.change.kind,
            "change": mutant.change.shown,
        }
        if catch := self.hunt.catches.get(mutant):
            where = {"scenario": str(catch.run.scenario), "seed": catch.run.seed}
            return row | {"result": "caught", "check": catch.check, "by": catch.tier} | where
        if mutant in self.equivalent:
            return row | {"result": "equivalent"}
        return row | {
            "result": "survived",
            "runs": self.hunt.survived[mutant],
            "reason": self.reasons.get(mutant.name),
            "block_test": self.block_tests.get(mutant),
        }

    def __str__(self) -> str:
        parts = (self._checks(), self._survivors(), self._notes(), self._score())
        return "\n\n".join(filter(None, map("\n".join, parts)))

    def _checks(self) -> Iterator[str]:
        for check, count in Counter(it.check for it in self.hunt.catches.values()).most_common():
            yield f"{count:>5}  {check}"

    def _survivors(self) -> Iterator[str]:
        for mutant in self.survivors():
            reason, runs = self.reasons.get(mutant.name), self.hunt.survived[mutant]
            yield f"{'listed' if reason else 'NEW'} {mutant.name}\n    {mutant}"
            yield f"    It passed {runs} runs." if runs else "    It differs in no run."
            if test := self.block_tests.get(mutant):
                yield f"    The block test {test} catches it."
            if reason:
                yield f"    Reason: {reason}"

    def _notes(self) -> Iterator[str]:
        for mutant, catch in self.hunt.catches.items():
            if verb := {HANGS: "hangs", CRASHES: "crashes"}.get(catch.check):
                scenario = os.path.relpath(catch.run.scenario)
                yield f"{mutant.name} {verb} the simulator in {scenario}, seed {catch.run.seed}."
        for run, result in self.hunt.results.items():
            if result == "fail":
                seed = "" if run.seed is None else f", seed {run.seed},"
                scenario = os.path.relpath(run.scenario)
                yield f"{scenario}{seed} fails with no mutant, and was left out."
        may_survive = set(self.population) - set(self.sample) | set(self.survivors())
        for name in sorted(self.reasons.keys() - {it.name for it in may_survive}):
            yield f"{name} is listed, but is caught, equivalent or gone."

    def _score(self) -> Iterator[str]:
        caught, survivors = len(self.hunt.catches), len(self.survivors())
        runs = Counter(self.hunt.results.values())["pass"]
        drawn = f"{len(self.sample)} of {len(self.population)}"
        yield f"{drawn} mutants, with seed {self.seed}, on {runs} runs:"
        for tier, count in Counter(it.tier for it in self.hunt.catches.values()).items():
            yield f"{count:>5}  caught by {tier}"
        yield f"{len(self.equivalent):>5}  proved to change nothing"
        blocks = f"; block tests catch {len(self.block_tests)}" if self.block_tests else ""
        yield f"{survivors:>5}  survived, {len(self.new_survivors())} of them new{blocks}"
        if judged := caught + survivors:
            yield f"Caught {caught} of {judged}: {1000 * caught // judged / 10}%"
