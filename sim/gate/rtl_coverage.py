"""Line coverage and cover points of a core's RTL, over its scenarios and a short search."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from core import Core, simulate
from stage import Failed, Job

Lines = Counter[tuple[Path, int]]


def read_counts(files: Iterable[Path], base: Path) -> tuple[Lines, Counter[str]]:
    """Hits by line and by cover point, over all instances. A line counts as its rarest branch.

    `base` is the folder in which Verilator ran.
    """
    counters: Counter[str] = Counter()
    for it in files:
        text = it.read_text(errors="surrogateescape")
        for keys, hits in re.findall(r"^C '(.*)' (\d+)$", text, re.MULTILINE):
            counters[keys] += int(hits)

    branches: Counter[tuple[Path, int, str, str]] = Counter()
    points: Counter[str] = Counter()
    for keys, count in counters.items():
        point = dict(re.findall("\x01([^\x02]*)\x02([^\x01]*)", keys))
        file = (base / point["f"]).resolve()
        if point["page"].startswith("v_user"):
            points[f"{point['o']} at {file.name}:{point['l']}"] += count
            continue
        for first, last in re.findall(r"(\d+)(?:-(\d+))?", point.get("S", "")):
            for line in range(int(first), int(last or first) + 1):
                branches[file, line, f"{point['l']}:{point['n']}", point["o"]] += count
    lines: Lines = Counter()
    for (file, line, *_), count in branches.items():
        lines[file, line] = min(count, lines.get((file, line), count))
    return lines, points


def to_lcov(lines: Lines) -> str:
    records = []
    for file in sorted({file for file, _ in lines}):
        hits = sorted((line, count) for (name, line), count in lines.items() if name == file)
        records += [f"SF:{file}", *(f"DA:{line},{count}" for line, count in hits)]
        records += [f"LF:{len(hits)}", f"LH:{sum(n > 0 for _, n in hits)}", "end_of_record"]
    return "\n".join(records) + "\n"


def run_all(core: Core, job: Job, scenarios: Sequence[Path], search: Sequence[str]) -> None:
    """Each run leaves its counts in the job's folder."""
    regress = [str(core.simulator), "regress", *map(str, scenarios)]
    commands = [[*regress, f"--seeds={core.settings.regress.seeds}"]]
    if seeds := core.settings.coverage.fuzz_seeds:
        commands.append([*core.search(seeds), *search])
    for command in commands:
        passed, tally = simulate(job, *command, verdict=" passed, ", cwd=job.folder)
        if not passed:
            raise Failed(tally)


def coverage(
    core: Core, simulator: Path, job: Job, scenarios: Sequence[Path] = (), *search: str
) -> str:
    """`simulator` is the core's, verilated for coverage. `search` is further options of `fuzz`."""
    for stale in job.folder.glob("*.dat"):
        stale.unlink()
    run_all(replace(core, simulator=simulator), job, scenarios or core.scenarios(), search)
    lines, points = read_counts(job.folder.glob("*.dat"), core.request.parent)
    if not lines:
        raise Failed("Verilator counted no line")
    (job.folder / "lcov.info").write_text(to_lcov(lines), errors="surrogateescape")

    missed_lines = sorted(place for place, hits in lines.items() if hits == 0)
    missed_points = sorted(name for name, hits in points.items() if hits == 0)
    for place in (*(f"{file}:{line}" for file, line in missed_lines), *missed_points):
        job.note(f"not covered: {place}")
    percent = 100 * (len(lines) - len(missed_lines)) / len(lines)
    hit_points = len(points) - len(missed_points)
    sources = core.design(job.folder).sources
    waivers = sum(source.read_bytes().count(b"coverage_off") for source in sources)
    figures = (
        f"{percent:.1f}% of {len(lines)} lines, with {waivers} waivers; "
        f"{hit_points} of {len(points)} cover points"
    )
    floors = core.settings.coverage
    if 100 * hit_points < floors.points * len(points):
        raise Failed(f"{figures}; not {', '.join(missed_points)}")
    if percent < floors.lines:
        raise Failed(f"{figures}; the floor is {floors.lines}% of the lines")
    return figures
