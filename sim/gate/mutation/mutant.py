"""A mutant, and the two ways to put one in the RTL: for good, or behind a switch."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from mutation.source import Place, Source, Span


class Change(NamedTuple):
    """New code for an expression, with the same width and sign. Without code, drops a statement."""

    kind: str
    shown: str
    code: str = ""
    is_truth: bool = False  # only whether the value is zero matters


class Scope(NamedTuple):
    """A module, with the parameters of one of its instances."""

    module: str
    parameters: tuple[str, ...]


class Home(NamedTuple):
    """A module that holds or calls a mutant's code, and a module that has an instance of that."""

    module: Scope
    parent: Scope | None


@dataclass(frozen=True)
class Mutant:
    name: str
    place: Place
    span: Span
    change: Change
    statement: str  # the statement or condition around the change
    homes: tuple[Home, ...]

    @property
    def number(self) -> str:
        return self.name.rpartition("-")[2]

    @property
    def unit(self) -> str:
        return self.name.rpartition("-")[0]

    def __str__(self) -> str:
        shown = self.change.shown
        around = "" if self.statement in shown else f", in `{self.statement}`"
        return f"{os.path.relpath(self.place.file)}:{self.place.line}: {shown}{around}"


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def sample(mutants: Iterable[Mutant], count: int, seed: int) -> list[Mutant]:
    """A uniform sample. It ranks each mutant by name, so an edit to the RTL disturbs it little."""
    return sorted(mutants, key=lambda it: digest(seed, it.name))[:count]


def applied(source: Source, mutant: Mutant) -> bytes:
    start, end = mutant.span
    code = f"({mutant.change.code} )" if mutant.change.code else "begin end "
    return (source.text[:start] + code + source.text[end:]).encode("latin-1")


def switch_around(source: Source, mutant: Mutant) -> tuple[str, str]:
    """What goes before and after the original. sim/kernel/mutant.hpp has the switch's C++."""
    new, old = mutant.change.code, source.code(mutant.span)
    # Other values depend on the width of their context, so they count as different once reached.
    differs = f"!({new} ) != !({old} )" if mutant.change.is_truth else "1'b1"
    switch = f'$c1("UBFT_MUTANT(0x{mutant.number}, ", {differs}, ")")'
    return (f"({switch} ? ({new} ) : (", " ))") if new else (f"begin if (!{switch}) ", " end ")


def planted(source: Source, mutants: Iterable[Mutant]) -> bytes:
    """The RTL with every mutant behind its switch. Each line keeps its number."""
    insertions = []
    for mutant in mutants:
        before, after = switch_around(source, mutant)
        start, end = mutant.span
        # At one offset, what ends comes before what starts, and the outer starts before the inner.
        insertions += [(start, 1, -end, before), (end, 0, -start, after)]
    pieces, done = [], 0
    for offset, _, _, text in sorted(insertions):
        pieces += [source.text[done:offset], text]
        done = offset
    return "".join([*pieces, source.text[done:]]).encode("latin-1")
