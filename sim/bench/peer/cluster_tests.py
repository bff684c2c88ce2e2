"""Replays a cluster's recorded inputs, as Floor::write_pins() wrote them."""

from functools import cache
from pathlib import Path

import cocotb
from cocotb.handle import Immediate
from cocotb.triggers import ReadOnly

from harness import Handle, Value, start_clock, stopwatch, value_for


def read_changes(dut: Handle, file: str) -> list[list[tuple[Handle, Value]]]:
    """For each cycle, the pins that change and their new values."""

    @cache
    def parse(change: str) -> tuple[Handle, Value]:
        replica, name, digits = change.split(":")
        pin = dut[f"replica{replica}"][name]
        return pin, value_for(pin, digits)

    lines = Path(file).read_text().splitlines()
    return [[parse(change) for change in line.split()] for line in lines]


def read_writes(dut: Handle) -> list[list[tuple[Handle, Immediate[Value]]]]:
    cycles = read_changes(dut, "inputs")
    return [[(pin, Immediate(value)) for pin, value in changes] for changes in cycles]


@cocotb.test()
async def timed(dut: Handle) -> None:
    cycles = read_writes(dut)
    next_cycle = start_clock(dut.clk)
    with stopwatch():
        for writes in cycles:
            for pin, value in writes:
                pin.set(value)
            await next_cycle


@cocotb.test()
async def verify(dut: Handle) -> None:
    """The same replay gives the recorded value on every output in every cycle."""
    cycles = zip(read_writes(dut), read_changes(dut, "outputs"), strict=True)
    expected: dict[Handle, Value] = {}
    next_cycle = start_clock(dut.clk)
    for cycle, (writes, outputs) in enumerate(cycles):
        for pin, value in writes:
            pin.set(value)
        await ReadOnly()
        expected.update(outputs)
        for pin, output in expected.items():
            assert pin.get() == output, f"{pin!r} in cycle {cycle}"
        await next_cycle
