"""The model file: data only, with a format version and a checksum.

    magic, format, packed size, unpacked size, SHA-256 of what is packed
    packed with zlib: size of the outline, outline in JSON, the arrays that it lists

An array is stored byte plane by byte plane, which packs far better.
"""

import hashlib
import json
import math
import struct
import zlib
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from isal import isal_zlib  # inflates twice as fast as zlib, but packs less well

from ..defaults import MAX_MODEL_BYTES
from ..errors import ModelError
from ..files import PathLike
from .migrations import FORMAT, migrated
from .section import Fields

_MAGIC = b"tagchain model\n\0"
_HEAD = struct.Struct(f"<{len(_MAGIC)}sIQQ32s")
_SIZE = struct.Struct("<Q")
_ARRAY = "array of"
_TYPES = {dtype.str: dtype for dtype in map(np.dtype, "?bBhHiIqQefd")}


def pack_fields(fields: Fields) -> bytes:
    planes = []

    def list_array(array: np.ndarray) -> dict[str, Any]:
        flat = np.ascontiguousarray(array).reshape(-1)
        planes.append(flat.view(np.uint8).reshape(-1, array.itemsize).T.tobytes())
        return {_ARRAY: array.dtype.str, "shape": array.shape}

    text = json.dumps(fields, default=list_array, ensure_ascii=False, separators=(",", ":"))
    outline = text.encode("utf-8", "surrogatepass")
    body = b"".join((_SIZE.pack(len(outline)), outline, *planes))
    if len(body) > MAX_MODEL_BYTES:
        raise ModelError(f"the model is past the limit of {MAX_MODEL_BYTES >> 20} MB; lower -n")
    packed = zlib.compress(body)
    digest = hashlib.sha256(packed).digest()
    return _HEAD.pack(_MAGIC, FORMAT, len(packed), len(body), digest) + packed


def is_model_file(path: PathLike) -> bool:
    """Whether a file starts as a model does, even if it is damaged further on."""
    with Path(path).open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def read_fields(path: PathLike) -> Fields:
    """The fields in the present format. The message of a ModelError is to follow the name."""
    with Path(path).open("rb") as file:
        return unpack_fields(file)


def unpack_fields(file: BinaryIO) -> Fields:
    """The reverse of `pack_fields`."""
    version, packed_size, size, digest = _read_head(file.read(_HEAD.size))
    packed = file.read(packed_size + 1)
    if len(packed) < packed_size:
        raise ModelError(
            f"is truncated ({packed_size - len(packed):,} bytes are missing); copy it again"
        )
    if hashlib.sha256(packed).digest() != digest:
        raise ModelError("is damaged (its checksum is wrong); copy it again")
    try:
        fields = _unpack(isal_zlib.decompressobj().decompress(packed, size + 1), size)
    except (  # type: ignore[misc]  # isal's stubs do not say that its error is an exception
        ValueError,
        TypeError,
        KeyError,
        OverflowError,
        RecursionError,
        struct.error,
        isal_zlib.error,
    ):
        raise ModelError("is damaged (its contents cannot be unpacked)") from None
    return migrated(fields, version)


def _read_head(head: bytes) -> tuple[int, int, int, bytes]:
    if head.startswith((b"\x80", b"(dp", b"ccopy_reg")):
        raise ModelError(
            "is a pickle, which tagchain never opens; make a model with `tagchain train`"
        )
    if not _MAGIC.startswith(head[: len(_MAGIC)]):
        raise ModelError("is not a tagchain model; make one with `tagchain train`")
    if len(head) < _HEAD.size:
        raise ModelError(f"is truncated ({len(head)} bytes long); copy it again")
    _, version, packed_size, size, digest = _HEAD.unpack(head)
    if version > FORMAT:
        raise ModelError(
            f"is of a later format ({version}) than this tagchain reads; upgrade tagchain"
        )
    if version < 1:
        raise ModelError("is damaged (it names no format); copy it again")
    if max(size, packed_size) > MAX_MODEL_BYTES:
        raise ModelError(f"would unpack past the limit of {MAX_MODEL_BYTES >> 20} MB")
    return version, packed_size, size, digest


def _unpack(body: bytes, size: int) -> Fields:
    position = _SIZE.size + _SIZE.unpack_from(body)[0]

    def take_array(entry: dict[str, Any]) -> Any:
        nonlocal position
        if _ARRAY not in entry:
            return entry
        dtype, shape = _TYPES[entry[_ARRAY]], [int(side) for side in entry["shape"]]
        planes = np.frombuffer(body, np.uint8, dtype.itemsize * abs(math.prod(shape)), position)
        position += len(planes)
        cells = np.zeros((len(planes) // dtype.itemsize, dtype.itemsize), np.uint8)
        for byte, plane in enumerate(planes.reshape(dtype.itemsize, -1)):
            if plane.any():  # the high bytes of most arrays are all zero
                cells[:, byte] = plane
        return cells.view(dtype).reshape(shape)

    outline = body[_SIZE.size : position].decode("utf-8", "surrogatepass")
    fields = json.loads(outline, object_hook=take_array)
    if not isinstance(fields, dict) or not position == len(body) == size:
        raise ValueError("the outline does not account for the file")
    return fields
