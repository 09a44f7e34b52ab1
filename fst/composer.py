"""Trellises of a batch's sentences, one after another, in bounded memory."""

from .cascade import Composition
from .trellis import EXACT, FULL, NO_RULE_COSTS, Beam, Trellis, compose, composed

MOST_TRANSITIONS = 6_000_200
"""Not a power of two, or the same items of all the arrays would compete for a line of cache."""
_NARROWER = (Beam(width=64, margin=12.0), Beam(width=8, margin=12.0))


class Composer:
    """A trellis is exact if it has at most MOST_TRANSITIONS, or if `exact` says that it must be.

    Otherwise a beam is used. Only a sentence of thousands of ambiguous words needs one.
    """

    def __init__(self, composition: Composition, exact: bool) -> None:
        self.composition, self._exact = composition, exact
        nodes = int(composition.lattices.target.max(initial=0)) + 1
        # Pages that are never written take no memory.
        self.workspace = Trellis.with_capacity(MOST_TRANSITIONS, nodes, composition.cascade)

    def trellis(self, sentence: int) -> tuple[Trellis, int]:
        """A trellis, good until the next call, and its size. Arcs are numbered as in the batch."""
        for beam in (EXACT,) if self._exact else (EXACT, *_NARROWER):
            size = compose(self.workspace, self.composition, sentence, NO_RULE_COSTS, beam)
            if size != FULL and (size or beam is EXACT):
                return self.workspace, size
        lattices = self.composition.lattices
        trellis, size = composed(self.composition.sentence(sentence))
        arcs = trellis.arc[:size]
        arcs[arcs >= 0] += lattices.first_arc[lattices.first_edge[sentence]]
        return trellis, size
