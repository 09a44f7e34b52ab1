"""A measured figure beside the bound that it should keep."""

import operator
from typing import Literal, NamedTuple

_COMPARISONS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt}


class Target(NamedTuple):
    what: str
    measured: float
    relation: Literal["at least", "at most", "under"]
    bound: float
    detail: str
    unit: str = "×"

    @property
    def met(self) -> bool:
        return _COMPARISONS[self.relation](self.measured, self.bound)
