"""What the tests share: the quickest ways to clock and drive a model, and a stopwatch."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cocotb.clock import Clock
from cocotb.handle import Immediate
from cocotb.triggers import Timer
from cocotb.types import Logic, LogicArray

# cocotb finds a design's signals, and so their types, at run time.
type Handle = Any
type Value = Logic | LogicArray

PERIOD_STEPS = 2


def start_clock(clk: Handle) -> Timer:
    """Returns a timer from one falling edge to the next.

    The clock runs in C++, so Python wakes once a cycle. With immediate writes, the model is
    evaluated only twice.
    """
    Clock(clk, PERIOD_STEPS, impl="gpi", set_action=Immediate).start(start_high=False)
    return Timer(PERIOD_STEPS)


def value_for(pin: Handle, digits: str) -> Value:
    """Turns hex into the form that cocotb need not convert again."""
    bits = format(int(digits, 16), f"0{len(pin)}b")
    return Logic(bits) if len(pin) == 1 else LogicArray(bits)


@contextmanager
def stopwatch() -> Iterator[None]:
    """Writes the CPU time of its block to the file `seconds`."""
    gc.freeze()  # or collections would walk the prepared traffic
    start = time.process_time()
    yield
    Path("seconds").write_text(str(time.process_time() - start))
