"""Both engines and the trellis, against brute force."""

import numpy as np
import pytest
from toy_automata import all_paths, path_cost, random_lattice, random_rules

from tagchain.fst import openfst
from tagchain.fst.acceptor import compile_acceptor, free_acceptor
from tagchain.fst.cascade import Cascade, Composition
from tagchain.fst.search import NO_ARC, Paths, find_shortest_paths
from tagchain.fst.trellis import END, composed, weigh_transitions

TAGS = 4


def toy_problems(seed, count=25):
    random = np.random.default_rng(seed)
    rules, cost_of = random_rules(random, TAGS, n=1 + seed % 6)
    # A small table leaves most states to the failure arcs.
    acceptor = compile_acceptor(rules, table_cells=(1, 30, 10_000)[seed // 6 % 3])
    for _ in range(count):
        yield acceptor, random_lattice(random, TAGS), cost_of


def alone(lattice, acceptor):
    return Composition.of(lattice, Cascade.of_one(acceptor))


def assert_shortest(paths, lattice, cost_of):
    best = min(path_cost(lattice, arcs, cost_of) for arcs in all_paths(lattice))
    taken = paths.arc[paths.arc != NO_ARC].tolist()
    assert paths.cost[0] == pytest.approx(best, abs=1e-3)
    assert taken in list(all_paths(lattice))
    assert path_cost(lattice, taken, cost_of) == pytest.approx(best, abs=1e-3)


@pytest.mark.parametrize("seed", range(18))
def test_exact_search_finds_the_cheapest_path(seed):
    for acceptor, lattice, cost_of in toy_problems(seed):
        paths = Paths.none_yet(lattice)
        find_shortest_paths(alone(lattice, acceptor), np.inf, paths)
        assert_shortest(paths, lattice, cost_of)


@pytest.mark.parametrize("whole_expansion_arcs", [0, 10**6])
@pytest.mark.parametrize("seed", range(12))
def test_openfst_finds_the_cheapest_path(seed, whole_expansion_arcs, monkeypatch):
    pytest.importorskip("pynini")
    monkeypatch.setattr(openfst, "WHOLE_EXPANSION_ARCS", whole_expansion_arcs)
    for acceptor, lattice, cost_of in toy_problems(seed):
        paths = Paths.none_yet(lattice)
        openfst.OpenFstSearch(acceptor).find_shortest_paths(
            alone(lattice, free_acceptor(TAGS)), paths
        )
        assert_shortest(paths, lattice, cost_of)


@pytest.mark.parametrize("seed", range(6))
def test_a_narrow_beam_still_gives_a_path_at_its_true_cost(seed):
    for acceptor, lattice, cost_of in toy_problems(seed):
        paths = Paths.none_yet(lattice)
        find_shortest_paths(alone(lattice, acceptor), 0.01, paths)
        taken = paths.arc[paths.arc != NO_ARC].tolist()
        assert taken in list(all_paths(lattice))
        assert paths.cost[0] == pytest.approx(path_cost(lattice, taken, cost_of), abs=1e-3)


@pytest.mark.parametrize("seed", range(12))
def test_the_trellis_gives_each_arc_its_share_of_all_paths(seed):
    for acceptor, lattice, cost_of in toy_problems(seed, count=10):
        expected, total = np.zeros(len(lattice.label)), 0
        for arcs in all_paths(lattice):
            weight = np.exp(-path_cost(lattice, arcs, cost_of))
            expected[arcs] += weight
            total += weight
        trellis, size = composed(alone(lattice, acceptor))
        weigh_transitions(trellis, size)
        reading = np.flatnonzero(trellis.arc[:size] != END)
        found = np.bincount(trellis.arc[reading], trellis.probability[reading], len(expected))
        assert found == pytest.approx(expected / total, abs=1e-4)
