"""A model's acceptor and a sentence's lattice as `pynini.Fst`, with their symbol tables."""

from collections.abc import Callable, Iterator

import numpy as np

from tagchain.fst.acceptor_forms import Shift
from tagchain.fst.cascade import Composition
from tagchain.fst.openfst import Automaton, Fst, build_fst, expanded_lattice

from .. import defaults
from ..errors import InputError, ModelError
from ..tagging.decoder import WITHOUT_FIRST, Decoder, Decoding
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
    rules = ExportedRules(decoder)
    [(_, lattice)] = sentence_lattices(
        decoder, decoding, lambda f: labels[symbol_of(f)], rules.shift
    )
    return labelled_fst(lattice, symbol_table("words", labels), rules.symbols)


def sentence_lattices(
    decoder: Decoder, decoding: Decoding, label_of: Callable[[str], int], shift: Shift
) -> Iterator[tuple[Composition, Automaton]]:
    """Yield each sentence, and its transducer from words to the first acceptor's symbols.

    That has the costs of the lexicon and of every acceptor but the first, less the `shift`.
    """
    graph, first_edge = decoding.graph, decoding.lattices.first_edge
    batch, forms = decoder.composition(graph, decoding.lattices, WITHOUT_FIRST), graph.edge_forms()
    for number in range(len(first_edge) - 1):
        sentence, own = batch.sentence(number), forms[slice(*first_edge[number : number + 2])]
        words = np.array([label_of(graph.forms[form]) for form in own], np.int32)
        labels = words[sentence.lattices.arc_edges()], sentence.first_symbols() + 1
        yield sentence, shift.taken_off(expanded_lattice(sentence, *labels))
