"""A user's acceptor, from Python or from a file, brought to the model's own labels."""

import re
from collections.abc import Mapping
from contextlib import suppress
from os import PathLike as OsPath
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from tagchain.fst.arrays import Floats, offsets_of
from tagchain.fst.constraint import Constraint, arcs_of
from tagchain.fst.openfst import EPSILON, FST_MAGIC, Arcs, Fst, build_fst

from ..core.pynini_support import require_pynini
from ..core.tagset import Tagset
from ..errors import InputError
from ..files import PathLike, open_text
from .matching import Choice, tags_named

_MAGIC = FST_MAGIC.to_bytes(4, "little")
_COST = r"(?:\s+([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|Infinity))?"
_FINAL_LINE = re.compile(rf"(\d{{1,9}}){_COST}")
_ARC_LINE = re.compile(rf"(\d{{1,9}})\s+(\d{{1,9}})\s+(\S+)(?:\s+\3)?{_COST}")
_LARGEST_COST = 1e6


def read_constraint(source: Fst | PathLike, tagset: Tagset, encoding: str = "utf-8") -> Constraint:
    """The constraint of a `pynini.Fst`, or of a file in OpenFst's binary or text format.

    Raises InputError if it is not a sound acceptor over the model's tags.
    """
    pynini = require_pynini()
    name, fst = "the constraint", source
    if isinstance(source, (str, OsPath)):
        name, fst = str(source), _read_file(source, tagset, encoding)
    if not isinstance(fst, pynini.Fst):
        raise InputError(f"a constraint is a pynini.Fst or a file, not a {type(fst).__name__}")
    try:
        return Constraint(_over_tags(fst, tagset), len(tagset))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _read_file(path: PathLike, tagset: Tagset, encoding: str) -> Fst:
    pynini = require_pynini()
    with Path(path).open("rb") as file:
        binary = file.read(len(_MAGIC)) == _MAGIC
    if not binary:
        return _read_text(path, tagset, encoding)
    with suppress(pynini.FstIOError, MemoryError):
        return pynini.Fst.read(str(path))
    raise InputError(f"{path} is a damaged FST, or not of type vector or const; compile it again")


def _read_text(path: PathLike, tagset: Tagset, encoding: str) -> Fst:
    """As `fstcompile` reads, with tags for labels."""
    pynini = require_pynini()
    fst, symbols = pynini.Fst(), pynini.SymbolTable()
    symbols.add_symbol(EPSILON)
    states: dict[int, int] = {}

    def state(number: str) -> int:
        if int(number) not in states:
            states[int(number)] = fst.add_state()
        return states[int(number)]

    for number, line in enumerate(map(str.strip, open_text(path, encoding)), 1):
        if final := _FINAL_LINE.fullmatch(line):
            fst.set_final(state(final[1]), float(final[2] or 0))
        elif arc := _ARC_LINE.fullmatch(line):
            try:
                if not symbols.member(arc[3]):
                    tags_named(unquote(arc[3]), tagset)
            except InputError as error:
                raise InputError.at(path, number, str(error)) from None
            origin, label = state(arc[1]), symbols.add_symbol(arc[3])
            fst.add_arc(origin, pynini.Arc(label, label, float(arc[4] or 0), state(arc[2])))
        elif line:
            problem = "is neither an arc, as in `0 1 NOUN`, nor a final state, as in `1`"
            raise InputError.at(path, number, f"{problem}; either may end with a cost")
    return fst.set_start(0).set_input_symbols(symbols) if states else fst


def _over_tags(fst: Fst, tagset: Tagset) -> Fst:
    """With an arc for each tag that a symbol stands for, and without epsilons."""
    if fst.arc_type() != "standard":
        raise InputError("its weights must be tropical; use `fstmap --map_type=to_std`")
    final_cost, arcs = arcs_of(fst)
    _check(fst.start(), final_cost, arcs)
    labels, label_of_arc = np.unique(arcs.input, return_inverse=True)
    table = fst.input_symbols() or fst.output_symbols()
    symbols = None if table is None else {label: unquote(symbol) for label, symbol in table}
    choices = _choices(labels.tolist(), symbols, tagset)
    sizes = np.array(list(map(len, choices)), np.int64)
    copies = np.repeat(np.arange(len(arcs.input)), sizes[label_of_arc])
    shifts = offsets_of(sizes)[label_of_arc] - offsets_of(sizes[label_of_arc])[:-1]
    tags = np.array([tag + 1 for choice in choices for tag in choice], np.int32)
    tags = tags[np.arange(len(copies)) + shifts[copies]]
    copied = Arcs(arcs.source[copies], tags, tags, arcs.cost[copies], arcs.target[copies])
    acceptor = build_fst(fst.start(), final_cost, copied).rmepsilon()
    if not acceptor.num_states():
        raise InputError("it accepts nothing; give it a final state that can be reached")
    return acceptor


def _choices(labels: list[int], symbols: Mapping[int, str] | None, tagset: Tagset) -> list[Choice]:
    """The tags of each label. Epsilon is the tag -1. A table of all our tags has no partial one."""
    if symbols is None:
        symbols = dict(enumerate(tagset.names, 1))
    if strangers := sorted(set(labels) - {0, *symbols}):
        raise InputError(f"its label {strangers[0]} is no tag's; attach a table that names it")
    whole = tagset.numbers if tagset.numbers.keys() <= set(symbols.values()) else {}
    names = (symbols[label] for label in labels if label)
    choices = [(whole[name],) if name in whole else tags_named(name, tagset) for name in names]
    return [(-1,)] * (0 in labels) + choices


def _check(start: int, final_cost: Floats, arcs: Arcs) -> None:
    if not 0 <= start < len(final_cost):
        raise InputError("it accepts nothing, as it has no start state")
    if ((arcs.target < 0) | (arcs.target >= len(final_cost))).any():
        raise InputError("it is damaged; compile it again")
    if (arcs.input != arcs.output).any():
        raise InputError("it is a transducer; keep the side that has the tags, with `fstproject`")
    costs = np.concatenate((final_cost, arcs.cost))
    if not (np.abs(costs[costs != np.inf]) <= _LARGEST_COST).all():
        raise InputError(f"its costs must be within ±{_LARGEST_COST:,.0f}; to forbid, omit the arc")
    silent = Arcs._make(column[arcs.input == 0] for column in arcs)
    # Bellman and Ford: without a negative cycle, costs settle in as many rounds as there are arcs.
    lowest = np.zeros(len(final_cost))
    for _ in range(len(silent.cost) + 1):
        arriving = lowest[silent.source] + silent.cost
        if (arriving >= lowest[silent.target]).all():
            return
        np.minimum.at(lowest, silent.target, arriving)
    raise InputError("a cycle of its epsilon arcs has a negative cost, so no path is the cheapest")
