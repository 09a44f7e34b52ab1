"""A model's acceptor and a sentence's lattice as `pynini.Fst`, with their symbol tables."""

from collections.abc import Callable

import numpy as np

from tagchain.fst.acceptor_forms import Shift
from tagchain.fst.openfst import Automaton, Fst, build_fst, lattice_automaton

from .. import defaults
from ..errors import InputError, ModelError
from ..tagging.decoder import Decoder, Decoding
from .acceptors import ExportedRules
from .symbols import SymbolTable, numbered, symbol_of, symbol_table

BINARY_ARC_BYTES = 16


def labelled_fst(automaton: Automaton, inputs: SymbolTable, outputs: SymbolTable) -> Fst:
    return build_fst(*automaton).set_input_symbols(inputs).set_output_symbols(outputs)


def acceptor_fst(decoder: Decoder, chained_length: int | None = None) -> Fst:
    """The first acceptor that the model tries or, for a `strict` model, one of its fallbacks.

    Raises InputError for a length that the model does not chain, and ModelError past the limit.
    """
    lengths = decoder.chained_lengths
    if chained_length is not None and chained_length not in lengths:
        raise InputError(f"this model's chained lengths are {list(lengths)}, not {chained_length}")
    rules = ExportedRules(decoder)
    arcs, build = rules.of_length(chained_length or lengths[0])
    if arcs * BINARY_ARC_BYTES > defaults.MAX_EXPORT_BYTES:
        raise ModelError(
            f"the acceptor would have {arcs:,} arcs, past the limit of "
            f"{defaults.MAX_EXPORT_BYTES // 10**6} MB; "
            "`tagchain export --failure-arcs` writes a compact one"
        )
    return labelled_fst(build(), rules.symbols, rules.symbols)


def sentence_fst(decoder: Decoder, decoding: Decoding) -> Fst:
    """The lattice of a batch's only sentence. Its input table holds only its own words."""
    forms = decoding.graph.forms
    labels = numbered(symbol_of(forms[form]) for form in decoding.graph.edge_forms())
    rules, spelled = ExportedRules(decoder), over_symbols(decoder, decoding)
    lattice = sentence_lattice(spelled, 0, lambda form: labels[symbol_of(form)], rules.shift)
    return labelled_fst(lattice, symbol_table("words", labels), rules.symbols)


def over_symbols(decoder: Decoder, decoding: Decoding) -> Decoding:
    return decoding._replace(lattices=decoder.over_symbols(decoding.graph, decoding.lattices))


def sentence_lattice(
    decoding: Decoding, sentence: int, label_of: Callable[[str], int], shift: Shift
) -> Automaton:
    """One sentence's transducer, whose costs and the shifted rules' sum to the tagger's."""
    graph, lattice = decoding.graph, decoding.lattices.sentence(sentence)
    forms = graph.edge_forms()[slice(*graph.edges.first_edge[sentence : sentence + 2])]
    words = np.array([label_of(graph.forms[form]) for form in forms], np.int32)
    return shift.taken_off(lattice_automaton(lattice, words[lattice.arc_edges()]))
