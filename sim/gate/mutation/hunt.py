"""Finds a run that catches each mutant, with as few simulations as it can."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from typing import NamedTuple

from mutation.journal import Journal
from mutation.mutant import Mutant, digest
from mutation.simulators import Control, Run, Simulators, hash_of


class Catch(NamedTuple):
    check: str
    tier: str
    run: Run


class Tier(NamedTuple):
    name: str
    runs: Sequence[Run]
    together: int  # the most mutants that share a run


class Hunt:
    def __init__(
        self,
        mutants: Sequence[Mutant],
        simulators: Simulators,
        journal: Journal,
        pool: Executor,
    ) -> None:
        self.alive = list(mutants)
        self.catches: dict[Mutant, Catch] = {}
        self.survived: Counter[Mutant] = Counter()  # only runs in which it could differ
        self.results: dict[Run, str] = {}  # with no mutant
        self._simulators = simulators
        self._journal = journal
        self._pool = pool
        # A verdict outlives the sample. Which mutants differ in a run does not.
        self._core, self._sample = hash_of(simulators.plain), hash_of(simulators.mutated)

    def control(self, run: Run) -> Control:
        return self._journal.recall(
            lambda: self._simulators.control(run), self._core, self._sample, run.identity
        )

    def through(self, tier: Tier) -> None:
        runs = tier.runs
        controls = dict(zip(runs, self._pool.map(self.control, runs), strict=True))
        self.results |= {run: control["result"] for run, control in controls.items()}
        differing = {run: set(control["differing"]) for run, control in controls.items()}

        def suspects(run: Run) -> list[Mutant]:
            return [it for it in self.alive if it.number in differing[run]]

        def promise(run: Run) -> float:
            """The catches to hope for, over the cost of trying one mutant."""
            return sum(map(self._risk, suspects(run))) / (1 + controls[run]["work"])

        while controls:
            run = max(controls, key=promise)
            self._try(tier, run, controls.pop(run), suspects(run))

    def _risk(self, mutant: Mutant) -> float:
        """The chance that the next run catches it."""
        return 1 / (1 + self.survived[mutant])

    def _try(self, tier: Tier, run: Run, control: Control, suspects: list[Mutant]) -> None:
        key = (self._core, run.identity, tier.together > 1)

        def judge(group: Sequence[Mutant]) -> None:
            check = self._simulators.failing_check(run, control, group)
            if check and len(group) > 1:
                judge(group[: len(group) // 2])
                judge(group[len(group) // 2 :])
                return
            for mutant in group:
                self._journal.put(check, *key, mutant.name, mutant.change)

        def verdict(mutant: Mutant) -> str | None:
            check: str | None = self._journal.get(*key, mutant.name, mutant.change)
            return check

        # One mutant may hide another, so each run gets other groups.
        untried = [it for it in suspects if verdict(it) is None]
        untried.sort(key=lambda it: digest(key[1], it.name))
        list(self._pool.map(judge, self._groups(untried, tier.together)))
        for mutant in suspects:
            if check := verdict(mutant):
                self.catches[mutant] = Catch(check, tier.name, Run(run.scenario, control["seed"]))
                self.alive.remove(mutant)
            else:
                self.survived[mutant] += 1

    def _groups(self, mutants: Sequence[Mutant], together: int) -> Iterator[list[Mutant]]:
        """Groups that will probably pass. There are at least two, to part any pair now and then."""
        largest = min(together, (len(mutants) + 1) // 2)
        group: list[Mutant] = []
        for mutant in mutants:
            if group and (len(group) >= largest or sum(map(self._risk, [*group, mutant])) > 1):
                yield group
                group = []
            group.append(mutant)
        if group:
            yield group
