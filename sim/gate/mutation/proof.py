"""Proves with Yosys that a mutant changes nothing."""

import tempfile
from functools import cache, partial
from pathlib import Path

from mutation.mutant import Mutant, Scope, applied
from mutation.process import execute
from mutation.source import Source
from synth import LIKE_VIVADO, for_command_file

CPU_SECONDS = 20  # for one module. A proof is quick; it is failure that takes long

# Only ports, registers, memories and clocks keep their names, and so must match.
READ = """
read_slang {options} --ignore-timing --ignore-assertions -f {name}.f
proc; flatten; delete t:$print t:$check; opt_expr -keepdc; opt_clean
async2sync; dffunmap; memory_collect; opt_clean
rename -hide w:* t:$dff t:$ff %u %x:+[Q,CLK] %a %d
rename -top {name}; design -stash {name}
"""
# Assumes that the registers match in one cycle, and shows that they match in the next.
COMPARE = """
design -copy-from gold gold; design -copy-from gate gate
equiv_make gold gate both; hierarchy -top both
opt_merge; opt_clean
equiv_simple -undef -seq 1
equiv_status -assert
"""


def is_equivalent_in(scope: Scope, yosys: Path, folder: Path) -> bool:
    script = ""
    for name in ("gold", "gate"):
        words = ["--top", scope.module, *(f"-G{it}" for it in scope.parameters), f"{name}.sv"]
        (folder / f"{name}.f").write_text(for_command_file(words))
        script += READ.format(name=name, options=" ".join(LIKE_VIVADO))
    (folder / "proof.ys").write_text(script + COMPARE)
    return execute(yosys, "-q", "proof.ys", cwd=folder, cpu_seconds=CPU_SECONDS).code == 0


def is_equivalent(source: Source, mutant: Mutant, yosys: Path) -> bool:
    """Whether each module with the mutant has the same outputs and next state, for any input."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "gold.sv").write_bytes(source.text.encode("latin-1"))
        (folder / "gate.sv").write_bytes(applied(source, mutant))
        holds = cache(partial(is_equivalent_in, yosys=yosys, folder=folder))
        # The parent may tie an input to a constant, or ignore an output.
        return all(holds(it.module) or (it.parent and holds(it.parent)) for it in mutant.homes)
