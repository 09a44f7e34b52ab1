"""Files as text, and output that appears whole or not at all. "-" is a standard stream."""

import codecs
import gzip
import hashlib
import io
import os
import re
import secrets
import select
import shutil
import sys
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, cast

import webencodings

from .defaults import MAX_LINE_CHARACTERS
from .errors import InputError

PathLike = str | os.PathLike[str]
STANDARD_STREAM = "-"

_PIECE_BYTES = 1 << 16
_DEVICE_FOLDERS = (Path("/dev"), Path("/dev/fd"))
_GZIP_MAGIC = b"\x1f\x8b"
# A busy writer leaves shorter gaps than this in a pipe.
_PAUSE_SECONDS = 0.05
# How XML and HTML name their own encoding. If this can be read as ASCII, it is not UTF-16.
_DECLARATION = re.compile(
    rb"""(?:<\?xml\s[^<>]*\bencoding|"""
    rb"""\s*(?=<)(?:(?><!--.*?-->)|(?!<!--).){0,1024}?<meta\s[^<>]*\bcharset)"""
    rb"""\s*=\s*["']?(?!utf-16)([\w.:-]+)""",
    re.IGNORECASE | re.DOTALL,
)


def display_name(path: PathLike) -> str:
    return "standard input" if path == STANDARD_STREAM else os.fspath(path)


def open_text(path: PathLike, encoding: str | None = None) -> Iterator[str]:
    """The lines of a file, without their ends. It may be gzipped, and is closed after the last."""
    return split_lines(read_pieces(path, encoding), display_name(path))


def read_pieces(path: PathLike, encoding: str | None = None) -> Iterator[str]:
    """Consecutive slices of a file's text. A byte-order mark overrides `encoding`.

    By default the encoding is the one that an XML or HTML file declares, or else UTF-8.
    An empty slice says that a pipe or terminal has paused, so that the next may be long in coming.
    """
    name = display_name(path)
    line = 1
    with (
        nullcontext(sys.stdin.buffer) if path == STANDARD_STREAM else Path(path).open("rb") as file
    ):
        can_pause = os.name == "posix" and not file.seekable()
        try:
            blocks = _unpacked(file)
            declared = _DECLARATION.match(first := next(blocks, b""))
            encoding = encoding or (declared[1].decode() if declared else "utf-8")
            if webencodings.lookup(encoding) is None:
                cure = "give --encoding utf-8, utf-16le, windows-1252 or the like"
                raise InputError(f"{name}: unknown encoding {encoding!r}; {cure}")
            blocks = chain([first], blocks)
            if not declared and re.match(
                "windows|iso-8859|mac", webencodings.lookup(encoding).name
            ):
                blocks = _unless_utf8(blocks, name, encoding)
            for piece in webencodings.iter_decode(blocks, encoding, "strict")[0]:
                if (null := piece.find("\0")) >= 0:
                    problem = "holds a null byte, so it is not text, or needs --encoding utf-16le"
                    raise InputError.at(name, line + piece.count("\n", 0, null), problem)
                line += piece.count("\n")
                yield piece
                if can_pause and not select.select([file], [], [], _PAUSE_SECONDS)[0]:
                    yield ""
        except UnicodeDecodeError as error:
            line += error.object.count(b"\n", 0, error.start)
            cure = "if it is text, name its encoding, as in --encoding windows-1252"
            raise InputError.at(name, line, f"is not {error.encoding}; {cure}") from None
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{name} is a damaged gzip file ({error}); fetch it again") from None


def _unless_utf8(blocks: Iterator[bytes], name: str, encoding: str) -> Iterator[bytes]:
    """Any bytes decode in an encoding of single bytes, so UTF-8 would be garbled in silence."""
    for block in blocks:
        if not (block.isascii() or block.startswith(codecs.BOM_UTF8)):
            with suppress(UnicodeDecodeError):
                if not codecs.utf_8_decode(block)[0].isascii():
                    raise InputError(f"{name} is UTF-8, not {encoding}; read it without --encoding")
        yield block
        if not block.isascii():
            yield from blocks


def _unpacked(file: Any) -> Iterator[bytes]:
    stream = file if hasattr(file, "peek") else io.BufferedReader(file)
    if stream.peek(2).startswith(_GZIP_MAGIC):
        stream = gzip.GzipFile(fileobj=stream)
    while data := stream.read1(_PIECE_BYTES):
        yield data


def split_lines(pieces: Iterable[str], name: str, first_line: int = 1) -> Iterator[str]:
    """Lines end at LF, CRLF or CR, and nowhere else."""
    return chain.from_iterable(filter(None, line_groups(pieces, name, first_line)))


def line_groups(
    pieces: Iterable[str], name: str, first_line: int = 1, *, keep_ends: bool = False
) -> Iterator[list[str] | None]:
    """The lines that each piece completes, or None where the input pauses."""
    newlines = io.IncrementalNewlineDecoder(None, translate=not keep_ends)
    unfinished: list[str] = []
    length = 0
    for piece in pieces:
        text = newlines.decode(piece)
        *lines, rest = _with_ends(text) if keep_ends else text.split("\n")
        if lines:
            lines[0] = "".join(unfinished) + lines[0]
            unfinished, length = [], 0
            first_line += len(lines)
        yield lines if piece else None
        unfinished.append(rest)
        length += len(rest)
        if length > MAX_LINE_CHARACTERS:
            problem = f"is longer than the limit of {MAX_LINE_CHARACTERS:,} characters"
            raise InputError.at(name, first_line, problem)
    if length:
        yield ["".join(unfinished)]


def _with_ends(text: str) -> list[str]:
    """The lines with their ends, and then what is left, which may be empty."""
    lines = io.StringIO(text, newline="").readlines()
    return lines if text and text[-1] not in "\r\n" else [*lines, ""]


def sha256(path: PathLike) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_of(value: object) -> str:
    """The SHA-256 of plain Python data, for what is not a file."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()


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
    # A device or a pipe is not replaced, nor a file that the shell opened, such as /dev/stdout.
    if Path(path).exists() and (not Path(path).is_file() or Path(path).parent in _DEVICE_FOLDERS):
        with Path(path).open("ab") as device:
            yield device
        return
    target = Path(path).resolve()
    partial = target.with_name(f".{target.name}.{secrets.token_hex(4)}.partial")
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


def remove_partial_files(folder: Path, names: Collection[str]) -> None:
    """Delete what killed processes left behind when writing the files of those names."""
    for partial in folder.glob(".*.partial"):
        if partial.name[1:].rsplit(".", 2)[0] in names:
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
