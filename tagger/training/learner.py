"""The state of training, and the room in which it works."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.acceptor import Acceptor
from tagchain.fst.arrays import Doubles, Flags, Floats, Ints
from tagchain.fst.lattice import Lattices
from tagchain.fst.trellis import RuleCosts, Trellis
from tagchain.lexicon.parts import Parts
from tagchain.training.examples import Examples
from tagchain.training.recipe import Recipe
from tagchain.training.weights import Gradient, Rows


class Learner(NamedTuple):
    recipe: Recipe
    parts: Parts
    rows: Rows
    acceptor: Acceptor  # of no cost: the costs are in `rules`
    rules: RuleCosts
    rule_rate: Doubles
    rule_squares: Doubles
    random: NDArray[np.uint64]


class Scratch(NamedTuple):
    """Room for the longest sentence."""

    kept: Ints  # for each edge, the features that dropout left: first for tags, then its reading
    kept_ends: Ints  # for each edge, where those two lists end
    tag_scores: Floats
    tag_gradient: Floats  # for each edge
    part_scores: Floats
    gradient: Gradient
    any_tag: Flags
    free: Lattices
    gold: Lattices
    trellis: Trellis
    rule_gradient: Doubles
    moved_rules: Ints

    @classmethod
    def for_training(cls, examples: Examples, learner: Learner) -> "Scratch":
        edges = int(np.diff(examples.first_edge).max())
        tags, parts = examples.allowed.shape[1], learner.parts.total
        arcs = edges * learner.recipe.pruning.width
        transitions = (arcs + 1) * learner.recipe.beam.width + learner.recipe.pruning.width

        def lattice() -> Lattices:
            source, target, first_arc = np.zeros((3, edges + 1), np.int32)
            labels, costs = np.zeros(arcs, np.int32), np.zeros(arcs, np.float32)
            return Lattices(np.zeros(2, np.int32), source, target, first_arc, labels, costs)

        return cls(
            np.empty((edges, examples.features.shape[1]), np.int32),
            np.empty((edges, 2), np.int32),
            np.empty(tags, np.float32),
            np.zeros((edges, tags), np.float32),
            np.empty(parts, np.float32),
            Gradient(np.empty(parts, np.int32), np.empty(parts, np.float32)),
            np.ones(tags, np.bool_),
            lattice(),
            lattice(),
            Trellis.with_room(transitions, edges + 1, learner.acceptor),
            np.zeros(len(learner.rules.own)),
            np.empty(len(learner.rules.own) + 1, np.int32),
        )
