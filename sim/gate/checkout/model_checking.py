"""Checks the protocol's models with spin, and that each weakened rule breaks them."""

import re
from pathlib import Path

from checkout.tree import ROOT
from stage import Failed, Job, from_apt


def cases() -> list[tuple[Path, str]]:
    """Each model as it is, and then with each of its BUG_ macros."""
    found = []
    for model in sorted((ROOT / "tests/formal").glob("*.pml")):
        if bugs := sorted(set(re.findall(r"BUG_\w+", model.read_text()))):
            found += [(model, bug) for bug in ("", *bugs)]
    return found


def check(folder: Path, model: Path, bug: str) -> None:
    name = f"{model.stem} {bug}".strip()
    job = Job(folder / name.replace(" ", "-"))
    job.folder.mkdir(exist_ok=True)
    job.log.write_text("")
    for command in (
        [from_apt("spin"), "-a", *([f"-D{bug}"] if bug else []), str(model)],
        ["cc", "-O0" if bug else "-O1", "-w", "-DSAFETY", "-o", "pan", "pan.c"],
    ):
        job.run(*command, cwd=job.folder, or_fail=f"{name} does not compile")
    # -E, because a state in which nobody has anything left to do is no error.
    _, output = job.attempt("./pan", "-E", "-m100000", cwd=job.folder)
    if bug and "assertion violated" not in output:
        raise Failed(f"{name} should fail an assertion, but does not")
    if not bug and ("errors: 0" not in output or re.search("too small|not completed", output)):
        raise Failed(f"{name} fails an assertion, or was not searched to the end")
