"""Results, saved as they come, so that an interrupted run resumes."""

import contextlib
import json
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from mutation.mutant import digest

Value = TypeVar("Value")


class Journal:
    """Maps a key, which is all that a result depends on, to that result."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._writing = threading.Lock()
        self._values: dict[str, Any] = {}
        for line in file.read_bytes().splitlines() if file.exists() else []:
            with contextlib.suppress(ValueError, TypeError):  # a line that was cut short
                self._values.update([json.loads(line)])

    def get(self, *key: object) -> Any:  # noqa: ANN401
        return self._values.get(digest(*key))

    def put(self, value: object, *key: object) -> None:
        with self._writing, self._file.open("a") as file:
            self._values[digest(*key)] = value
            file.write("\n" + json.dumps([digest(*key), value]))

    def recall(self, work_out: Callable[[], Value], *key: object) -> Value:
        if self.get(*key) is None:
            self.put(work_out(), *key)
        value: Value = self.get(*key)
        return value
