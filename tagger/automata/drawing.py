"""Lattices and small automata in Graphviz's language."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import isfinite
from urllib.parse import quote, unquote

from tagchain.fst.openfst import Fst

from ..tagging.decoder import Decoding
from .symbols import PHI

_HEAD = """digraph {
  rankdir=LR
  node [shape=circle, fontname=Helvetica, fontsize=10, margin=0.02, width=0.3]
  edge [fontname=Helvetica, fontsize=10, color="#777777", fontcolor="#444444", arrowsize=0.7]
"""
_BEST = ', color="#0b57d0", fontcolor="#0b57d0", fontname="Helvetica-Bold", penwidth=2.5'
_LONGEST_LINE = 300
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ufffe\uffff]")
# Graphviz reads entities and backslash sequences even within quotes.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def draw_lattice(decoding: Decoding, tags: Sequence[str], sentence: int = 0) -> str:
    """One sentence of a batch, with its lexicon costs. The shortest path, rules included, is bold.

    `tags` are the model's tag names. This needs no pynini.
    """
    lattices, forms = decoding.lattices, decoding.graph.edge_forms()
    edges = range(*lattices.first_edge[sentence : sentence + 2])
    last = max((lattices.target[edge] for edge in edges), default=0)
    lines = ["0 [style=bold]", f"{last} [shape=doublecircle]"]
    for edge in edges:
        word = decoding.graph.forms[forms[edge]]
        for arc in range(*lattices.first_arc[edge : edge + 2]):
            label = _quoted([word, f"{tags[lattices.label[arc]]} / {lattices.cost[arc]:z.2f}"])
            style = _BEST if arc == decoding.paths.arc[edge] else ""
            ends = f"{lattices.source[edge]} -> {lattices.target[edge]}"
            lines.append(f"{ends} [label={label}{style}]")
    return _graph(lines)


def draw_fst(fst: Fst) -> str:
    """An automaton that has symbol tables. Arcs between the same states share one arrow."""
    inputs, outputs = fst.input_symbols(), fst.output_symbols()
    lines = [f"{fst.start()} [style=bold]"]
    arrows: defaultdict[tuple[int, int, bool], list[str]] = defaultdict(list)
    for state in fst.states():
        if isfinite(final_cost := float(fst.final(state))):
            label = _quoted([_weighted(str(state), final_cost)])
            lines.append(f"{state} [shape=doublecircle, label={label}]")
        for arc in fst.arcs(state):
            read, written = inputs.find(arc.ilabel), outputs.find(arc.olabel)
            text = unquote(read if inputs.name() == outputs.name() else f"{read} : {written}")
            arrows[state, arc.nextstate, written == PHI].append(_weighted(text, float(arc.weight)))
    for (source, target, fails), texts in arrows.items():
        lines.append(f"{source} -> {target} [label={_quoted(texts)}{', style=dashed' * fails}]")
    return _graph(lines)


def _weighted(text: str, cost: float) -> str:
    return f"{text} / {cost:z.2f}" if cost else text


def _quoted(lines: Iterable[str]) -> str:
    """A label of several lines. Each is quoted apart, as Graphviz limits a string's length."""
    cut = (line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "…" for line in lines)
    printable = (_UNPRINTABLE.sub(lambda match: quote(match[0]), line) for line in cut)
    return '"' + '\\n" + "'.join(line.translate(_ESCAPES) for line in printable) + '"'


def _graph(lines: Iterable[str]) -> str:
    return _HEAD + "".join(f"  {line}\n" for line in lines) + "}\n"
