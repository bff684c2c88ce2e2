"""Finds the scenarios that the mutants must face."""

import os
import shutil
from pathlib import Path

import tomllib

from core import Core
from stage import BadSettings, Job, Missing, last_line


def key_of(scenario: Path, key: str, default: object) -> object:
    try:
        return tomllib.loads(scenario.read_text("utf-8-sig")).get(key, default)
    except (ValueError, RecursionError):
        return default  # the simulator will say what is wrong


def scenarios_in(paths: list[Path], replicas: int = 0) -> list[Path]:
    """As `regress` finds them. With `replicas`, only those of that size."""
    files: list[Path] = []
    for path in paths:
        if not path.exists():
            raise BadSettings(f"{path}: there is no such file or folder of scenarios")
        found = [it for it in sorted(path.rglob("[!.]*.toml")) if it.name != "resolved.toml"]
        profiles = {os.path.abspath(it.parent / str(key_of(it, "profile", ""))) for it in found}
        found = [it for it in found if os.path.abspath(it) not in profiles]
        files += found if path.is_dir() else [path]
    return [it.absolute() for it in files if not replicas or key_of(it, "replicas", 3) == replicas]


def generated_scenarios(core: Core, job: Job, seeds: int, replicas: int) -> list[Path]:
    """Those of `fuzz`, which saves them all before it runs its shard: here, one seed."""
    shutil.rmtree(job.folder, ignore_errors=True)
    options = ["--save-all", f"--shard=1/{seeds}", f"--out={job.folder}"]
    options += [f"--replicas={replicas}"] if replicas else []
    code, output = job.attempt(*core.search(seeds), *options)
    if code not in (0, 1, 77):
        cause = last_line(output, "error: ").removeprefix("error: ")
        raise (BadSettings if code == 2 else Missing)(cause or f"the search failed: see {job.log}")
    return [job.folder / f"fuzz-{seed}.toml" for seed in range(1, seeds + 1)]
