"""What made each output of a folder, so that a rerun goes by content and destroys no one's work."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..files import atomic_output, sha256
from .tasks import Task

RECORD = ".tagchain.json"


class Entry(NamedTuple):
    input: str  # its path from the folder, if there is one
    settings: str
    input_digest: str
    output_digest: str


class Ledger:
    """A line of JSON is added just before each output is put in its place.

    So after a crash, an output is that of one of its entries, unless someone has edited it.
    """

    def __init__(self, folder: Path, settings: str) -> None:
        self._folder, self._settings, self._path = folder, settings, folder / RECORD
        self._entries: dict[str, list[Entry]] = {}
        self._input_digests: dict[str, str] = {}
        for line in self._path.read_bytes().splitlines() if self._path.exists() else ():
            # Without its entry, as after a line cut short, an output is never replaced.
            with suppress(TypeError, ValueError):
                name, *fields = json.loads(line)
                self._entries.setdefault(name, []).append(Entry(*fields))

    def check(self, tasks: Sequence[Task]) -> None:
        """Raises InputError rather than take for done, or replace, what another run made."""
        for task in tasks:
            origins = [entry[:2] for entry in self._entries.get(task.name, ())]
            if task.output.exists() and self._origin(task) not in origins[-1:]:
                raise InputError(
                    f"{task.output} exists, and was not made from {task.input} with this model and "
                    "these options; remove it, or choose another folder"
                )

    def is_done(self, task: Task) -> bool:
        """Whether the output, edited or not, was made from what the input now holds."""
        digest = self._input_digests[task.name] = sha256(task.input)
        if not task.output.exists():
            return False
        return (self._entry_of_output(task) or self._entries[task.name][-1]).input_digest == digest

    def refuse_if_edited(self, task: Task) -> None:
        if task.output.exists() and not self._entry_of_output(task):
            raise InputError(
                f"{task.output} has been edited, and is kept although {task.input} has changed; "
                "move it away to tag that file again"
            )

    def commit(self, task: Task) -> None:
        """Put the staged output in its place."""
        self.refuse_if_edited(task)
        entry = Entry(*self._origin(task), self._input_digests[task.name], sha256(task.staged))
        with self._path.open("ab") as file:
            file.write(b"\n" + _line(task.name, entry))
        task.output.parent.mkdir(parents=True, exist_ok=True)
        task.staged.replace(task.output)
        self._entries[task.name] = [entry]

    def tidy(self) -> None:
        """Drop the entries of the outputs that this run has replaced."""
        with atomic_output(self._path) as file:
            for name, entries in sorted(self._entries.items()):
                file.writelines(_line(name, entry) for entry in entries)

    def _origin(self, task: Task) -> tuple[str, str]:
        try:
            return os.path.relpath(task.input, self._folder), self._settings
        except ValueError:  # on Windows, no relative path leads to another drive
            return str(task.input), self._settings

    def _entry_of_output(self, task: Task) -> Entry | None:
        digest, entries = sha256(task.output), reversed(self._entries.get(task.name, ()))
        return next((entry for entry in entries if entry.output_digest == digest), None)


def _line(name: str, entry: Entry) -> bytes:
    return json.dumps([name, *entry]).encode() + b"\n"
