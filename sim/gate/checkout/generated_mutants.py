"""`./dev mutants --generate`: the score of our own core."""

import argparse
import dataclasses
import os
import re
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from checkout.tree import BUILD, TOOLS, build
from core import Core
from mutation.campaign import Campaign, say
from mutation.journal import Journal
from mutation.mutant import Mutant
from mutation.process import Ending, execute_with, patience
from mutation.simulators import LONGEST_CONTROL, hash_of
from stage import Failed, Job

PROGRAMS = BUILD / "mutants"
SETTINGS = ("count", "seed", "fuzz_seeds", "corpus", "replicas", "together")
FAILED_TEST = re.compile(r"\[  FAILED  \] (\w+\.\w+)")


def add_generate_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("generated mutants; rtl/gate.toml has the defaults")
    add = group.add_argument
    add("--generate", dest="count", type=int, metavar="N", help="score a sample of N mutants")
    add("--seed", type=int, metavar="S", help="decides the sample")
    add("--fuzz-seeds", type=int, metavar="N", help="how many seeds of the search to try")
    add("--corpus", action="append", type=os.path.abspath, metavar="DIR", help="more scenarios")
    add("--replicas", type=int, metavar="N", help="run only clusters of this size")
    add("--together", type=int, metavar="N", help="the most mutants that share a run")


def given_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    return {it: getattr(arguments, it) for it in SETTINGS if getattr(arguments, it) is not None}


def make(job: Job, *targets: str) -> None:
    say(f"building {targets[0]}, with its log in {job.log}")
    build(job, *targets)


def catching_block_tests(survivors: list[Mutant], journal: Journal) -> dict[Mutant, str]:
    program = PROGRAMS / "mutated-block-tests"

    def run(mutants: list[Mutant], cpu_seconds: float) -> tuple[Ending, list[str]]:
        with tempfile.TemporaryDirectory() as folder:
            options = ("--gtest_brief=1", "--gtest_fail_fast")
            return execute_with(
                mutants, program, *options, cwd=Path(folder), cpu_seconds=cpu_seconds
            )

    control, differing = run([], LONGEST_CONTROL)
    if control.code != 0:
        raise Failed(f"{program} fails with no mutant switched on")

    def failing_test(mutant: Mutant) -> str:
        ending, _ = run([mutant], patience(control.cpu_seconds))
        failed = FAILED_TEST.search(ending.output)
        return "" if ending.code == 0 else failed[1] if failed else "program, by a crash or a hang,"

    tests = {
        it: journal.recall(partial(failing_test, it), hash_of(program), it.name)
        for it in survivors
        if it.number in differing
    }
    return {mutant: test for mutant, test in tests.items() if test}


def score(arguments: argparse.Namespace) -> int:
    os.environ.setdefault("UBFT_YOSYS", str(TOOLS / "bin/yosys"))
    out = arguments.out / "generated"
    out.mkdir(parents=True, exist_ok=True)
    job = Job(out / "build")
    job.log.write_text("")
    make(job, "unmutated", "ubft_verilate")
    core = Core.read(BUILD / "tests/mutants/unmutated.gate")
    settings = dataclasses.replace(core.settings.mutants, **given_settings(arguments))
    campaign = Campaign(core, settings, out)
    campaign.plant(PROGRAMS / "planted.sv")
    make(job, "mutated")
    report = campaign.hunt(PROGRAMS / "mutated")
    if report.survivors():
        make(job, "mutated-block-tests")
        report.block_tests = catching_block_tests(report.survivors(), campaign.journal)
    return campaign.finish(report)
