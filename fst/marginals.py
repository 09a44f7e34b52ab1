"""The probability of each arc of a lattice under its acceptors, in the log semiring."""

from typing import NamedTuple

import numpy as np

from .arrays import Doubles, Longs
from .cascade import Composition
from .compiled.jit import inner_kernel
from .composer import Composer
from .lattice import Lattices
from .trellis import (
    END,
    EXACT,
    FULL,
    NO_RULE_COSTS,
    Beam,
    RuleCosts,
    Trellis,
    compose,
    weigh_transitions,
)


class Marginals(NamedTuple):
    probability: Doubles  # for each arc: that a path takes it
    total_cost: Doubles  # for each sentence: a path's probability is exp(total_cost - its cost)

    @classmethod
    def none_yet(cls, lattices: Lattices) -> "Marginals":
        return cls(np.zeros(len(lattices.label)), np.full(lattices.sentence_count, np.inf))


def find_marginals(composer: Composer, sentences: Longs, marginals: Marginals) -> None:
    """Fill in those sentences. One that has no path is left as it was."""
    batch = composer.workspace, composer.composition, NO_RULE_COSTS, EXACT
    while len(sentences := sentences[_sum_while_room(*batch, sentences, marginals) :]):
        _sum_arcs(*composer.trellis(int(sentences[0])), int(sentences[0]), marginals)
        sentences = sentences[1:]


@inner_kernel
def _sum_while_room(
    trellis: Trellis,
    composition: Composition,
    learned: RuleCosts,
    beam: Beam,
    sentences: Longs,
    marginals: Marginals,
) -> int:
    """Returns how many sentences were done before one whose trellis did not fit."""
    for done in range(len(sentences)):
        sentence = sentences[done]
        size = compose(trellis, composition, sentence, learned, beam)
        if size == FULL:
            return done
        _sum_arcs(trellis, size, sentence, marginals)
    return len(sentences)


@inner_kernel
def _sum_arcs(trellis: Trellis, size: int, sentence: int, marginals: Marginals) -> None:
    if size == 0:
        return
    weigh_transitions(trellis, size)
    marginals.total_cost[sentence] = trellis.forward[trellis.destination[size - 1]]
    for transition in range(size):
        if trellis.arc[transition] != END:
            marginals.probability[trellis.arc[transition]] += trellis.probability[transition]
