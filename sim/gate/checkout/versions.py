"""The stages that try the versions of Verilator and fmt that other systems have."""

import json
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from checkout.tree import BUILD, ROOT, TOOLS, build, configure, our_core, regress_three
from stage import JOBS, Failed, Job, Missing

NOT_INSTALLED = "is missing: ./dev installs it, given micromamba, mamba or conda"


def version_of(verilator: str | Path) -> str:
    return subprocess.check_output([verilator, "--version"], text=True).split()[1]


def verilate_with(job: Job, verilator: Path) -> str:
    """Generates the C++ of each of our core's models, as the build would."""
    version = version_of(verilator)
    for model in sorted((BUILD / "sim/ubft").glob("ubft_*_[0-9].request")):
        request = job.folder / f"{version}-{model.name}"
        _, *rest = model.read_text().splitlines(keepends=True)
        request.write_text("".join([f"VERILATOR {verilator}\n", *rest]))
        command = (BUILD / "sim/build/ubft-verilate", "build", request, request.with_suffix(".d"))
        job.run(*command, or_fail=f"Verilator {version} refuses {model.stem}")
    return version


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
    others = sorted(TOOLS.glob("verilator-*/bin/verilator"))
    if not newer.exists() or not others:
        raise Missing(f"another Verilator {NOT_INSTALLED}")
    versions = [version_of(it) for it in (our_core().verilator, newer)]
    if versions[0] == versions[1]:
        raise Missing(f"build/ uses Verilator {versions[0]} too: apt install verilator")
    build(job, "ubft_verilate")
    verilated = " and ".join(verilate_with(job, it) for it in others)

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
    return f"{len(digests[0])} equal digests on {' and '.join(versions)}; verilated on {verilated}"


def fmt(job: Job) -> str:
    """Compiles all of our C++, tests included, without generating code."""
    header = TOOLS / "include/fmt/base.h"
    if not header.exists():
        raise Missing(f"the newest fmt {NOT_INSTALLED}")
    # Link fmt alone into a folder, so that the include path hides no other system library.
    (job.folder / "fmt").unlink(missing_ok=True)
    (job.folder / "fmt").symlink_to(header.parent)
    build(job, "all", "ubft-bench", "ubft_link_coverage")  # for the headers that are generated

    def compile_one(unit: dict[str, str]) -> None:
        command = (*shlex.split(unit["command"]), "-fsyntax-only", "-isystem", str(job.folder))
        failure = f"{Path(unit['file']).name} does not compile"
        job.run(*command, cwd=Path(unit["directory"]), or_fail=failure)

    commands = json.loads((BUILD / "compile_commands.json").read_bytes())
    units = [it for it in commands if it["file"].endswith(("_hot.cpp", "_cold.cpp"))]
    if not units:
        raise Failed("the build has nothing to compile")
    with ThreadPoolExecutor(JOBS) as pool:
        list(pool.map(compile_one, units))
    version = int(re.findall(r"#define FMT_VERSION (\d+)", header.read_text())[0])
    return f"{len(units)} units compile with fmt {version // 10000}.{version // 100 % 100}"
