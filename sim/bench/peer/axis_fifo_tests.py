"""Sends FifoTraffic's beats through the FIFO under its stalls, and checks what comes out."""

from pathlib import Path

import cocotb
from cocotb.handle import Immediate
from cocotb.types import Logic

from harness import Handle, Value, start_clock, stopwatch, value_for

HIGH = Logic(1)
LEVELS = {False: Immediate(Logic(0)), True: Immediate(HIGH)}


def read_beats(pins: list[Handle]) -> list[list[Value]]:
    lines = Path("beats").read_text().splitlines()
    return [list(map(value_for, pins, line.split())) for line in lines]


def writes_for(pins: list[Handle], beats: list[list[Value]]) -> list[list[tuple[Handle, object]]]:
    """For each beat, the pins that differ from the beat before."""
    return [
        [
            (pin, Immediate(value))
            for field, (pin, value) in enumerate(zip(pins, beat, strict=True))
            if index == 0 or value != beats[index - 1][field]
        ]
        for index, beat in enumerate(beats)
    ]


@cocotb.test()
async def timed(dut: Handle) -> None:
    in_pins = [dut.s_axis_tdata, dut.s_axis_tkeep, dut.s_axis_tlast]
    in_valid, in_ready = dut.s_axis_tvalid, dut.s_axis_tready
    data, keep, last = dut.m_axis_tdata, dut.m_axis_tkeep, dut.m_axis_tlast
    out_valid, out_ready = dut.m_axis_tvalid, dut.m_axis_tready
    beats = read_beats(in_pins)
    writes = writes_for(in_pins, beats)
    lines = Path("handshakes").read_text().splitlines()
    cycles = [(line[0] == "1", line[1] == "1") for line in lines]

    next_cycle = start_clock(dut.clk)
    for pin in (dut.rst_n, in_valid, out_ready):
        pin.set(LEVELS[False])
    await next_cycle
    dut.rst_n.set(LEVELS[True])

    sent = received = 0
    was_valid = was_ready = waiting = False
    with stopwatch():
        # No output depends on an input within a cycle, so there is no need to let them settle.
        for valid, ready in cycles:
            if valid != was_valid:
                in_valid.set(LEVELS[valid])
            if ready != was_ready:
                out_ready.set(LEVELS[ready])
            was_valid, was_ready = valid, ready
            if valid:
                if not waiting:
                    for pin, value in writes[sent]:
                        pin.set(value)
                    sent += 1
                waiting = in_ready.get() is not HIGH
            if ready and out_valid.get() is HIGH:
                if [data.get(), keep.get(), last.get()] != beats[received]:
                    raise AssertionError(f"beat {received} is not the one that went in")
                received += 1
            await next_cycle
    assert sent == received == len(beats)
