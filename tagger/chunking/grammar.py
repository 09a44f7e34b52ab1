"""A chunk grammar, compiled once and then read from the user's cache."""

import hashlib
import logging
import shutil
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
import platformdirs

from ..core.pynini_support import require_pynini
from ..errors import InputError
from ..files import atomic_output
from .categories import FILE_NAME, Categories
from .transducers import Cascade

FRENCH = Path(__file__).with_name("french")
CASCADE_FILE = "cascade.py"


class Grammar(NamedTuple):
    """`cascade` reads the symbols of `categories`, and writes positions in `labels`, from 1."""

    categories: Categories
    cascade: Cascade
    labels: list[str]

    @classmethod
    def load(cls, folder: str | Path = FRENCH) -> "Grammar":
        folder = Path(folder)
        if not all((folder / name).is_file() for name in (FILE_NAME, CASCADE_FILE)):
            raise InputError(
                f"{folder} is not a grammar, a folder with {FILE_NAME} and {CASCADE_FILE}; "
                "`tagchain chunk --copy-grammar FOLDER` makes one to start from"
            )
        if not find_spec("pynini"):  # whatever the cache holds, and without the slow import
            require_pynini()
        categories = Categories(folder)
        cached = platformdirs.user_cache_path("tagchain") / f"grammar-{_digest(folder)}.npz"
        # A missing or damaged cache file (its members have checksums) is simply made again.
        with suppress(Exception), cached.open("rb") as stored, np.load(stored) as arrays:
            cascade = Cascade(*(arrays[name] for name in Cascade._fields))
            return cls(categories, cascade, arrays["labels"].tolist())
        grammar = cls(categories, *_compile(folder / CASCADE_FILE, len(categories.names)))
        with suppress(OSError):
            cached.parent.mkdir(parents=True, exist_ok=True)
            with atomic_output(cached) as file:
                np.savez(file, labels=grammar.labels, **grammar.cascade._asdict())
        return grammar


def copy_bundled(folder: str | Path) -> None:
    """Write the French grammar's two files to a folder that has neither."""
    copies = [Path(folder, name) for name in (FILE_NAME, CASCADE_FILE)]
    if any(copy.exists() for copy in copies):
        raise InputError(f"{folder} already holds a grammar; name a new folder")
    Path(folder).mkdir(parents=True, exist_ok=True)
    for copy in copies:
        shutil.copyfile(FRENCH / copy.name, copy)


def _compile(cascade_file: Path, symbols: int) -> tuple[Cascade, list[str]]:
    from .compilation import flatten, transducers_of

    logging.getLogger("tagchain").info("Compiling the grammar; later runs start from the result.")
    transducers, labels = transducers_of(cascade_file)
    return flatten(transducers, symbols), labels


def _digest(folder: Path) -> str:
    """A hash of the grammar's source, and of the code that compiles it."""
    sources = [
        folder / FILE_NAME,
        *sorted(folder.glob("*.py")),
        *sorted(FRENCH.parent.glob("*.py")),
    ]
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sources)).hexdigest()[:24]
