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
from .transducers import Transducer

FRENCH = Path(__file__).with_name("french")
CASCADE_FILE = "cascade.py"
_log = logging.getLogger("tagchain")


class Grammar(NamedTuple):
    """`cascade` reads the symbols of `categories`, and writes positions in `labels`, from 1."""

    categories: Categories
    cascade: list[Transducer]
    labels: list[str]

    @classmethod
    def load(cls, folder: str | Path = FRENCH) -> "Grammar":
        """The grammar in a folder. Raises InputError if it has none, or one with a mistake."""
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
            labels, *fields = arrays.values()
            levels = zip(*[iter(fields)] * len(Transducer._fields), strict=True)
            return cls(categories, list(map(Transducer._make, levels)), labels.tolist())
        from .compilation import flatten, transducers_of

        _log.info("Compiling the grammar; later runs start from the result.")
        transducers, labels = transducers_of(folder / CASCADE_FILE)
        cascade = flatten(transducers, len(categories.names))
        with suppress(OSError):
            cached.parent.mkdir(parents=True, exist_ok=True)
            with atomic_output(cached) as file:
                np.savez(file, labels, *(field for level in cascade for field in level))
        return cls(categories, cascade, labels)


def copy_bundled(folder: str | Path) -> None:
    """Write the French grammar's two files to a folder that has neither."""
    copies = [Path(folder, name) for name in (FILE_NAME, CASCADE_FILE)]
    if any(copy.exists() for copy in copies):
        raise InputError(f"{folder} already holds a grammar; name a new folder")
    Path(folder).mkdir(parents=True, exist_ok=True)
    for copy in copies:
        shutil.copyfile(FRENCH / copy.name, copy)


def _digest(folder: Path) -> str:
    """A hash of the grammar's source, and of the code that compiles it."""
    sources = [
        folder / FILE_NAME,
        *sorted(folder.glob("*.py")),
        *sorted(FRENCH.parent.glob("*.py")),
    ]
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sources)).hexdigest()[:24]
