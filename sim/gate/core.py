"""One core as its build describes it, and the stages that any core has."""

import json
import os
import shlex
import shutil
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from settings import Settings, read_settings
from stage import Failed, Job, Missing, last_line


@dataclass(frozen=True)
class Design:
    """What is verilated. The options and sources are those of the smallest size."""

    sizes: list[int]
    top: str
    options: list[str]
    sources: list[Path]
    takes_proposals: bool
    size_parameter: str
    timers: list[str]


@dataclass(frozen=True)
class Core:
    simulator: Path
    description: Path
    verilator: Path
    tool: Path
    request: Path
    settings_file: Path
    settings: Settings

    @staticmethod
    def read(file: Path) -> "Core":
        """Reads the file of paths that _ubft_describe_gate() wrote."""
        simulator, description, verilator, tool, request, settings = map(
            Path, os.fsdecode(file.read_bytes()).splitlines()
        )
        return Core(
            simulator, description, verilator, tool, request, settings, read_settings(settings)
        )

    def ask(self, command: str, folder: Path, *options: str) -> bytes:
        """What a command of sim/build/main.cpp prints."""
        done = subprocess.run(
            [self.tool, command, self.request, folder, *options], capture_output=True, check=False
        )
        if done.returncode != 0:
            raise Failed(os.fsdecode(done.stderr).strip().removeprefix("error: "))
        return done.stdout

    def design(self, folder: Path) -> Design:
        """The design as the build sees it. Stand-ins for missing sources go in `folder`."""
        values = defaultdict(list)
        for line in os.fsdecode(self.ask("describe", folder)).splitlines():
            key, _, value = line.partition(" ")
            values[key].append(value)
        return Design(
            sizes=list(map(int, values["size"])),
            top=values["top"][0],
            options=values["option"],
            sources=list(map(Path, values["source"])),
            takes_proposals="input" in values["stream"],
            size_parameter=values["size_parameter"][0],
            timers=values["timer"],
        )

    def path(self, name: str) -> Path:
        return Path(os.path.normpath(self.settings_file.parent / name))

    def scenarios(self) -> list[Path]:
        return [self.path(name) for name in self.settings.regress.scenarios]

    def profile(self, name: str) -> str:
        return str(self.path(name)) if name.lower().endswith(".toml") else name

    def search(self, seeds: int) -> list[str]:
        profile = self.settings.fuzz.profile
        options = [f"--profile={self.profile(profile)}"] if profile else []
        return [str(self.simulator), "fuzz", f"--seeds=1..{seeds}", *options]

    def sweep(self) -> list[str]:
        curves = self.settings.curves
        profile = self.profile(curves.profile)
        options = [f"--profile={profile}", f"--max-in-flight={curves.max_in_flight}"]
        return [str(self.simulator), "sweep", "consensus", *options]


def simulate(
    job: Job, *command: str | Path, verdict: str, cwd: Path | None = None
) -> tuple[bool, str]:
    """Whether the command passed, and its last line with `verdict`, or else its last line."""
    code, output = job.attempt(*command, cwd=cwd)
    if code in (2, 3):
        raise (Missing if code == 3 else Failed)(last_line(output, "error: "))
    return code == 0, last_line(output, verdict) or last_line(output)


def lint(core: Core, job: Job) -> str:
    sizes = core.design(job.folder).sizes
    code, output = job.attempt(
        core.tool, "lint", core.request, job.folder, *core.settings.lint.options
    )
    if code != 0:
        progress, _, complaint = output.partition("error: ")
        first = complaint.partition("\n")[0]
        raise (Missing if code == 3 else Failed)(f"Verilator, {last_line(progress)}: {first}")
    return f"Verilator, with {', '.join(map(str, sizes))} replicas"


def regress(core: Core, job: Job) -> str:
    results = job.folder / "results.json"
    baseline = core.path(core.settings.curves.baseline)
    can_draw = baseline.exists() and shutil.which("gnuplot")
    results.unlink(missing_ok=True)
    passed, tally = simulate(
        job,
        core.simulator,
        "regress",
        *map(os.path.relpath, core.scenarios()),
        f"--seeds={core.settings.regress.seeds}",
        "--out",
        job.folder,
        "--json",
        results,
        "--junit",
        job.folder / "junit.xml",
        "--html",
        job.folder / "report.html",
        *([f"--curves={baseline}"] if can_draw else []),
        verdict=" passed, ",
    )
    if passed:
        return tally
    groups = json.loads(results.read_bytes())["groups"] if results.exists() else []
    raise Failed(f"{tally}: {', '.join(it['check'] for it in groups) or 'none ran to a verdict'}")


def fuzz(core: Core, job: Job) -> str:
    seeds = core.settings.fuzz.seeds
    if seeds == 0:
        raise Failed("it needs `seeds` under [fuzz] in the settings")
    options = [f"--out={job.folder}", f"--html={job.folder}/report.html"]
    passed, tally = simulate(job, *core.search(seeds), *options, verdict=" passed, ")
    if passed:
        return tally
    raise Failed(tally)


def curves(core: Core, job: Job) -> str:
    settings = core.settings.curves
    baseline = core.path(settings.baseline)
    if not baseline.exists():
        command = shlex.join([*core.sweep(), "--csv", str(baseline)])
        raise Failed(f"there is no baseline; to make one: {command}")
    passed, verdict = simulate(
        job,
        *core.sweep(),
        "--against",
        baseline,
        "--only-worse",
        f"--tolerance={settings.tolerance}",
        "--csv",
        job.folder / "measured.csv",
        verdict="Against ",
    )
    verdict = verdict.removeprefix(f"Against {baseline}: ")
    if not passed:
        raise Failed(verdict)
    return verdict
