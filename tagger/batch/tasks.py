"""Which output each input gets in a folder, and whether it is already there."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, TagchainError
from ..files import PathLike, atomic_output
from .job import Job
from .stream import tag_files

RECORD = ".tagchain.json"
"""The file in the folder that says which input and settings made each output."""


class Task(NamedTuple):
    input: Path
    output: Path

    def is_done(self) -> bool:
        return self.output.exists() and self.output.stat().st_mtime >= self.input.stat().st_mtime

    def run(self, job: Job) -> str | None:
        """What went wrong, if anything: one bad file does not stop the others."""
        try:
            tag_files(job, [self.input], self.output)
        except (TagchainError, OSError) as error:
            return str(error)
        return None


def plan_tasks(paths: Sequence[PathLike], folder: Path, suffix: str) -> list[Task]:
    inputs: dict[Path, Path] = {}
    for path, name in _named_inputs(paths, folder):
        packed = ".gz" * (name.suffix == ".gz")
        plain = name.with_suffix("") if packed else name
        output = folder / plain.with_name(plain.stem + suffix + packed)
        if inputs.setdefault(output, path) != path:
            raise InputError(f"{inputs[output]} and {path} would both give {output}; rename one")
    read = {path.resolve() for path in inputs.values()}
    if clash := next((output for output in inputs if output.resolve() in read), None):
        raise InputError(f"{clash} is also an input; write to another folder")
    return [Task(path, output) for output, path in inputs.items()]


def _named_inputs(paths: Sequence[PathLike], folder: Path) -> Iterator[tuple[Path, Path]]:
    """Each file, with its name in the output. The layout of a folder is kept."""
    for given in paths:
        path = Path(given).absolute()
        if path.is_file():
            yield path, Path(path.name)
        elif not path.is_dir():
            raise InputError(f"tagging into a folder takes files and folders, not {given}")
        elif path.resolve() == folder.resolve():
            raise InputError(f"{given} is also an input; write to another folder")
        for file in sorted(path.rglob("*")):
            name = file.relative_to(path)
            hidden = any(part.startswith(".") for part in name.parts)
            inside_output = folder in file.parents and folder not in path.parents
            if file.is_file() and not hidden and not inside_output:
                yield file, name


def record_tasks(tasks: list[Task], folder: Path, settings: str) -> None:
    """Refuse to take for done, or to replace, a file that another run made."""
    path = folder / RECORD
    try:
        made = dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (TypeError, ValueError):
        raise InputError(f"{path} is damaged; choose another folder, or empty this one") from None
    for task in tasks:
        name = task.output.relative_to(folder).as_posix()
        origin = [os.path.relpath(task.input, folder), settings]
        if made.get(name) != origin and task.output.exists():
            raise InputError(
                f"{task.output} exists, and was not made from {task.input} with this model and "
                "these options; remove it, or choose another folder"
            )
        made[name] = origin
    folder.mkdir(parents=True, exist_ok=True)
    with atomic_output(path) as file:
        file.write(json.dumps(made, sort_keys=True).encode())
