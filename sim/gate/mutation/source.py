"""A core's sources as one preprocessed text."""

import bisect
import os
import re
from typing import NamedTuple

LINE_DIRECTIVE = re.compile(r'^\s*`line (\d+) "(.*)" \d\s*$')
NOT_CODE = re.compile(r"^\s*`line .*$|/\*verilator.*?\*/", re.MULTILINE)


class Span(NamedTuple):
    start: int
    end: int


class Place(NamedTuple):
    file: str
    line: int


class Source:
    def __init__(self, preprocessed: bytes) -> None:
        # One character for each byte, since the parser counts bytes.
        self.text = preprocessed.decode("latin-1")
        self._starts: list[int] = []
        self._places: list[Place] = []
        start, file, number = 0, "", 1
        for line in self.text.split("\n"):
            if directive := LINE_DIRECTIVE.match(line):
                file, number = os.fsdecode(directive[2].encode("latin-1")), int(directive[1]) - 1
            elif line.strip():
                self._starts.append(start)
                self._places.append(Place(file, number))
            start, number = start + len(line) + 1, number + 1

    def place(self, offset: int) -> Place:
        return self._places[bisect.bisect_right(self._starts, offset) - 1]

    def places_with_code(self) -> set[Place]:
        return set(self._places)

    def code(self, span: Span) -> str:
        """That part of the text, on one line."""
        return " ".join(NOT_CODE.sub(" ", self.text[span.start : span.end]).split())
