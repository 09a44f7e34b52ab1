"""One pass of conditional random field training over the lexicon and the rules together.

The gradient is the expectation over the paths that the gold tags allow, less that over all paths.
So partly tagged words train by summing over what is not given.
"""

import numpy as np

from tagchain.fst.arrays import Ints
from tagchain.fst.jit import inner_kernel, subroutine
from tagchain.fst.lattice import Lattices
from tagchain.fst.prefetch import prefetch
from tagchain.fst.trellis import END, compose, weigh_transitions
from tagchain.training.examples import Examples
from tagchain.training.learner import Learner, Scratch
from tagchain.training.lexicon_step import add_edge, update_lexicon


@inner_kernel
def train_on(sentences: Ints, examples: Examples, learner: Learner, scratch: Scratch) -> None:
    for sentence in sentences:
        first, end = examples.first_edge[sentence], examples.first_edge[sentence + 1]
        scratch.free.first_edge[1] = scratch.gold.first_edge[1] = end - first
        for example in range(first, end):
            for feature in examples.features[example]:
                prefetch(learner.rows.first, feature)
        for edge in range(end - first):
            add_edge(edge, first + edge, examples, learner, scratch)
        moved = _expect(scratch.gold, 1.0, 0, learner, scratch)
        moved = _expect(scratch.free, -1.0, moved, learner, scratch)
        _update_rules(moved, learner, scratch)
        for edge in range(end - first):
            update_lexicon(edge, examples.label[first + edge], examples, learner, scratch)


@subroutine
def _expect(lattice: Lattices, sign: float, moved: int, learner: Learner, scratch: Scratch) -> int:
    """Add each tag's and rule's expected count to the gradient. Returns the rules moved so far."""
    trellis = scratch.trellis
    size = compose(trellis, lattice, 0, learner.acceptor, learner.rules, learner.recipe.beam)
    weigh_transitions(trellis, size)
    edge = 0
    for transition in range(size):
        amount, arc = sign * trellis.probability[transition], trellis.arc[transition]
        if abs(amount) < 1e-4:
            continue
        if arc != END:
            while arc >= lattice.first_arc[edge + 1]:
                edge += 1
            scratch.tag_gradient[edge, lattice.label[arc]] += amount
        rule = trellis.rule[transition]
        while rule > 0:
            if scratch.rule_gradient[rule] == 0:
                scratch.moved_rules[moved] = rule
                moved += 1
            # Never back to exactly zero, which would list the rule twice.
            scratch.rule_gradient[rule] = (scratch.rule_gradient[rule] + amount) or 1e-30
            rule = learner.rules.suffix[rule]
    return moved


@subroutine
def _update_rules(moved: int, learner: Learner, scratch: Scratch) -> None:
    for rule in scratch.moved_rules[:moved]:
        gradient, scratch.rule_gradient[rule] = scratch.rule_gradient[rule], 0
        learner.rule_squares[rule] += gradient * gradient
        squares = learner.rule_squares[rule] + learner.recipe.damping
        learner.rules.own[rule] -= learner.rule_rate[rule] * gradient / np.sqrt(squares)
