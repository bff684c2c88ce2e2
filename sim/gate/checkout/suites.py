"""The stages that run tests: as built, under sanitizers, and on the other Verilator."""

import subprocess
from pathlib import Path

from checkout.tree import BUILD, ROOT, TOOLS, build, configure, our_core, regress_three
from stage import JOBS, Failed, Job, Missing, from_apt, last_line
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


def check_waves(job: Job, simulator: Path) -> None:
    """The newer Verilator has another FST writer, and attaches models to it in another way."""
    run = (str(simulator), "run", "--to=10", "--waves")
    job.run(*run, "run.vcd", cwd=job.folder, or_fail="it writes no waves")
    if (job.folder / "run.vcd").read_text().count("$scope module ports ") != 3:
        raise Failed("its waves lack some replica's ports")
    limited = ["prlimit", "--fsize=9000", *run, "run.fst"]
    code = subprocess.run(limited, cwd=job.folder, capture_output=True, check=False).returncode
    if code != 3:
        raise Failed(f"a full disk gives exit code {code}, not 3")


def verilators(job: Job) -> str:
    newer = TOOLS / "bin/verilator"
    if not newer.exists():
        raise Missing(
            "the other Verilator is missing: ./dev installs it, given micromamba or conda"
        )
    versions = [
        subprocess.check_output([it, "--version"], text=True).split()[1]
        for it in (our_core().verilator, newer)
    ]
    if versions[0] == versions[1]:
        raise Missing(f"build/ uses Verilator {versions[0]} too: apt install verilator")

    digests = []
    for folder in (BUILD, configure(job, "tools")):
        build(job, "ubft-sim-native_3", folder=folder)
        runs = regress_three(job, folder / "partial/ubft-sim-native_3")["runs"]
        digests.append({(it["scenario"], it["seed"]): (it["digest"], it["result"]) for it in runs})
    if differing := [run for run, digest in digests[0].items() if digests[1][run] != digest]:
        scenario, seed = differing[0]
        raise Failed(
            f"{len(differing)} runs differ, such as {Path(scenario).name} with seed {seed}"
        )
    check_waves(job, ROOT / "build-tools/partial/ubft-sim-native_3")
    return f"{len(digests[0])} equal digests on {' and '.join(versions)}"
