"""The stages that run tests: as built, and under sanitizers."""

from pathlib import Path

from checkout.tree import BUILD, build, configure
from stage import JOBS, Failed, Job, from_apt, last_line
from synth import find_yosys


def ctest(job: Job, folder: Path, *options: str) -> str:
    code, output = job.attempt(
        "ctest",
        "--test-dir",
        folder,
        f"-j{JOBS}",
        "--output-on-failure",
        "--no-tests=error",
        "--timeout",
        "600",
        "--output-junit",
        job.folder / "junit.xml",
        *options,
    )
    tally = last_line(output, " tests passed, ").partition(", ")[2]
    if code != 0:
        raise Failed(tally or "no test ran")
    return tally


def test(job: Job) -> str:
    from_apt("tshark")
    from_apt("xvfb-run", "xvfb")
    build(job, "all")
    return ctest(job, BUILD, "-LE", "slow|own_stage")


def examples(job: Job) -> str:
    find_yosys()
    build(job, "ubft-sim")
    return ctest(job, BUILD, "-L", "slow")


def sanitize(job: Job) -> str:
    folder = configure(job, "sanitize")
    build(job, "sanitized_tests", folder=folder)
    return ctest(job, folder, "-L", "asan", "-E", "LargerCluster")
