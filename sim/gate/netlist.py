"""Counts a netlist that Yosys has mapped to UltraScale+, and finds its deepest path."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

from settings import Budget
from stage import Failed

Json = dict[str, Any]
Bit = int | str  # a net, or a constant

# The resources that each primitive uses, from AMD's UG574 and UG974.
LUTS = {"INV": 1, "SRL16E": 1, "SRLC32E": 1} | {f"LUT{inputs}": 1 for inputs in range(1, 7)}
LUT_RAMS = {
    "RAM32X1S": 1,
    "RAM64X1S": 1,
    "RAM128X1S": 2,
    "RAM256X1S": 4,
    "RAM512X1S": 8,
    "RAM32X1D": 2,
    "RAM64X1D": 2,
    "RAM128X1D": 4,
    "RAM256X1D": 8,
    "RAM32M": 4,
    "RAM64M": 4,
    "RAM32M16": 8,
    "RAM64M8": 8,
    "RAM32X16DR8": 8,
    "RAM64X8SW": 8,
}
BLOCK_RAMS = {"RAMB18E2": 0.5, "RAMB36E2": 1, "URAM288": 8}
FLIP_FLOPS = re.compile(r"FD[RSCP]E(_1)?")
FREE_LOGIC = re.compile(r"MUXF[789]|CARRY[48]|BUFG|DSP48E2")


@dataclass(frozen=True)
class Report:
    used: Budget
    deepest_path: list[str]  # its named nets


def pins(cell: Json, direction: str) -> Iterator[tuple[str, int, Bit]]:
    for port, bits in cell["connections"].items():
        if cell["port_directions"][port] == direction:
            yield from ((port, index, bit) for index, bit in enumerate(bits))


def reaches(cell: Json, source: str, source_index: int, output: str, index: int) -> bool:
    """Whether an input pin changes an output pin without a clock edge."""
    kind = cell["type"]
    if kind.startswith("CARRY"):
        return source_index <= index
    if re.fullmatch(r"RAM\d+M\d*", kind):
        return source == "ADDR" + output[-1]
    if kind in LUT_RAMS or kind.startswith("SRL"):
        return output != "Q31" and source.startswith("DPRA" if output == "DPO" else "A")
    if kind == "DSP48E2":
        register = {"A": "AREG", "B": "BREG", "C": "CREG", "D": "DREG"}.get(source)
        on_the_way = [register, "PREG", *(["MREG"] if source in ("A", "B", "D") else [])]
        return not any("1" in cell["parameters"].get(it, "") for it in on_the_way)
    return True


def count(kinds: Counter[str]) -> tuple[int, int, float]:
    for kind in kinds:
        if kind.startswith("LD"):
            raise Failed(f"the design has {kinds[kind]} latches")
        # Paths are not traced through an unknown cell, so such a cell would hide their true depth.
        is_known = kind in LUTS | LUT_RAMS | BLOCK_RAMS
        if not (is_known or FLIP_FLOPS.fullmatch(kind) or FREE_LOGIC.fullmatch(kind)):
            raise Failed(f"the netlist has a cell that cannot be measured: {kind}")
    return (
        sum(kinds[kind] * luts for kind, luts in (LUTS | LUT_RAMS).items()),
        sum(number for kind, number in kinds.items() if FLIP_FLOPS.fullmatch(kind)),
        sum(kinds[kind] * share for kind, share in BLOCK_RAMS.items()),
    )


def measure(module: Json) -> Report:
    cells = [cell for cell in module["cells"].values() if cell["type"] != "$scopeinfo"]
    kinds = Counter(cell["type"] for cell in cells)
    luts, flip_flops, block_rams = count(kinds)

    sources: dict[Bit, list[Bit]] = {}
    is_lut: set[Bit] = set()
    for cell in cells:
        if cell["type"] in BLOCK_RAMS or FLIP_FLOPS.fullmatch(cell["type"]):
            continue
        inputs = list(pins(cell, "input"))
        for port, index, bit in pins(cell, "output"):
            sources[bit] = [it for name, at, it in inputs if reaches(cell, name, at, port, index)]
            if not FREE_LOGIC.fullmatch(cell["type"]):
                is_lut.add(bit)

    named = [(name, net) for name, net in module["netnames"].items() if not net["hide_name"]]
    names = {bit: name for name, net in named for bit in net["bits"] if isinstance(bit, int)}
    levels: dict[Bit, int] = {}
    try:
        for bit in TopologicalSorter(sources).static_order():
            levels[bit] = (bit in is_lut) + max(
                map(levels.__getitem__, sources.get(bit, [])), default=0
            )
    except CycleError as loop:
        through = sorted({names[bit] for bit in loop.args[1] if bit in names})
        raise Failed(f"the design has a combinational loop, through {through}") from None

    path = [max(levels, key=levels.__getitem__)] if levels else []
    while path and sources.get(path[0]):
        path.insert(0, max(sources[path[0]], key=levels.__getitem__))
    ends = [
        it["connections"].get("Q", []) for it in cells if path[-1:] in it["connections"].values()
    ]
    path += next((bits for bits in ends if bits), [])
    return Report(
        Budget(luts, flip_flops, block_rams, kinds["DSP48E2"], max(levels.values(), default=0)),
        list(dict.fromkeys(names[bit] for bit in path if bit in names)),
    )
