"""The named fields of one part of a model, checked as they are read.

Compiled code does not test its indices, so whatever it indexes with is bounded here.
"""

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..errors import ModelError

Fields = dict[str, Any]
"""What a part saves: numpy arrays, JSON values, and the `Fields` of its own parts."""

Scalar = TypeVar("Scalar", bound=np.generic)
Value = TypeVar("Value")


def component(kind: str, version: int, fields: Fields) -> Fields:
    """The fields of a component, with the type and version by which it is read back."""
    return {"type": kind, "version": version} | fields


class Section:
    def __init__(self, fields: Mapping[str, Any], name: str = "") -> None:
        self._fields = fields
        self._name = name

    def __contains__(self, name: str) -> bool:
        return self._fields.get(name) is not None

    def damaged(self, name: str) -> ModelError:
        return ModelError(f"is damaged ({self._name}{name} is not valid)")

    def require(self, holds: object, name: str) -> None:
        if not holds:
            raise self.damaged(name)

    def kind(self, **latest: int) -> str:
        """The type of this component, which must be among those named, at up to those versions."""
        kind, version = self.value("type", str), self.value("version", int)
        self.require(version >= 1, "version")
        if version > latest.get(kind, 0):
            raise ModelError(
                f"has a component ({self._name.rstrip('.')}: {kind[:40]!r}, version {version}) "
                "that this tagchain does not know; upgrade tagchain"
            )
        return kind

    def value(self, name: str, kind: type[Value]) -> Value:
        value: Any = self._fields.get(name)
        self.require(type(value) is kind, name)
        return value  # type: ignore[no-any-return]

    def section(self, name: str) -> "Section":
        return Section(self.value(name, dict), f"{self._name}{name}.")

    def sections(self, name: str) -> list["Section"]:
        return [Section({name: item}, self._name).section(name) for item in self.value(name, list)]

    def strings(self, name: str, size: int | None = None) -> list[str]:
        strings = self.value(name, list)
        self.require(set(map(type, strings)) <= {str} and size in (None, len(strings)), name)
        return strings

    def array(self, name: str, dtype: type[Scalar], *shape: int | None) -> NDArray[Scalar]:
        """A finite array, by default of one dimension. None in `shape` allows any size."""
        array = self.value(name, np.ndarray)
        shape = shape or (None,)
        self.require(array.dtype == dtype and array.ndim == len(shape), name)
        self.require(all(a in (None, b) for a, b in zip(shape, array.shape, strict=True)), name)
        self.require(array.dtype.kind != "f" or np.isfinite(array).all(), name)
        return array

    def indices(
        self, name: str, dtype: type[Scalar], below: int, *shape: int | None
    ) -> NDArray[Scalar]:
        """An array of integers from 0 up to, and not including, `below`."""
        array: Any = self.array(name, dtype, *shape)
        self.require(array.size == 0 or (array.min() >= 0 and array.max() < below), name)
        return array  # type: ignore[no-any-return]

    def offsets(self, name: str, total: int, runs: int | None = None) -> NDArray[np.int32]:
        """The bounds of runs that cover `total` items, from a field that holds their lengths."""
        lengths = self.indices(name, np.int32, total + 1, runs)
        self.require(lengths.sum(dtype=np.int64) == total, name)
        bounds = np.zeros(len(lengths) + 1, np.int32)
        np.cumsum(lengths, out=bounds[1:])
        return bounds
