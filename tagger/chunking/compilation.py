"""From a grammar's `cascade.py` to pynini transducers, and from those to flat arrays."""

import runpy
import traceback
from pathlib import Path

import numpy as np
import pynini

from tagchain.fst.acceptor import STEP
from tagchain.fst.arrays import offsets_of

from ..errors import InputError
from .notation import Fst, Notation
from .transducers import Transducer

# Composition multiplies states, so a rule that could pass this many opens a new level.
_LEVEL_STATES = 500


def transducers_of(cascade_file: Path) -> tuple[list[Fst], list[str]]:
    """Run the file. Return its rules, then the transducer to BIO labels; and those labels."""
    try:
        names = runpy.run_path(str(cascade_file))
        if not {"RULES", "CHUNKS"} <= names.keys():
            raise ValueError("it must define RULES, a list, and CHUNKS, a dictionary")
        bracketing, labels = Notation(str(cascade_file)).longest_matches(names["CHUNKS"])
        return [*(rule.copy() for rule in names["RULES"]), bracketing], labels
    except Exception as error:  # The file is the user's own program, and can fail in any way.
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(cascade_file)]
        place = f", line {lines[-1]}" if lines else ""
        raise InputError(f"{cascade_file}{place}: {error}") from error


def flatten(transducers: list[Fst], symbols: int) -> list[Transducer]:
    """Lay the transducers out as arrays. Each but the last writes symbols below `symbols`."""
    cascade = []
    for level in _levels(transducers, symbols):
        rows = [(s, a.ilabel, a.olabel, a.nextstate, float(a.weight)) for s, a in _arcs(level)]
        columns = np.array(sorted(rows)).T
        state, symbol, output, target = columns[:4].astype(np.int32)
        keys = state * symbols + symbol
        rank = np.arange(len(keys)) - np.searchsorted(keys, keys)
        most = np.zeros(symbols, np.int32)
        np.maximum.at(most, symbol, rank + 1)
        first_label = offsets_of(most)
        table = np.full((level.num_states(), first_label[-1]), np.array((np.inf, 0), STEP))
        steps = state, first_label[symbol] + rank
        table["cost"][steps], table["arc"][steps] = columns[4], np.arange(len(keys))
        final_cost = np.array([float(level.final(s)) for s in level.states()], np.float32)
        cascade.append(Transducer(first_label, table, final_cost, level.start(), target, output))
    return cascade


def _levels(transducers: list[Fst], symbols: int) -> list[Fst]:
    """Compose neighbouring rules while they stay small.

    A rule with weights stays alone, since the next rule must see only its cheapest output.
    """
    *rules, bracketing = (_aligned(fst, number) for number, fst in enumerate(transducers, 1))
    levels: list[Fst] = []
    for number, rule in enumerate(rules, 1):
        if any(max(arc.ilabel, arc.olabel) >= symbols for _, arc in _arcs(rule)):
            raise InputError(f"rule {number} of the cascade uses a symbol that is no category")
        is_small = levels and levels[-1].num_states() * rule.num_states() <= _LEVEL_STATES
        if is_small and not (_has_weights(levels[-1]) or _has_weights(rule)):
            levels[-1] = _aligned(levels[-1] @ rule, number)
        else:
            levels.append(rule)
    return [*levels, bracketing]


def _aligned(transducer: Fst, number: int) -> Fst:
    """The same relation, with one symbol read and one written on each arc."""
    transducer = transducer.optimize()
    problem = InputError(f"rule {number} of the cascade must write one category for each it reads")
    if not transducer.num_states():
        raise problem
    # Synchronisation never ends on a transducer that can run ever further ahead of its input.
    lead, pending = {transducer.start(): 0}, [transducer.start()]
    for state in pending:
        if lead[state] and float(transducer.final(state)) < np.inf:
            raise problem
        for arc in transducer.arcs(state):
            ahead = lead[state] + bool(arc.olabel) - bool(arc.ilabel)
            if arc.nextstate not in lead:
                pending.append(arc.nextstate)
            if lead.setdefault(arc.nextstate, ahead) != ahead:
                raise problem
    return pynini.synchronize(transducer).optimize() if any(lead.values()) else transducer


def _has_weights(transducer: Fst) -> bool:
    return bool(transducer.properties(pynini.WEIGHTED, True) == pynini.WEIGHTED)


def _arcs(transducer: Fst) -> list[tuple[int, Fst]]:
    return [(state, arc) for state in transducer.states() for arc in transducer.arcs(state)]
