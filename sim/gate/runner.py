"""Runs stages, prints one table, and writes JUnit."""

import argparse
import difflib
import io
import re
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from stage import BadSettings, Failed, Job, Missing, Stage

LOG_LINES_SHOWN = 40


@dataclass(frozen=True)
class Outcome:
    stage: str
    seconds: float
    detail: str
    failure: Failed | None
    log: Path

    def end_of_log(self) -> str:
        lines = self.log.read_text(errors="replace").splitlines()[-LOG_LINES_SHOWN:]
        return as_text("\n".join(lines))


def as_text(text: str) -> str:
    """Replaces terminal control characters, and characters that XML forbids."""
    return re.sub("[\0-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]", "?", text)


def unknown(what: str, name: str, known: Sequence[str]) -> str:
    if nearest := difflib.get_close_matches(name, known, n=1):
        return f"unknown {what} {name!r}; did you mean {nearest[0]!r}?"
    return f"unknown {what} {name!r}; expected one of: {', '.join(known)}"


def add_arguments(parser: argparse.ArgumentParser, out: Path, what: str = "STAGE") -> None:
    parser.add_argument("stages", nargs="*", metavar=what, help="only these")
    parser.add_argument("--junit", type=Path, metavar="FILE", help="default: junit.xml in --out")
    parser.add_argument("--out", type=Path, metavar="DIR", default=out, help="for logs and reports")


def run_stage(name: str, stage: Stage, out: Path) -> Outcome:
    job = Job(out / name)
    job.folder.mkdir(parents=True, exist_ok=True)
    job.log.write_text("")
    # One write, as two stages may start at once.
    sys.stderr.write(f"{name}: running, with its log in {job.log}\n")
    started = time.monotonic()
    failure = None
    try:
        detail = stage(job)
    except Failed as error:
        detail, failure = str(error), error
    outcome = Outcome(name, time.monotonic() - started, as_text(detail), failure, job.log)
    if failure:
        print(outcome.end_of_log(), file=sys.stderr, flush=True)
    return outcome


def to_table(outcomes: Sequence[Outcome], what: str) -> str:
    width = max(len(what), *(len(it.stage) for it in outcomes))
    rows = [f"{what:<{width}}  result  wall time"]
    for it in outcomes:
        result = "FAIL" if it.failure else "pass"
        rows.append(f"{it.stage:<{width}}  {result:<6}  {it.seconds:>7.0f} s  {it.detail}")
    return "\n".join(rows)


def write_junit(outcomes: Sequence[Outcome], file: Path) -> None:
    totals = {
        "tests": str(len(outcomes)),
        "failures": str(sum(bool(it.failure) for it in outcomes)),
    }
    suites = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(suites, "testsuite", totals, name="gate")
    for it in outcomes:
        case = ElementTree.SubElement(
            suite, "testcase", classname="gate", name=it.stage, time=f"{it.seconds:.1f}"
        )
        if it.failure:
            ElementTree.SubElement(case, "failure", message=it.detail).text = it.end_of_log()
        ElementTree.SubElement(case, "system-out").text = it.detail
    ElementTree.ElementTree(suites).write(file, encoding="utf-8", xml_declaration=True)


def run_stages(
    stages: Mapping[str, Stage], arguments: argparse.Namespace, what: str = "stage"
) -> int:
    """Runs the stages that the arguments name, or else all, and returns the exit code."""
    for name in arguments.stages:
        if name not in stages:
            raise BadSettings(unknown(what, name, list(stages)))
    out: Path = arguments.out.resolve()
    junit: Path = arguments.junit or out / "junit.xml"
    junit.parent.mkdir(parents=True, exist_ok=True)
    chosen = [name for name in stages if name in arguments.stages or not arguments.stages]
    with ThreadPoolExecutor(1) as pool:
        # Yosys is slow and uses one processor, so it runs beside the other stages.
        early = {it: pool.submit(run_stage, it, stages[it], out) for it in chosen if it == "synth"}
        done = {name: run_stage(name, stages[name], out) for name in chosen if name not in early}
    outcomes = [early[name].result() if name in early else done[name] for name in chosen]
    failures = [it.failure for it in outcomes if it.failure]
    print(f"\n{to_table(outcomes, what)}\n\n{'FAIL' if failures else 'PASS'}")
    write_junit(outcomes, junit)
    if not failures:
        return 0
    return 3 if all(isinstance(it, Missing) for it in failures) else 1


def exit_with(main: Callable[[], int]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # the locale may lack a letter of the user's
    try:
        sys.exit(main())
    except (BadSettings, Failed, OSError) as error:
        print(as_text(f"error: {error}"), file=sys.stderr)
        if isinstance(error, Missing | OSError):
            sys.exit(3)
        sys.exit(2 if isinstance(error, BadSettings) else 1)
    except KeyboardInterrupt:
        sys.exit(130)
