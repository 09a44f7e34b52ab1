"""Files as text, and output that appears whole or not at all. "-" is a standard stream."""

import gzip
import io
import os
import secrets
import select
import shutil
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, cast

import webencodings

from tagchain.defaults import MAX_LINE_CHARACTERS
from tagchain.errors import InputError

PathLike = str | os.PathLike[str]
STANDARD_STREAM = "-"

_PIECE_BYTES = 1 << 16
_GZIP_MAGIC = b"\x1f\x8b"
# A busy writer leaves shorter gaps than this in a pipe.
_PAUSE_SECONDS = 0.05


def display_name(path: PathLike) -> str:
    return "standard input" if path == STANDARD_STREAM else os.fspath(path)


def open_text(path: PathLike, encoding: str = "utf-8") -> Iterator[str]:
    """The lines of a file, without their ends. It may be gzipped, and is closed after the last."""
    return split_lines(read_pieces(path, encoding), display_name(path))


def read_pieces(
    path: PathLike, encoding: str = "utf-8", on_pause: Callable[[], None] | None = None
) -> Iterator[str]:
    """Consecutive slices of a file's text. A byte-order mark overrides `encoding`.

    `on_pause` is called before waiting on a pipe or terminal that has nothing to give.
    """
    name = display_name(path)
    if webencodings.lookup(encoding) is None:
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, utf-16le or windows-1252")
    line = 1
    try:
        pieces, _ = webencodings.iter_decode(_read_bytes(path, on_pause), encoding, "strict")
        for piece in pieces:
            if "\0" in piece:
                problem = "holds a null byte, so it is not text, or needs --encoding utf-16le"
                raise InputError.at(name, line + piece.count("\n", 0, piece.index("\0")), problem)
            line += piece.count("\n")
            yield piece
    except UnicodeDecodeError as error:
        problem = (
            f"is not {error.encoding} text; if it is text, name its encoding, "
            "as in --encoding windows-1252"
        )
        raise InputError.at(name, line + error.object.count(10, 0, error.start), problem) from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{name} is a damaged gzip file ({error}); fetch it again") from None


def _read_bytes(path: PathLike, on_pause: Callable[[], None] | None) -> Iterator[bytes]:
    with ExitStack() as stack:
        standard = path == STANDARD_STREAM
        file = sys.stdin.buffer if standard else stack.enter_context(Path(path).open("rb"))
        can_pause = os.name == "posix" and not file.seekable()
        stream = cast(io.BufferedReader, file) if hasattr(file, "peek") else io.BufferedReader(file)
        read = stream.read1
        if stream.peek(2).startswith(_GZIP_MAGIC):
            read = gzip.GzipFile(fileobj=stream).read1
        while data := read(_PIECE_BYTES):
            yield data
            if on_pause and can_pause and not select.select([file], [], [], _PAUSE_SECONDS)[0]:
                on_pause()


def split_lines(pieces: Iterable[str], name: str, first_line: int = 1) -> Iterator[str]:
    """Lines end at LF, CRLF or CR, and nowhere else."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    unfinished: list[str] = []
    length = 0
    for piece in pieces:
        *lines, rest = newlines.decode(piece).split("\n")
        if lines:
            lines[0] = "".join(unfinished) + lines[0]
            unfinished, length = [], 0
            first_line += len(lines)
            yield from lines
        unfinished.append(rest)
        length += len(rest)
        if length > MAX_LINE_CHARACTERS:
            problem = f"is longer than the limit of {MAX_LINE_CHARACTERS:,} characters"
            raise InputError.at(name, first_line, problem)
    if length:
        yield "".join(unfinished)


def refuse_overwriting(output: PathLike, inputs: Iterable[PathLike]) -> None:
    """Raise if `output` is one of `inputs`, under any name or through a redirection."""
    written = _identity(output, 1)
    if written and any(_identity(path, 0) == written for path in inputs):
        name = "standard output" if output == STANDARD_STREAM else output
        raise InputError(f"{name} is also an input; write to another file")


def _identity(path: PathLike, descriptor: int) -> tuple[int, int] | None:
    target = descriptor if path == STANDARD_STREAM else path
    if not os.path.isfile(target):  # noqa: PTH113 (Path takes no descriptor)
        return None
    status = os.stat(target)  # noqa: PTH116
    return status.st_dev, status.st_ino


@contextmanager
def atomic_output(path: PathLike) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only if the block ends without an error."""
    if path == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if Path(path).exists() and not Path(path).is_file():  # a device or pipe is not replaced
        with Path(path).open("wb") as device:
            yield device
        return
    target = Path(path).resolve()
    partial = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            if target.exists():
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = os.fspath(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def data_output(path: PathLike) -> Iterator[BinaryIO]:
    """Like `atomic_output`, and gzipped, always to the same bytes, if the name ends in .gz."""
    with atomic_output(path) as file:
        if os.fspath(path).lower().endswith(".gz"):
            with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0) as packed:
                yield cast(BinaryIO, packed)
        else:
            yield file
