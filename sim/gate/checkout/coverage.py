"""Line coverage and cover points of the RTL, over the scenarios and a short search."""

import re
from collections import Counter
from pathlib import Path

from checkout.tree import BUILD, ROOT, build, fuzz_three, our_core, regress_three
from stage import Failed, Job

FLOOR_PERCENT = 95
FUZZ_SEEDS = 200


def read_counts(files: list[Path]) -> tuple[Counter[tuple[str, int]], Counter[str]]:
    """Hits by line and by cover point, over all instances. A line counts as its rarest branch."""
    branches: Counter[tuple[str, int, str, str]] = Counter()
    points: Counter[str] = Counter()
    text = "".join(it.read_text() for it in files)
    for keys, hits in re.findall(r"^C '(.*)' (\d+)$", text, re.MULTILINE):
        point = dict(re.findall("\x01([^\x02]*)\x02([^\x01]*)", keys))
        file = str((BUILD / point["f"]).resolve().relative_to(ROOT))
        if point["page"].startswith("v_user"):
            points[f"{Path(file).stem}.{point['o']}"] += int(hits)
            continue
        for first, last in re.findall(r"(\d+)(?:-(\d+))?", point.get("S", "")):
            for line in range(int(first), int(last or first) + 1):
                branches[file, line, f"{point['l']}:{point['n']}", point["o"]] += int(hits)
    lines: Counter[tuple[str, int]] = Counter()
    for (file, line, *_), count in branches.items():
        lines[file, line] = min(count, lines.get((file, line), count))
    return lines, points


def to_lcov(lines: Counter[tuple[str, int]]) -> str:
    records = []
    for file in sorted({file for file, _ in lines}):
        hits = sorted((line, count) for (name, line), count in lines.items() if name == file)
        records += [f"SF:{ROOT / file}", *(f"DA:{line},{count}" for line, count in hits)]
        records += [f"LF:{len(hits)}", f"LH:{sum(n > 0 for _, n in hits)}", "end_of_record"]
    return "\n".join(records) + "\n"


def coverage(job: Job) -> str:
    core = our_core()
    build(job, "ubft-sim-coverage")
    for stale in job.folder.glob("*.dat"):
        stale.unlink()
    simulator = BUILD / "partial/ubft-sim-coverage"
    for results in (regress_three(job, simulator), fuzz_three(job, simulator, FUZZ_SEEDS)):
        if results["result"] != "pass":
            raise Failed("a scenario failed")
    lines, points = read_counts(sorted(job.folder.glob("*.dat")))
    (job.folder / "lcov.info").write_text(to_lcov(lines))

    for (file, line), hits in sorted(lines.items()):
        if hits == 0:
            job.note(f"not covered: {file}:{line}")
    percent = 100 * sum(hits > 0 for hits in lines.values()) / len(lines)
    missed = sorted(name for name, hits in points.items() if hits == 0)
    sources = core.design(job.folder).sources
    waivers = sum(source.read_text().count("coverage_off") for source in sources)
    figures = (
        f"{percent:.1f}% of {len(lines)} lines, with {waivers} waivers; "
        f"{len(points) - len(missed)} of {len(points)} cover points"
    )
    if missed:
        raise Failed(f"{figures}; not {', '.join(missed)}")
    if percent < FLOOR_PERCENT or not points:
        raise Failed(f"{figures}; the floor is {FLOOR_PERCENT}%")
    return figures
