"""The checkout's folders, builds and tools."""

import json
import shutil
import threading
from pathlib import Path
from typing import Any

import tomllib

from core import Core
from stage import JOBS, Failed, Job, Missing

ROOT = Path(__file__).resolve().parents[3]
BUILD = ROOT / "build"
TOOLS = ROOT / ".tools"
BUILDING = threading.Lock()  # stages may overlap, but two builds in one folder must not


def our_core() -> Core:
    return Core.read(BUILD / "ubft-sim.gate")


def from_tools(program: str) -> str:
    if found := shutil.which(program, path=TOOLS / "bin") or shutil.which(program):
        return found
    raise Missing(f"{program} is missing: ./dev installs it, given micromamba, mamba or conda")


def build(job: Job, *targets: str, folder: Path = BUILD) -> None:
    command = ("cmake", "--build", str(folder), f"--parallel={JOBS}", "--target", *targets)
    with BUILDING:
        job.run(*command, or_fail="the build failed")


def configure(job: Job, preset: str) -> Path:
    """Configures a CMake preset, and returns its build folder."""
    job.run("cmake", "--preset", preset, cwd=ROOT, or_fail="CMake could not configure the build")
    return ROOT / f"build-{preset}"


def scenarios_for_three() -> list[Path]:
    """The scenarios with three replicas, the only size that the extra builds can run."""
    files = sorted(file for path in our_core().scenarios() for file in path.rglob("*.toml"))
    return [it for it in files if tomllib.loads(it.read_text("utf-8-sig")).get("replicas", 3) == 3]


def results_of(job: Job, simulator: Path, *command: str | Path) -> dict[str, Any]:
    """Runs a regression or a search in the job's folder."""
    results = job.folder / f"{simulator.name}-{command[0]}.json"
    results.unlink(missing_ok=True)
    code, _ = job.attempt(simulator, *command, "--json", results, cwd=job.folder)
    if code not in (0, 1):
        raise Failed(f"{simulator.name} could not run the scenarios")
    return dict(json.loads(results.read_bytes()))


def regress_three(job: Job, simulator: Path, *options: str) -> dict[str, Any]:
    seeds = f"--seeds={our_core().settings.regress.seeds}"
    return results_of(job, simulator, "regress", *scenarios_for_three(), seeds, *options)


def fuzz_three(job: Job, simulator: Path, seeds: int, *options: str) -> dict[str, Any]:
    return results_of(job, simulator, "fuzz", "--replicas=3", f"--seeds=1..{seeds}", *options)
