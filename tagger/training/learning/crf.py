"""Train the lexicon and the rules together, as one conditional random field.

The gradient is the expectation over the paths that the gold tags allow, less that over all paths.
So partly tagged words train by summing over what is not given.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Floats, Ints
from tagchain.fst.cascade import Cascade, Composition
from tagchain.fst.compiled.jit import inner_kernel, subroutine
from tagchain.fst.compiled.prefetch import prefetch
from tagchain.fst.lattice import Lattices, Pruning, offer_arc
from tagchain.fst.rules import GAP
from tagchain.fst.trellis import END, RuleCosts, Trellis, compose, is_kept, weigh_transitions

from ...lexicon.parts import Parts
from .examples import WRONG_READING, Examples
from .recipe import Recipe
from .weights import Gradient, PartTrie, Rows, add_rows, add_shared_parts, update_rows

_NEGLIGIBLE_STEP = 0.002


class Learner(NamedTuple):
    """The weights as they are learned, and all that says what they weigh."""

    recipe: Recipe
    first_allowed: Ints  # for each label: where its tags start in `allowed`
    allowed: Ints
    word_templates: int  # how many of the templates see only one word; the joint ones come next
    tag_templates: int  # how many of the templates weigh tags; the others weigh readings
    parts: Parts
    trie: PartTrie
    rows: Rows
    cascade: Cascade  # of no cost: the costs are in `rules`
    rules: RuleCosts
    rule_rate: Floats
    rule_squares: Floats
    class_rows: Ints  # for each class of words and each acceptor, its row in the cascade
    random: NDArray[np.uint64]


class Workspace(NamedTuple):
    """The arrays for one sentence, large enough for the longest."""

    kept: Ints  # for each edge, the features that dropout left: first for tags, then its reading
    kept_ends: Ints  # for each edge, where those two lists end
    scores: Floats  # for each part
    trie_sums: Floats
    tag_gradient: Floats  # for each edge
    gradient: Gradient
    every_tag: Ints
    free: Lattices  # the likeliest tags
    gold: Lattices  # the likeliest among those that the labels allow
    active: Ints  # for each edge, as a Composition has it
    trellis: Trellis
    rule_gradient: Floats
    moved_rules: Ints

    @classmethod
    def for_training(cls, templates: int, edges: int, learner: Learner) -> "Workspace":
        tags, parts = len(learner.trie.of_tag), learner.parts.total
        arcs = edges * learner.recipe.pruning.width
        transitions = (arcs + 1) * learner.recipe.beam.width + learner.recipe.pruning.width

        def lattice() -> Lattices:
            source, target, first_arc = np.zeros((3, edges + 1), np.int32)
            labels, costs = np.zeros(arcs, np.int32), np.zeros(arcs, np.float32)
            return Lattices(np.zeros(2, np.int32), source, target, first_arc, labels, costs)

        return cls(
            np.empty((edges, templates), np.int32),
            np.empty((edges, 2), np.int32),
            np.empty(parts, np.float32),
            np.zeros(len(learner.trie.part), np.float32),
            np.zeros((edges, tags), np.float32),
            Gradient(np.empty(parts, np.int32), np.zeros(parts, np.float32), np.zeros(parts, bool)),
            np.arange(tags, dtype=np.int32),
            lattice(),
            lattice(),
            np.empty(edges, np.int32),
            Trellis.with_capacity(transitions, edges + 1, learner.cascade),
            np.zeros_like(learner.rules.own),
            np.empty(len(learner.rules.own) + 1, np.int32),
        )


@inner_kernel
def train_on(sentences: Ints, examples: Examples, learner: Learner, workspace: Workspace) -> None:
    """Take one AdaGrad step for each of those sentences, in turn."""
    for sentence in sentences:
        first, end = examples.first_edge[sentence], examples.first_edge[sentence + 1]
        workspace.free.first_edge[1] = workspace.gold.first_edge[1] = end - first
        for example in range(first, end):
            if examples.given[example] == GAP:
                for feature in examples.features[example]:
                    prefetch(learner.rows.first, feature)
        for edge in range(end - first):
            for lattice in (workspace.free, workspace.gold):
                _start_edge(lattice, edge, first + edge, examples)
            if examples.given[first + edge] == GAP:
                _score_edge(edge, first + edge, examples, learner, workspace)
        learner.rules.dropout[0], moved = learner.random[0] | np.uint64(1), 0
        is_alone = learner.random[0] >> np.uint64(40) < learner.recipe.first_alone * (1 << 24)
        for edge in range(end - first):
            workspace.active[edge] = 0 if is_alone else (1 << len(learner.cascade.window)) - 2
        for sign in (1.0, -1.0):
            lattice = workspace.gold if sign > 0 else workspace.free
            moved = _expect(
                lattice, examples.word_class[first:end], sign, moved, learner, workspace
            )
        _update_rules(moved, learner, workspace)
        for edge in range(end - first):
            if examples.given[first + edge] == GAP:
                _update_lexicon(edge, first + edge, examples, learner, workspace)
            else:
                workspace.tag_gradient[edge, examples.given[first + edge]] = 0


@subroutine
def _expect(
    lattice: Lattices,
    word_class: Ints,
    sign: float,
    moved: int,
    learner: Learner,
    workspace: Workspace,
) -> int:
    """Add each tag's and rule's expected count to the gradient. Returns the rules moved so far."""
    trellis, rules = workspace.trellis, learner.rules
    read = Composition(lattice, learner.cascade, word_class, learner.class_rows, workspace.active)
    size = compose(trellis, read, 0, rules, learner.recipe.beam)
    weigh_transitions(trellis, size)
    edge = 0
    for transition in range(size):
        amount, arc = sign * trellis.probability[transition], trellis.arc[transition]
        if abs(amount) < 1e-4:
            continue
        if arc != END:
            while arc >= lattice.first_arc[edge + 1]:
                edge += 1
            workspace.tag_gradient[edge, lattice.label[arc]] += amount
        # Each further acceptor would move several rules for a transition that hardly counts.
        for number in range(trellis.rule.shape[1] if abs(amount) > _NEGLIGIBLE_STEP else 1):
            rule = trellis.rule[transition, number]
            while rule > 0:
                if is_kept(rules, rule):
                    moved = _add_to_gradient(rule, amount, moved, workspace)
                rule = rules.suffix[rule]
    return moved


@subroutine
def _add_to_gradient(rule: int, amount: float, moved: int, workspace: Workspace) -> int:
    if workspace.rule_gradient[rule] == 0:
        workspace.moved_rules[moved] = rule
        moved += 1
    # Never back to exactly zero, which would list the rule twice.
    workspace.rule_gradient[rule] = (workspace.rule_gradient[rule] + amount) or 1e-30
    return moved


@subroutine
def _update_rules(moved: int, learner: Learner, workspace: Workspace) -> None:
    for rule in workspace.moved_rules[:moved]:
        gradient, workspace.rule_gradient[rule] = workspace.rule_gradient[rule], 0
        if abs(gradient) < _NEGLIGIBLE_STEP:
            continue
        learner.rule_squares[rule] += gradient * gradient
        squares = learner.rule_squares[rule] + learner.recipe.damping
        learner.rules.own[rule] -= learner.rule_rate[rule] * gradient / np.sqrt(squares)


@subroutine
def _start_edge(lattice: Lattices, edge: int, example: int, examples: Examples) -> None:
    """It has no arcs yet, unless its tag is given."""
    lattice.source[edge], lattice.target[edge] = examples.source[example], examples.target[example]
    lattice.first_arc[edge + 1] = lattice.first_arc[edge]
    if examples.given[example] != GAP:
        offer_arc(lattice, edge, examples.given[example], 0.0, 1)


@subroutine
def _score_edge(
    edge: int, example: int, examples: Examples, learner: Learner, workspace: Workspace
) -> None:
    """Score an edge under dropout, and give it its arcs in both lattices."""
    features, kept, scores = examples.features[example], workspace.kept[edge], workspace.scores
    is_apart = learner.random[0] >> np.uint64(40) < learner.recipe.joint_dropout * (1 << 24)
    templates = learner.word_templates if is_apart else learner.tag_templates
    tag_end = _drop_out(features[:templates], kept, 0, learner)
    reading_end = _drop_out(features[learner.tag_templates :], kept, tag_end, learner)
    workspace.kept_ends[edge, 0], workspace.kept_ends[edge, 1] = tag_end, reading_end
    for part in range(len(scores)):
        scores[part] = 0
    add_rows(learner.rows, kept[tag_end:reading_end], scores)
    reading_score, scores[0] = scores[0], 0
    add_rows(learner.rows, kept[:tag_end], scores)
    add_shared_parts(learner.trie, scores, workspace.trie_sums)

    label, recipe, kept_share = examples.label[example], learner.recipe, 1 - learner.recipe.dropout
    allowed = learner.allowed[learner.first_allowed[label] : learner.first_allowed[label + 1]]
    for tag in allowed:
        scores[tag] -= recipe.margin * kept_share
    pruning = Pruning(recipe.pruning.width, recipe.pruning.margin * kept_share, np.inf)
    _add_best_arcs(workspace.free, edge, scores, workspace.every_tag, pruning)
    _add_best_arcs(workspace.gold, edge, scores, allowed, pruning)
    base = workspace.free.cost[workspace.free.first_arc[edge]] + reading_score
    for lattice in (workspace.free, workspace.gold):
        for arc in range(lattice.first_arc[edge], lattice.first_arc[edge + 1]):
            lattice.cost[arc] = (lattice.cost[arc] - base) / kept_share


@subroutine
def _add_best_arcs(
    lattice: Lattices, edge: int, scores: Floats, tags: Ints, pruning: Pruning
) -> None:
    """Those of the tags that survive the pruning, each with minus its score as its cost."""
    first, floor = lattice.first_arc[edge], np.float32(-np.inf)
    for tag in tags:
        if scores[np.uint32(tag)] > floor:
            offer_arc(lattice, edge, tag, -scores[tag], pruning.width)
            floor = np.float32(-lattice.cost[first] - pruning.margin)
            if lattice.first_arc[edge + 1] - first == pruning.width:
                floor = max(floor, -lattice.cost[first + pruning.width - 1])
    while len(tags) and lattice.cost[lattice.first_arc[edge + 1] - 1] > -floor:
        lattice.first_arc[edge + 1] -= 1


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
def _update_lexicon(
    edge: int, example: int, examples: Examples, learner: Learner, workspace: Workspace
) -> None:
    """Move the weights of an edge's tags, and then those of its reading."""
    recipe, gradient, free = learner.recipe, workspace.gradient, workspace.free
    tag_gradient, kept = workspace.tag_gradient[edge], workspace.kept[edge]
    label = examples.label[example]
    if label != WRONG_READING:
        own_share = recipe.lexicon_share / (1 - recipe.lexicon_share)
        _add_softmax(workspace.gold, edge, own_share, tag_gradient)
        _add_softmax(free, edge, -own_share, tag_gradient)
    size, of_edge = 0, 0.0
    for lattice in (free, workspace.gold):
        for tag in lattice.label[lattice.first_arc[edge] : lattice.first_arc[edge + 1]]:
            size = _add_to_parts(learner.parts, tag, tag_gradient[tag], gradient, size)
            of_edge, tag_gradient[tag] = of_edge + tag_gradient[tag], 0
    # Costs count from the edge's best tag: what moves the whole edge must leave that tag alone.
    size = _add_to_parts(learner.parts, free.label[free.first_arc[edge]], -of_edge, gradient, size)
    start, is_learned = 0, learner.first_allowed[label + 1] - learner.first_allowed[label] == 1
    for end in workspace.kept_ends[edge]:
        moved = gradient.moved[: _sort_by_size(gradient, size, recipe.negligible)]
        if len(moved):
            is_learned = False
            step = Gradient(moved, gradient.value, gradient.applied)
            update_rows(learner.rows, kept[start:end], step, recipe)
        for part in moved:
            gradient.value[part] = 0
        # The features of a reading weigh part 0 alone.
        start, size, gradient.moved[0], gradient.value[0] = end, 1, 0, of_edge
    gradient.value[0] = 0
    # A word that asked for no step is not scored again for a while, unless it is in a reading.
    for feature in examples.features[example, learner.tag_templates :]:
        is_learned &= feature < 0
    if is_learned:
        examples.given[example] = learner.allowed[learner.first_allowed[label]]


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
def _add_to_parts(parts: Parts, tag: int, value: float, gradient: Gradient, size: int) -> int:
    """Add a tag's gradient to that of its parts. Returns how many parts are listed as moved."""
    for part in parts.part[parts.first[tag] : parts.first[tag + 1]]:
        gradient.value[part] += value
        if not gradient.applied[part]:
            gradient.applied[part], gradient.moved[size] = True, part
            size += 1
    return size


@subroutine
def _sort_by_size(gradient: Gradient, size: int, negligible: float) -> int:
    """Sort the moved parts, and forget those whose value is negligible. Returns how many stay."""
    moved, value, kept = gradient.moved, gradient.value, 0
    for part in moved[:size]:
        gradient.applied[part] = False
        if abs(value[part]) > negligible:
            at, kept = kept, kept + 1
            while at and abs(value[moved[at - 1]]) < abs(value[part]):
                moved[at], at = moved[at - 1], at - 1
            moved[at] = part
        else:
            value[part] = 0
    return kept
