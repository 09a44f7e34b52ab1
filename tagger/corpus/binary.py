"""What the readers of binary formats share: their libraries, their files and their refusals."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import InputError, TagchainError
from ..files import STANDARD_STREAM
from .source import Source

MAX_UNPACKED_BYTES = 500_000_000
_DISTRIBUTIONS = {"pdfminer": "pdfminer.six"}  # the plain name is that of an abandoned package


def require(module: str, purpose: str, extra: str = "tables") -> Any:
    """The module. Raises TagchainError, which names the extra that has it, if it is not there."""
    try:
        return import_module(module)
    except ImportError:
        package = module.partition(".")[0]
        package = _DISTRIBUTIONS.get(package, package)
        cure = f'pip install {package}, or in a clone, pip install ".[{extra}]"'
        raise TagchainError(f"{purpose} needs {package}: {cure}") from None


def open_binary(source: Source) -> BinaryIO:
    """The input as a file. These formats keep their index at the end, so a pipe is read whole."""
    file = sys.stdin.buffer if source.path == STANDARD_STREAM else Path(source.path).open("rb")  # noqa: SIM115
    return file if file.seekable() else io.BytesIO(file.read())


def check_unpacked_size(source: Source, total_bytes: int) -> None:
    """Raises InputError if an archive would unpack to more than the limit."""
    if total_bytes > MAX_UNPACKED_BYTES:
        limit = f"the limit of {MAX_UNPACKED_BYTES // 10**6} MB"
        raise InputError(f"{source.name} unpacks to more than {limit}; divide it")


@contextmanager
def as_damaged(source: Source, kind: str) -> Iterator[None]:
    """Turn the errors that a library raises for a damaged file, of any type, into InputError."""
    try:
        yield
    except (TagchainError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"{source.name} is not {kind} ({error}); save it again") from None
