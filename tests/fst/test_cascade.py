"""Lists of acceptors over projections, against costs worked out from the definitions."""

from itertools import product

import numpy as np
import pytest
from toy_automata import all_paths, projected_cost, random_lattice, random_rules

from tagchain.fst.acceptor import compile_acceptor
from tagchain.fst.cascade import DROPPED, Cascade, Composition, Projection
from tagchain.fst.cascade_forms import factored
from tagchain.fst.lattice import Lattices
from tagchain.fst.openfst import build_fst, lattice_fst
from tagchain.fst.rules import GAP, trie_of
from tagchain.fst.search import NO_ARC, Paths, find_shortest_paths
from tagchain.fst.trellis import END, composed, weigh_transitions
from tagchain.fst.weighted_rules import summed_over_suffixes

TAGS, CLASSES, LABELS = 4, 2, 5
END_MARK, BEGIN_MARK = LABELS, LABELS + 1
SYMBOLS = np.arange(CLASSES * TAGS, dtype=np.int32).reshape(CLASSES, TAGS)


def random_projection(random, skips):
    def labels(share):
        chosen = random.integers(LABELS, size=SYMBOLS.size, dtype=np.int32)
        return np.where(random.random(SYMBOLS.size) < share, chosen, np.int32(DROPPED))

    if not skips:
        return Projection.of(labels(0.8), labels(1), 4)
    takes, reach = random.random(SYMBOLS.size) < 0.3, int(random.integers(2, 7))
    projection = Projection(labels(0.3), labels(0.6), labels(0.3), takes, reach)
    projection.term[0] = DROPPED
    return projection


def random_acceptor(random, projection):
    """An acceptor, and the cost of each of its rules."""
    longest = min(4, projection.reach)
    ends = range(LABELS if projection.skips else LABELS + 1)
    rules = [
        (*opening, *history, end)
        for opening in ((), (BEGIN_MARK,))
        for size in range(longest - len(opening))
        for history in product(range(LABELS), repeat=size)
        for end in ends
        if random.random() < 0.25
    ]
    padded = np.array([[*rule, *[GAP] * (longest - len(rule))] for rule in rules], np.int32)
    trie, nodes = trie_of(padded, LABELS + 2)
    own = np.zeros(len(trie.label), np.float32)
    own[nodes] = random.normal(size=len(nodes))
    acceptor = compile_acceptor(summed_over_suffixes(trie, own), table_cells=20)
    return acceptor, dict(zip(rules, own[nodes].tolist(), strict=True))


def problems(seed):
    """Compositions of one sentence, each with the cost of its every path."""
    random, tags = np.random.default_rng(seed), np.arange(TAGS, dtype=np.int32)
    first, first_cost = random_rules(random, TAGS, 3)
    projections = [random_projection(random, skips) for skips in (True, False, True)]
    others = [(projection, *random_acceptor(random, projection)) for projection in projections]
    parts = [(compile_acceptor(first), Projection.of(tags, tags, 3), tags[None])]
    cascade = Cascade.of(parts + [(acceptor, each, SYMBOLS) for each, acceptor, _ in others])
    for number in range(12):
        lattice = random_lattice(random, TAGS) if number % 2 else long_lattice(random)
        words = random.integers(CLASSES, size=len(lattice.source), dtype=np.int32)
        symbols = SYMBOLS[words[lattice.arc_edges()], lattice.label]
        costs = {
            tuple(arcs): lattice.cost[arcs].sum()
            + first_cost(lattice.label[arcs].tolist())
            + sum(
                projected_cost(p, rules, symbols[arcs].tolist(), END_MARK) for p, _, rules in others
            )
            for arcs in all_paths(lattice)
        }
        classes = np.outer(range(CLASSES), [0, 1, 1, 1]).astype(np.int32)
        yield Composition.of(lattice, cascade, words, classes), costs


def long_lattice(random):
    """Longer than any reach, with a choice at a few of its words."""
    labels = [random.permutation(TAGS)[: 1 + (random.random() < 0.3)] for _ in range(12)]
    first_arc, nodes = np.cumsum([0, *map(len, labels)], dtype=np.int32), np.arange(13, dtype="i4")
    arcs = np.concatenate(labels, dtype=np.int32), np.zeros(first_arc[-1], np.float32)
    return Lattices(np.array([0, 12], np.int32), nodes[:-1], nodes[1:], first_arc, *arcs)


@pytest.mark.parametrize("seed", range(12))
def test_the_search_and_the_trellis_see_every_path_at_its_cost(seed):
    for composition, costs in problems(seed):
        for beam in (0.5, np.inf):
            paths = Paths.none_yet(composition.lattices)
            find_shortest_paths(composition, beam, paths)
            taken = tuple(paths.arc[paths.arc != NO_ARC].tolist())
            assert paths.cost[0] == pytest.approx(costs[taken], abs=1e-3)
        assert paths.cost[0] == pytest.approx(min(costs.values()), abs=1e-3)

        expected = np.zeros(len(composition.lattices.label))
        for arcs, cost in costs.items():
            expected[list(arcs)] += np.exp(-cost)
        trellis, size = composed(composition)
        weigh_transitions(trellis, size)
        reading = np.flatnonzero(trellis.arc[:size] != END)
        found = np.bincount(trellis.arc[reading], trellis.probability[reading], len(expected))
        assert found == pytest.approx(
            expected / np.exp(-np.array([*costs.values()])).sum(), abs=1e-4
        )


def test_an_acceptor_that_skips_is_left_out_where_nothing_in_reach_pays():
    tags, nothing = np.arange(TAGS, dtype=np.int32), np.full(TAGS, DROPPED, np.int32)
    projection = Projection.of(
        np.append(nothing[1:], tags[:1]), np.append(tags[1:], nothing[:1]), 3
    )
    first = compile_acceptor(random_rules(np.random.default_rng(0), TAGS, 2)[0])
    other = random_acceptor(np.random.default_rng(0), projection)[0]
    parts = (first, Projection.of(tags, tags, 2), tags[None]), (other, projection, tags[None])
    lattices = Lattices.of_paths(np.array([0, 1, 2, 0, 3, 1, 0, 1, 2], np.int32), [7, 2])
    active = Composition.of(lattices, Cascade.of(parts)).active
    assert np.flatnonzero(active).tolist() == [2, 3, 4]


@pytest.mark.parametrize("digits", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_openfst_gives_each_path_its_cost_through_the_factored_forms(seed, digits, monkeypatch):
    pynini = pytest.importorskip("pynini")
    if digits:
        monkeypatch.setattr("tagchain.fst.cascade_forms._FEW_ARCS", 0)
    random = np.random.default_rng(seed)
    projection = random_projection(random, skips=seed % 3 > 0)
    acceptor, costs = random_acceptor(random, projection)
    forms = [build_fst(*form) for form in factored(acceptor, projection, projection.skips).values()]
    for length in [*range(12)] * 3:
        symbols = random.integers(SYMBOLS.size, size=length, dtype=np.int32)
        path = lattice_fst(Lattices.of_paths(symbols, [length]), symbols + 1)
        for form in forms:
            path = pynini.compose(path, form)
        [found] = map(float, path.paths().weights())
        assert found == pytest.approx(
            projected_cost(projection, costs, symbols.tolist(), END_MARK), abs=1e-3
        )
