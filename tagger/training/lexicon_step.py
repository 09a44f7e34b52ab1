"""The lexicon's side of a training step: score an edge under dropout, then move its weights."""

import numpy as np

from tagchain.fst.arrays import Flags, Floats, Ints
from tagchain.fst.jit import subroutine
from tagchain.fst.lattice import Lattices, Pruning, offer_arc
from tagchain.lexicon.parts import sum_parts
from tagchain.training.examples import RIVAL, Examples
from tagchain.training.learner import Learner, Scratch
from tagchain.training.weights import Gradient, add_rows, update_rows


@subroutine
def add_edge(
    edge: int, example: int, examples: Examples, learner: Learner, scratch: Scratch
) -> None:
    """Score an edge under dropout, and give it its arcs in both lattices."""
    features, kept, scores = examples.features[example], scratch.kept[edge], scratch.part_scores
    tag_end = _drop_out(features[: examples.tag_templates], kept, 0, learner)
    reading_end = _drop_out(features[examples.tag_templates :], kept, tag_end, learner)
    scratch.kept_ends[edge, 0], scratch.kept_ends[edge, 1] = tag_end, reading_end
    boost = np.float32(1 / (1 - learner.recipe.dropout))
    for part in range(len(scores)):
        scores[part] = 0
    add_rows(learner.rows, kept[tag_end:reading_end], scores)
    reading_score, scores[0] = scores[0] * boost, 0
    add_rows(learner.rows, kept[:tag_end], scores)
    tag_scores = scratch.tag_scores
    sum_parts(learner.parts, scores, tag_scores)
    best, allowed = np.float32(-np.inf), examples.allowed[examples.label[example]]
    handicap = np.float32(learner.recipe.handicap if examples.label[example] != RIVAL else 0)
    for tag in range(len(tag_scores)):
        tag_scores[tag] = tag_scores[tag] * boost - handicap * allowed[tag]
        best = max(best, tag_scores[tag])

    free, gold, base = scratch.free, scratch.gold, best - reading_score
    free.source[edge] = gold.source[edge] = examples.source[example]
    free.target[edge] = gold.target[edge] = examples.target[example]
    _add_best_arcs(free, edge, tag_scores, scratch.any_tag, learner.recipe.pruning, base)
    _add_best_arcs(gold, edge, tag_scores, allowed, learner.recipe.pruning, base)


@subroutine
def _add_best_arcs(
    lattice: Lattices, edge: int, scores: Floats, allowed: Flags, pruning: Pruning, base: float
) -> None:
    best = np.float32(-np.inf)
    for tag in range(len(scores)):
        if allowed[tag] and scores[tag] > best:
            best = scores[tag]
    floor = np.float32(best - pruning.margin)
    lattice.first_arc[edge + 1] = lattice.first_arc[edge]
    for tag in range(len(scores)):
        if scores[tag] >= floor and allowed[tag]:
            offer_arc(lattice, edge, tag, base - scores[tag], pruning.width)


@subroutine
def _drop_out(features: Ints, kept: Ints, end: int, learner: Learner) -> int:
    random, threshold = learner.random[0], np.uint64(learner.recipe.dropout * (1 << 24))
    for feature in features:
        random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        kept[end] = feature
        end += (feature >= 0) & (random >> np.uint64(40) >= threshold)
    learner.random[0] = random
    return end


@subroutine
def update_lexicon(
    edge: int, label: int, examples: Examples, learner: Learner, scratch: Scratch
) -> None:
    recipe, tag_gradient, gradient = learner.recipe, scratch.tag_gradient[edge], scratch.gradient
    tag_end, reading_end = scratch.kept_ends[edge, 0], scratch.kept_ends[edge, 1]
    part_count = len(scratch.part_scores)
    edge_gradient = np.float32(0)
    for value in tag_gradient:
        edge_gradient += value
    if abs(edge_gradient) > recipe.negligible:
        gradient.part[0], gradient.value[0] = 0, edge_gradient
        moved = Gradient(gradient.part[:1], gradient.value[:1])
        update_rows(
            learner.rows, scratch.kept[edge, tag_end:reading_end], moved, part_count, recipe
        )
    # Costs count from the edge's best tag: what moves the whole edge must leave that tag alone.
    tag_gradient[scratch.free.label[scratch.free.first_arc[edge]]] -= edge_gradient
    if label != RIVAL:
        own_share = recipe.lexicon_share / (1 - recipe.lexicon_share)
        _add_softmax(scratch.gold, edge, own_share, tag_gradient)
        _add_softmax(scratch.free, edge, -own_share, tag_gradient)
    size = _spread_over_parts(tag_gradient, learner, scratch)
    if size:
        moved = Gradient(gradient.part[:size], gradient.value[:size])
        update_rows(learner.rows, scratch.kept[edge, :tag_end], moved, part_count, recipe)


@subroutine
def _add_softmax(lattice: Lattices, edge: int, share: float, tag_gradient: Floats) -> None:
    first, end = lattice.first_arc[edge], lattice.first_arc[edge + 1]
    total = 0.0
    for arc in range(first, end):
        total += np.exp(lattice.cost[first] - lattice.cost[arc])
    for arc in range(first, end):
        probability = np.exp(lattice.cost[first] - lattice.cost[arc]) / total
        tag_gradient[lattice.label[arc]] += share * probability


@subroutine
def _spread_over_parts(tag_gradient: Floats, learner: Learner, scratch: Scratch) -> int:
    """List the parts worth moving, and clear the tags' gradient. Returns their number."""
    parts, sums, gradient = learner.parts, scratch.part_scores, scratch.gradient
    for part in range(len(sums)):
        sums[part] = 0
    for tag in range(len(tag_gradient)):
        if tag_gradient[tag] != 0:
            for part in parts.part[parts.first[tag] : parts.first[tag + 1]]:
                sums[part] += tag_gradient[tag]
            tag_gradient[tag] = 0
    size = 0
    for part in range(len(sums)):
        if abs(sums[part]) > learner.recipe.negligible:
            gradient.part[size], gradient.value[size] = part, sums[part]
            size += 1
    return size
