"""Lints the RTL, C++, shell, Python and workflows."""

import os
import re
import subprocess
from pathlib import Path

import core
from checkout.tree import BUILD, BUILDING, ROOT, build, from_tools, our_core
from stage import JOBS, Failed, Job, from_apt

CXX_FOLDERS = ("models", "sim", "tests", "examples")
PYTHON_FOLDERS = ("sim/gate", "sim/bench/peer")


def git(*arguments: str) -> list[str]:
    done = subprocess.run(
        [from_apt("git"), *arguments], cwd=ROOT, capture_output=True, text=True, check=False
    )
    return done.stdout.splitlines() if done.returncode == 0 else []


def changed_files() -> list[str]:
    """Files changed since the branch left UBFT_BASE or its upstream, or else since HEAD~1."""
    names = [os.environ.get("UBFT_BASE"), "@{upstream}", "origin/main"]
    base = next(filter(None, (git("merge-base", "HEAD", name) for name in names if name)), [])
    if base in ([], git("rev-parse", "HEAD")):
        base = git("rev-parse", "HEAD~1") or ["HEAD"]
    changed = git("diff", "--name-only", "--relative", *base)
    return changed + git("ls-files", "--others", "--exclude-standard")


def source_that_reads(header: Path, files: list[Path]) -> Path | None:
    """The header's own .cpp file, or else the nearest one that includes the header."""
    if header.with_suffix(".cpp").exists():
        return header.with_suffix(".cpp")
    include = f'#include "{header.relative_to(ROOT)}"'
    users = sorted((it for it in files if include in it.read_text()), key=lambda it: it.suffix)
    found = (it if it.suffix == ".cpp" else source_that_reads(it, files) for it in users)
    return next(filter(None, found), None)


def sources_to_tidy(everything: bool) -> list[str]:
    known = (BUILD / "tidy/sources.txt").read_text().splitlines()
    changed = changed_files()
    if everything or ".clang-tidy" in changed:
        return known
    files = sorted(it for folder in CXX_FOLDERS for it in (ROOT / folder).rglob("*.[ch]pp"))
    chosen = {
        it if it.suffix == ".cpp" else source_that_reads(it, files)
        for it in files
        if str(it.relative_to(ROOT)) in changed
    }
    return [name for name in known if ROOT / name in chosen]


def lint(job: Job, everything: bool) -> str:
    for program in ("clang-format", "clang-tidy", "shellcheck"):
        from_apt(program)
    ruff, mypy, actionlint = map(from_tools, ("ruff", "mypy", "actionlint"))
    build(job, "ubft_verilate")
    rtl = core.lint(our_core(), job)

    def check(*command: str | Path) -> None:
        job.run(*command, cwd=ROOT, or_fail=f"{Path(command[0]).name} has complaints")

    check(ruff, "check", "--no-cache", *PYTHON_FOLDERS, "tests")
    check(ruff, "format", "--no-cache", "--diff", *PYTHON_FOLDERS, "tests")
    for folder in PYTHON_FOLDERS:
        check(mypy, "--cache-dir", BUILD / "mypy", folder)
    check(actionlint, *(ROOT / ".github/workflows").glob("*.yml"))

    sources = sources_to_tidy(everything)
    targets = ["lint-format", "lint-shell", *(f"tidy/{name}.ok" for name in sources)]
    with BUILDING:
        code, output = job.attempt(
            "cmake", "--build", BUILD, f"--parallel={JOBS}", "--target", *targets, "--", "-k", "0"
        )
    if code != 0:
        failed = (Path(it).name.removesuffix(".ok") for it in re.findall(r"FAILED: (\S+)", output))
        raise Failed("complaints about " + ", ".join(failed))
    return f"{rtl}; formats and scripts; clang-tidy on {len(sources)} files"
