"""Scores of several files, added up."""

from collections.abc import Sequence

from tagchain.core.matches import Matches


def pooled(scores: Sequence[dict[str, Matches]]) -> dict[str, Matches]:
    """The sum over several files of each measure that they all have."""
    totals = {}
    for name in scores[0]:
        if all(name in part for part in scores):
            counts = zip(*(part[name] for part in scores), strict=True)
            totals[name] = Matches._make(None if None in c else sum(c) for c in counts)
    return totals
