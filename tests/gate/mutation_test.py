"""The parts of sim/gate/mutation that need neither slang nor a core."""

import sys
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from runner_test import InFolder

from mutation.hunt import Hunt, Tier
from mutation.journal import Journal
from mutation.mutant import Change, Mutant, applied, planted, sample
from mutation.process import execute
from mutation.report import Report, read_reasons
from mutation.scenarios import scenarios_in
from mutation.simulators import CRASHES, Run, Simulators
from mutation.source import Place, Source, Span
from stage import BadSettings, Failed, Missing


def mutant(number, span=(0, 1), code="b"):
    change = Change("operator", "`a` becomes `b`", code)
    return Mutant(f"top-{number:08x}", Place("top.v", number), Span(*span), change, "x = a;", ())


class Text(unittest.TestCase):
    def test_places_follow_line_directives(self):
        source = Source('`line 7 "é.v" 1\na\n\nb\n`line 2 "c.v" 0\nc\n'.encode())
        places = [source.place(source.text.index(f"\n{it}\n") + 1) for it in "abc"]
        self.assertEqual(places, [("é.v", 7), ("é.v", 9), ("c.v", 2)])

    def test_switches_nest_and_keep_lines(self):
        source = Source(b"x = a +\nc;")
        mutants = [mutant(1, (4, 5)), mutant(2, (0, 10), ""), mutant(3, (4, 9), "d")]
        on = [f'$c1("UBFT_MUTANT(0x0000000{it}, ", 1\'b1, ")")' for it in range(4)]
        self.assertEqual(
            planted(source, mutants).decode(),
            f"begin if (!{on[2]}) x = ({on[3]} ? (d ) : (({on[1]} ? (b ) : (a )) +\nc )); end ",
        )
        self.assertEqual(applied(source, mutants[0]), b"x = (b ) +\nc;")

    def test_a_sample_is_uniform_and_steady(self):
        everyone = [mutant(it) for it in range(20)]
        drawn = Counter(it for seed in range(1000) for it in sample(everyone, 5, seed))
        self.assertTrue(all(200 < drawn[it] < 300 for it in everyone), drawn.values())
        first, *rest = sample(everyone, 5, 1)
        self.assertEqual(sample([it for it in everyone if it != first], 4, 1), rest)


class FakeSimulators:
    """Each scenario's name maps to its work, and to the sets of mutants that fail it."""

    def __init__(self, folder, scenarios, silent=()):
        self.plain = self.mutated = Path(__file__)
        self.scenarios, self.silent, self.tried = scenarios, silent, []
        self.runs = [Run(folder / name) for name in scenarios]
        for run in self.runs:
            run.scenario.write_text(run.scenario.name)

    def control(self, run):
        differing = [mutant(it).number for it in range(64) if it not in self.silent]
        work = self.scenarios[run.scenario.name][0]
        return {"result": "pass", "seed": 1, "work": work, "differing": differing}

    def failing_check(self, run, control, mutants):
        on = {it.place.line for it in mutants}
        self.tried.append((run.scenario.name, on))
        return "a.check" if any(it <= on for it in self.scenarios[run.scenario.name][1]) else ""


