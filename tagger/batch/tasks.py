"""Which output each input gets in a folder."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from ..corpus.registry import BINARY_FORMATS, FORMATS
from ..errors import InputError, TagchainError
from ..files import STANDARD_STREAM, PathLike
from .job import Job
from .stream import tag_files

STAGING = ".tagchain.partial"
"""The hidden folder where outputs wait until they are recorded."""


class Task(NamedTuple):
    input: Path
    output: Path
    name: str  # of the output, in the folder
    staged: Path  # where the output is written first

    def run(self, job: Job) -> str | None:
        """Tag the file. Returns any problem, since one bad file does not stop the others."""
        # Ids are unique in the whole folder. In CoNLL-U they hold no space and no slash.
        stem = self.name.removesuffix(".gz").rpartition(".")[0]
        stem = re.sub(r"[\s/%\ud800-\udfff]", lambda c: quote(os.fsencode(c[0]), safe=""), stem)
        try:
            prefix = f"{stem}-" if job.output_format == "conllu" else ""
            tag_files(replace(job, id_prefix=prefix), [self.input], self.staged)
        except (TagchainError, OSError) as error:
            return str(error)
        return None


def plan_tasks(paths: Sequence[PathLike], folder: Path, output_format: str) -> list[Task]:
    inputs: dict[Path, Path] = {}
    for path, name in _named_inputs(paths, folder):
        plain = name.with_suffix("") if name.suffix == ".gz" else name
        packed = ".gz" if plain != name and output_format not in BINARY_FORMATS else ""
        output = folder / plain.with_name(plain.stem + FORMATS[output_format].suffixes[0] + packed)
        if inputs.setdefault(output, path) != path:
            raise InputError(f"{inputs[output]} and {path} would both give {output}; rename one")
    read = {os.path.realpath(path) for path in inputs.values()}
    if clash := next((output for output in inputs if os.path.realpath(output) in read), None):
        raise InputError(f"{clash} is also an input; write to another folder")
    return [
        Task(
            path,
            output,
            output.relative_to(folder).as_posix(),
            folder / STAGING / f"{at}{output.suffix}",
        )
        for at, (output, path) in enumerate(inputs.items())
    ]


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
        else:
            files = _files_under(path, {path.resolve()}, folder.resolve())
            yield from ((file, file.relative_to(path)) for file in files)


def files_in(paths: Iterable[PathLike]) -> Iterator[PathLike]:
    """The paths, with each folder replaced by the files under it, less those that are hidden."""
    for path in paths:
        if path != STANDARD_STREAM and (folder := Path(path)).is_dir():
            yield from _files_under(folder, {folder.resolve()}, None)
        else:
            yield path


def _files_under(path: Path, ancestors: set[Path], output: Path | None) -> Iterator[Path]:
    """Links are followed. A broken one counts as a file, so that it is reported as a failure."""
    for entry in sorted(path.iterdir()):
        if entry.name.startswith("."):
            continue
        if not entry.is_dir():
            if entry.is_file() or not entry.exists():
                yield entry
        elif (real := entry.resolve()) in ancestors:
            logging.getLogger("tagchain").warning(
                f"{entry} leads back to {real}, so it is left out."
            )
        elif real != output:
            yield from _files_under(entry, ancestors | {real}, output)
