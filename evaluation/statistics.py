"""Whether two systems scored on the same units differ by more than chance."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tagchain import defaults
from tagchain.errors import InputError
from tagchain.fst.arrays import Doubles

RESAMPLES = 10_000
CONFIDENCE = 0.95

Aggregate = Callable[[Doubles], float | None]
"""Turns a sum of count vectors into a score, or into None or NaN where there is none."""


class Difference(NamedTuple):
    """The second system's score less the first's, with its 95% interval and two-sided p-value."""

    difference: float
    low: float
    high: float
    p_value: float
    units: int

    @property
    def significant(self) -> bool:
        return self.p_value < 1 - CONFIDENCE and not self.low <= 0 <= self.high


def ratio(counts: Doubles) -> float | None:
    """The aggregate for count vectors of the form (right, in all)."""
    return float(counts[0] / counts[1]) if counts[1] else None


def paired_bootstrap(
    first: ArrayLike,
    second: ArrayLike,
    aggregate: Aggregate = ratio,
    *,
    resamples: int = RESAMPLES,
    seed: int = defaults.SEED,
) -> Difference:
    """Resample the units with replacement, the same ones for both systems.

    Each system gives one row of counts for each unit. Units should be independent: documents or
    blocks rather than sentences. Resamples that leave a system without a score are dropped.
    """
    counts_first, counts_second = np.asarray(first, np.float64), np.asarray(second, np.float64)
    if counts_first.shape != counts_second.shape or counts_first.ndim != 2:
        raise InputError("a paired bootstrap needs, for both systems, a row of counts a unit")
    units = len(counts_first)

    def difference_on(weights: Doubles) -> float:
        before, after = aggregate(weights @ counts_first), aggregate(weights @ counts_second)
        return np.nan if before is None or after is None else after - before

    observed = difference_on(np.ones(units))
    if not units or np.isnan(observed):
        raise InputError("there is nothing to score, so there is no difference to test")
    random = np.random.default_rng(seed)
    draws = (np.bincount(random.integers(units, size=units), None, units) for _ in range(resamples))
    differences = np.array([difference_on(draw.astype(np.float64)) for draw in draws])
    differences = differences[~np.isnan(differences)]
    low, high = np.quantile(differences, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])

    tail = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    # The bootstrap is overconfident on a handful of units: k fair coins all fall the same way
    # once in 2^(k-1), and no p-value can honestly be smaller than that.
    differing = int((counts_first != counts_second).any(axis=1).sum())
    p_value = max(2 * (tail + 1) / (len(differences) + 1), 2.0 ** (1 - differing))
    return Difference(float(observed), float(low), float(high), min(p_value, 1.0), units)
