"""Runs each of our scenarios on each bundled stack."""

import re
from pathlib import Path

import tomllib

from checkout.tree import BUILD, ROOT, build, results_of
from stage import Failed, Job

OF_ONE_STACK = re.compile(
    r"^(profile|max_latency(_p99)?|min_decisions_per_s|max_views"
    r"|min_slow_decisions|max_slow_decisions(?! = 0)) *=.*\n",
    re.MULTILINE,
)
TIMED_FOR_ONE_STACK = "# Timed for one stack: "


def needs_retransmission(scenario: str) -> bool:
    faults = tomllib.loads(scenario).get("fault", [])
    ends = {"until", "heal_on", "heal_after"}
    return any(it["kind"] in ("loss", "corruption") and ends.isdisjoint(it) for it in faults)


def profiles(job: Job) -> str:
    build(job, "ubft-sim")
    files: list[Path] = []
    for profile in sorted((ROOT / "models/profiles").glob("*.toml")):
        retransmits = tomllib.loads(profile.read_text()).get("retries") != 0
        for scenario in sorted((ROOT / "tests/scenarios").glob("*.toml")):
            text = OF_ONE_STACK.sub("", scenario.read_text())
            if TIMED_FOR_ONE_STACK in text:
                continue
            if retransmits or not needs_retransmission(text):
                files.append(job.folder / f"{scenario.stem}-on-{profile.name}")
                files[-1].write_text(f'profile = "{profile.stem}"\n{text}')
    runs = results_of(job, BUILD / "bin/ubft-sim", "regress", *files)["runs"]
    if failed := [Path(it["scenario"]).stem for it in runs if it["result"] != "pass"]:
        raise Failed(f"{len(failed)} of {len(runs)} runs failed, such as {failed[0]}")
    return f"{len(runs)} runs passed"
