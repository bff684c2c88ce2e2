"""From a core to its score."""

import json
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from core import Core
from mutation.hunt import Hunt, Tier
from mutation.journal import Journal
from mutation.mutant import Mutant, digest, planted, sample
from mutation.proof import COMPARE, READ, is_equivalent
from mutation.report import Report, read_reasons
from mutation.scenarios import generated_scenarios, scenarios_in
from mutation.simulators import Run, Simulators
from mutation.source import Source
from runner import as_text
from settings import Mutants
from stage import JOBS, BadSettings, Job, Missing
from synth import find_yosys

MOST_MUTANTS = 1000  # in one model; Verilator takes too long over many more
MOST_FUZZ_SEEDS = 100_000
RUNS_AT_A_TIME = 50  # so that few are prepared in vain, once every mutant is caught


class Campaign:
    def __init__(self, core: Core, settings: Mutants, out: Path) -> None:
        try:
            from mutation.sites import all_mutants
        except ModuleNotFoundError:
            raise Missing(
                f"{sys.executable} lacks pyslang: `pip install pyslang==11.0.0`"
            ) from None
        if not 1 <= settings.count <= MOST_MUTANTS:
            raise BadSettings(f"the number of mutants must be from 1 to {MOST_MUTANTS}")
        if not 0 <= settings.fuzz_seeds <= MOST_FUZZ_SEEDS:
            raise BadSettings(f"the number of fuzz seeds must be from 0 to {MOST_FUZZ_SEEDS}")
        self._core, self._settings, self._out = core, settings, out.absolute()
        self._reasons = read_reasons(core.path(settings.survivors))
        self._scenarios = scenarios_in(core.scenarios(), settings.replicas)
        self._corpus = scenarios_in([core.path(it) for it in settings.corpus], settings.replicas)
        self._yosys = find_yosys()

        folder = self._out / "rtl"
        self._design = design = core.design(folder)
        self._source = Source(core.ask("preprocess", folder))
        given = dict(it[2:].split("=", 1) for it in design.options if it.startswith("-G"))
        sizes = [{design.size_parameter: it} for it in design.sizes if design.size_parameter]
        self._population = all_mutants(
            self._source,
            Source(core.ask("preprocess", folder, "-DSYNTHESIS")),
            design.top,
            ([f"{key}={value}" for key, value in (given | size).items()] for size in sizes or [{}]),
        )
        self._sample = sample(self._population, settings.count, settings.seed)
        self.journal = Journal(self._out / "journal.jsonl")

    def plant(self, file: Path) -> None:
        text = planted(self._source, self._sample)
        if not file.exists() or file.read_bytes() != text:  # or it would be built again
            file.write_bytes(text)

    def hunt(self, mutated: Path) -> Report:
        timers = frozenset(it.partition(".")[0] for it in self._design.timers)
        simulators = Simulators(self._core.simulator, mutated.absolute(), timers)
        with ThreadPoolExecutor(JOBS) as pool:
            hunt = Hunt(self._sample, simulators, self.journal, pool)
            for tier in self._tiers(hunt):
                for first in range(0, len(tier.runs), RUNS_AT_A_TIME):
                    if hunt.alive:
                        hunt.through(tier._replace(runs=tier.runs[first : first + RUNS_AT_A_TIME]))
                        say(f"{len(hunt.alive)} mutants are left after {len(hunt.results)} runs")
            say(f"trying to prove that {len(hunt.alive)} mutants change nothing")
            proved = zip(hunt.alive, pool.map(self._is_equivalent, hunt.alive), strict=True)
            equivalent = [mutant for mutant, is_proved in proved if is_proved]
        return Report(
            self._population, self._sample, self._settings.seed, hunt, self._reasons, equivalent
        )

    def finish(self, report: Report) -> int:
        (self._out / "mutants.json").write_text(json.dumps(report.to_json(), indent=1))
        print(as_text(f"\n{report}"))
        if new := report.new_survivors():
            file = self._core.path(self._settings.survivors)
            print(as_text(f"FAIL: catch each new survivor, or give its reason in {file}"))
        return 1 if new else 0

    def _tiers(self, hunt: Hunt) -> Iterator[Tier]:
        together = self._settings.together
        runs = [Run(it) for it in self._scenarios]
        # A scenario may be all that catches a mutant, so no other mutant may hide that one.
        yield Tier("the scenarios", runs, together=1)
        seeds = {
            it.scenario: hunt.control(it)["seed"] for it in runs if hunt.results.get(it) == "pass"
        }
        for later in range(1, self._core.settings.regress.seeds):
            runs = [Run(scenario, seed + later) for scenario, seed in seeds.items()]
            yield Tier("the scenarios", runs, together)
        yield Tier("the corpus", [Run(it) for it in self._corpus], together)
        if hunt.alive and (count := self._settings.fuzz_seeds):
            job = Job(self._out / "fuzz")
            files = generated_scenarios(self._core, job, count, self._settings.replicas)
            yield Tier("the search", [Run(it) for it in files], together)

    def _is_equivalent(self, mutant: Mutant) -> bool:
        key = (READ, COMPARE, digest(self._source.text), mutant.name, mutant.homes)
        return self.journal.recall(lambda: is_equivalent(self._source, mutant, self._yosys), *key)


def say(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)
