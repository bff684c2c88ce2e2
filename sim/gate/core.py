"""One core as its build describes it, and the stages that any core has."""

import json
import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from settings import Settings, read_settings
from stage import Failed, Job, Missing, last_line


@dataclass(frozen=True)
class Core:
    simulator: Path
    description: Path
    sources: list[Path]
    verilator: Path
    options_tool: Path
    settings_file: Path
    settings: Settings

    @staticmethod
    def read(file: Path) -> "Core":
        """Takes what _ubft_describe_gate() wrote: five paths, and then the sources."""
        simulator, description, verilator, tool, settings, *sources = map(
            Path, os.fsdecode(file.read_bytes()).splitlines()
        )
        return Core(
            simulator, description, sources, verilator, tool, settings, read_settings(settings)
        )

    def configurations(self) -> dict[int, list[str]]:
        """Verilator's options, for each cluster size that is verilated."""
        found = {
            size: subprocess.check_output(
                [self.options_tool, self.description, str(size)], text=True
            ).splitlines()
            for size in (3, 5, 7)
        }
        return {size: options for size, options in found.items() if options}

    def path(self, name: str) -> Path:
        return Path(os.path.normpath(self.settings_file.parent / name))

    def scenarios(self) -> list[Path]:
        return [self.path(name) for name in self.settings.regress.scenarios]

    def sweep(self) -> list[str]:
        curves = self.settings.curves
        is_file = curves.profile.lower().endswith(".toml")
        profile = str(self.path(curves.profile)) if is_file else curves.profile
        options = [f"--profile={profile}", f"--max-in-flight={curves.max_in_flight}"]
        return [str(self.simulator), "sweep", "consensus", *options]


def simulate(job: Job, *command: str | Path, verdict: str) -> tuple[bool, str]:
    """Whether it passed, and the last line that holds `verdict`, or else its error."""
    code, output = job.attempt(*command)
    if code in (2, 3):
        raise (Missing if code == 3 else Failed)(last_line(output, "error: "))
    return code == 0, last_line(output, verdict) or last_line(output)


def lint(core: Core, job: Job) -> str:
    configurations = core.configurations()
    for size, options in configurations.items():
        code, output = job.attempt(
            core.verilator,
            "--lint-only",
            "--assert",
            "--no-timing",
            "-Wno-STMTDLY",
            "--timescale-override",
            "1ps/1ps",
            *options,
            *core.settings.lint.options,
            *core.sources,
            cwd=core.description.parent,
        )
        if code != 0:
            first = next((line for line in output.splitlines() if line.startswith("%")), "")
            raise Failed(f"Verilator, with {size} replicas: {first}")
    return f"Verilator, with {', '.join(map(str, configurations))} replicas"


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
    reports = ("--out", job.folder, "--html", job.folder / "report.html")
    passed, tally = simulate(
        job, core.simulator, "fuzz", f"--seeds=1..{seeds}", *reports, verdict=" passed, "
    )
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
