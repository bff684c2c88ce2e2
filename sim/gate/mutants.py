"""Plants each bug of tests/mutants in a copy of the RTL, and says what catches it."""

import argparse
from functools import partial
from pathlib import Path
from typing import Any

from checkout.generated_mutants import FAILED_TEST, add_generate_arguments, given_settings, score
from checkout.tree import BUILD, build, fuzz_three, regress_three
from runner import add_arguments, exit_with, run_stages
from stage import Failed, Job, Stage

FUZZ_SEEDS = 1000


def first_failure(results: dict[str, Any]) -> str | None:
    for run in results["runs"]:
        if run["result"] != "fail":
            continue
        check = run["failures"][0]["check"]
        if check.startswith("worker."):
            raise Failed(f"ERROR: {run['failures'][0]['message']}")
        return f"{check}, in {Path(run['scenario']).stem} with seed {run['seed']}"
    return None


def catcher(job: Job, name: str, has_block: bool, needs_a_fault: bool) -> str | None:
    """What catches the mutant, if anything. Tries whole runs first, and then block tests."""
    simulator, block_tests = BUILD / "mutants" / f"mutant-{name}", f"mutant-{name}-tests"
    make(job, simulator.name)
    one_by_one = ("--fail-fast", "--jobs=1")
    if needs_a_fault and (
        found := first_failure(fuzz_three(job, simulator, FUZZ_SEEDS, *one_by_one))
    ):
        return found
    if found := first_failure(regress_three(job, simulator, *one_by_one)):
        return found
    if not has_block:
        return None
    make(job, block_tests)
    code, output = job.attempt(BUILD / "mutants" / block_tests, "--gtest_brief=1")
    failed = FAILED_TEST.search(output)
    if code != 0 and not failed:
        raise Failed("ERROR: the block's tests crashed")
    return failed[1] if failed else None


def make(job: Job, target: str) -> None:
    try:
        build(job, target)
    except Failed:
        stale = "no longer applies" in job.log.read_text(errors="replace")
        raise Failed(f"ERROR: it no longer {'applies' if stale else 'builds'}") from None


def hunt(name: str, has_block: bool, needs_a_fault: bool, job: Job) -> str:
    if caught := catcher(job, name, has_block, needs_a_fault):
        return f"caught by {caught}"
    raise Failed("SURVIVED")


def control(job: Job) -> str:
    """Checks that the unchanged RTL passes. Otherwise every mutant would seem caught."""
    build(job, "ubft-sim-native_3", "rtl_tests")
    job.run(BUILD / "tests/rtl_tests", "--gtest_brief=1", or_fail="the RTL fails its block tests")
    if regress_three(job, BUILD / "partial/ubft-sim-native_3")["result"] != "pass":
        raise Failed("the RTL fails its scenarios")
    return "the RTL as it is passes"


def main() -> int:
    parser = argparse.ArgumentParser("./dev mutants", description=__doc__)
    add_arguments(parser, BUILD / "gate/mutants", "MUTANT")
    add_generate_arguments(parser)
    arguments = parser.parse_intermixed_args()
    if given_settings(arguments):
        if arguments.count is None or arguments.stages or arguments.junit:
            parser.error("options for generated mutants need --generate, and no name or --junit")
        return score(arguments)
    stages: dict[str, Stage] = {"control": control}
    for file, needs_a_fault in (("list.txt", False), ("protocol_list.txt", True)):
        for line in (BUILD / "mutants" / file).read_text().splitlines():
            name, *block = line.split()
            stages[name] = partial(hunt, name, bool(block), needs_a_fault)
    arguments.stages += ["control"] if arguments.stages else []
    return run_stages(stages, arguments, "mutant")


if __name__ == "__main__":
    exit_with(main)
