"""An export's automata in each format."""

from collections.abc import Iterable, Iterator

import numpy as np

from tagchain.fst.arrays import Ints
from tagchain.fst.openfst import Automaton, Fst, build_fst
from tagchain.fst.openfst_files import archive, att_text

from ..tagging.decoder import Decoder, Decoding
from .acceptors import ExportedRules
from .drawing import draw_fst, draw_lattice
from .folder import ExportFolder
from .fsts import BINARY_ARC_BYTES, labelled_fst, sentence_lattices
from .symbols import SymbolTable, symbol_table
from .word_table import WordTable

SUFFIXES = {"binary": ".fst", "text": ".txt", "dot": ".dot"}
ARCHIVE = "lattices.far"


def arc_bytes(format: str, tags: SymbolTable) -> float:
    """About how many bytes an arc from tag to tag takes in a file."""
    if format != "text":
        return BINARY_ARC_BYTES
    sizes = [len(symbol.encode()) for _, symbol in tags]
    return 2 * sum(sizes) / len(sizes) + 24


def write_automaton(
    folder: ExportFolder,
    name: str,
    format: str,
    automaton: Automaton,
    inputs: SymbolTable,
    outputs: SymbolTable,
) -> None:
    """Write one file. The labels of a side whose table is None are written as numbers.

    A binary file carries its tables only if it has both.
    """
    pieces: Iterable[bytes]
    if outputs is None and format != "binary":
        outputs = _numbers(automaton.arcs.output)
        inputs = _numbers(automaton.arcs.input) if inputs is None else inputs
    if format == "binary":
        fst = build_fst(*automaton) if outputs is None else labelled_fst(automaton, inputs, outputs)
        is_plain = name.startswith(
            ("rules", "fallback", "strict", "lexicon")
        )  # which users go on to change
        pieces = [(fst if is_plain else _compact(fst, automaton)).write_to_string()]
    elif format == "text":
        pieces = att_text(automaton, dict(iter(inputs)), dict(iter(outputs)))
    else:
        pieces = [draw_fst(labelled_fst(automaton, inputs, outputs)).encode()]
    folder.write(name + SUFFIXES[format], pieces)


def _compact(fst: Fst, automaton: Automaton) -> Fst:
    """In a type that stores three of four fields an arc, if one fits. Stock OpenFst reads it."""
    import pywrapfst

    arcs, final_cost = automaton.arcs, automaton.final_cost
    if (arcs.input == arcs.output).all():
        return pywrapfst.convert(fst, "compact_acceptor")
    if not (arcs.cost.any() or final_cost[np.isfinite(final_cost)].any()):
        return pywrapfst.convert(fst, "compact_unweighted")
    return fst


def _numbers(labels: Ints) -> SymbolTable:
    return symbol_table("numbers", {str(n): n for n in range(labels.max(initial=0) + 1)})


def write_lattices(
    folder: ExportFolder,
    format: str,
    decodings: Iterable[Decoding],
    words: WordTable,
    decoder: Decoder,
    rules: ExportedRules,
) -> None:
    """One archive, or a file for each sentence. None carries the tables, which would dwarf it."""
    if format == "dot":
        places = ((each, at) for each in decodings for at in range(each.lattices.sentence_count))
        for number, (batch, at) in enumerate(places, 1):
            drawing = draw_lattice(batch, decoder.model.tagset.names, at)
            folder.write(f"lattice-{number:08}.dot", [drawing.encode()])
        return

    def automata() -> Iterator[Automaton]:
        for batch in decodings:
            for sentence, lattice in sentence_lattices(decoder, batch, words.label_of, rules.shift):
                rules.reach(sentence)
                yield lattice

    lattices = ((f"{number:08}", lattice) for number, lattice in enumerate(automata(), 1))
    if format == "binary":
        folder.write(ARCHIVE, archive((key, build_fst(*lattice)) for key, lattice in lattices))
        return
    tags = dict(iter(rules.symbols))
    for key, lattice in lattices:
        folder.write(f"lattice-{key}.txt", att_text(lattice, words.symbols, tags))