class Hunting(InFolder):
    def hunt(self, simulators, count, together=16):
        with ThreadPoolExecutor(1) as pool:
            journal = Journal(self.folder / "journal")
            hunt = Hunt([mutant(it) for it in range(count)], simulators, journal, pool)
            hunt.through(Tier("the scenarios", simulators.runs, together))
        return hunt

    def test_tries_the_cheap_run_first_and_only_what_may_differ(self):
        simulators = FakeSimulators(self.folder, {"dear": (99, [{0}]), "cheap": (1, [{0}])}, [2])
        hunt = self.hunt(simulators, 3)
        self.assertCountEqual(simulators.tried, [("cheap", {0}), ("cheap", {1}), ("dear", {1})])
        self.assertEqual(hunt.catches[mutant(0)].run.scenario.name, "cheap")

    def test_groups_save_runs_and_blame_only_who_fails_alone(self):
        scenarios = {f"s{it}": (it, [{1, 2}, {3, 4}, {5, 6}]) for it in range(40)}
        simulators = FakeSimulators(self.folder, scenarios | {"last": (99, [{7}])})
        self.assertEqual(list(self.hunt(simulators, 64).catches), [mutant(7)])
        self.assertLess(len(simulators.tried), 64 * 41 / 4)

    def test_mutants_can_be_kept_apart(self):
        simulators = FakeSimulators(self.folder, {f"s{it}": (it, []) for it in range(5)})
        self.hunt(simulators, 8, together=1)
        self.assertEqual([len(on) for _, on in simulators.tried], [1] * 40)

    def test_resumes_after_a_torn_journal(self):
        simulators = FakeSimulators(self.folder, {"only": (1, [{0}, {1}])})
        catches = self.hunt(simulators, 4).catches
        journal = self.folder / "journal"
        journal.write_bytes(journal.read_bytes()[:-3])
        for repeated in (1, 0):
            simulators.tried.clear()
            self.assertEqual(self.hunt(simulators, 4).catches, catches)
            self.assertEqual(len(simulators.tried), repeated)

    def test_the_score_leaves_out_only_what_is_proved(self):
        hunt = self.hunt(FakeSimulators(self.folder, {"only": (1, [{0}])}), 4)
        everyone = [mutant(it) for it in range(5)]
        reasons = {mutant(it).name: "harmless" for it in (0, 1, 4)}
        report = Report(everyone, everyone[:4], 1, hunt, reasons, [mutant(2)], {mutant(3): "A.B"})
        self.assertEqual(report.new_survivors(), [mutant(3)])
        text = str(report)
        self.assertIn("NEW top-00000003\n    top.v:3: `a` becomes `b`, in `x = a;`", text)
        self.assertIn("Caught 1 of 3: 33.3%", text)
        self.assertEqual([it[:12] for it in text.split("\n") if "gone" in it], ["top-00000000"])


class Programs(InFolder):
    def simulator(self, name, digest, first=""):
        result = f'"result":"pass","seed":1,"digest":"{digest}"'
        script = f"#!/bin/sh\n{first}\necho '{{{result}}}' > result.json\n"
        (self.folder / name).write_text(script)
        (self.folder / name).chmod(0o755)
        return self.folder / name

    def test_switches_that_change_a_digest_are_refused(self):
        simulators = Simulators(self.simulator("plain", "1"), self.simulator("mutated", "2"))
        with self.assertRaisesRegex(Failed, "with no mutant switched on"):
            simulators.control(Run(Path("a.toml")))

    def test_a_crash_is_a_verdict_and_an_interruption_or_bad_input_is_not(self):
        def check(ending):
            mutated = self.simulator("mutated", "1", ending)
            run, control = Run(Path("a.toml")), {"cpu_seconds": 0}
            return Simulators(mutated, mutated).failing_check(run, control, [mutant(1)])

        self.assertEqual(check("kill -SEGV $$"), CRASHES)
        self.assertRaises(Missing, check, "kill -TERM $$")
        self.assertRaises(BadSettings, check, "exit 2")

    def test_a_hang_is_ended(self):
        ending = execute(sys.executable, "-c", "while 1: pass", cwd=self.folder, cpu_seconds=1)
        self.assertTrue(ending.is_out_of_time)


class Files(InFolder):
    def test_a_survivor_needs_a_reason(self):
        file = self.folder / "survivors.toml"
        file.write_bytes(b'\xef\xbb\xbftop-1 = "why"\r\n')
        self.assertEqual(read_reasons(file), {"top-1": "why"})
        file.write_text('top-1 = "why"\ntop-2 = ""\n')
        with self.assertRaisesRegex(BadSettings, "survivors.toml:2: `top-2` needs a reason"):
            read_reasons(file)

    def test_a_folder_stands_for_its_scenarios_and_not_their_profiles(self):
        for name in ("stack", ".hidden", "resolved"):
            (self.folder / f"{name}.toml").write_text("")
        (self.folder / "a.toml").write_text('profile = "stack.toml"')
        self.assertEqual(scenarios_in([self.folder]), [self.folder / "a.toml"])
        self.assertRaises(BadSettings, scenarios_in, [self.folder / "absent"])
