"""An export's automata in each format."""

from collections.abc import Iterable

from tagchain.fst.openfst import Automaton, build_fst
from tagchain.fst.openfst_files import archive, att_text

from ..tagging.decoder import Decoder, Decoding
from .acceptors import ExportedRules
from .drawing import draw_fst, draw_lattice
from .folder import ExportFolder
from .fsts import BINARY_ARC_BYTES, labelled_fst, over_symbols, sentence_lattice
from .symbols import SymbolTable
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
    pieces: Iterable[bytes]
    if format == "binary":
        pieces = [labelled_fst(automaton, inputs, outputs).write_to_string()]
    elif format == "text":
        pieces = att_text(automaton, dict(iter(inputs)), dict(iter(outputs)))
    else:
        pieces = [draw_fst(labelled_fst(automaton, inputs, outputs)).encode()]
    folder.write(name + SUFFIXES[format], pieces)


def write_lattices(
    folder: ExportFolder,
    format: str,
    decodings: Iterable[Decoding],
    words: WordTable,
    decoder: Decoder,
    rules: ExportedRules,
) -> None:
    """One archive, or a file for each sentence. None carries the tables, which would dwarf it."""
    tagset, shift = decoder.model.tagset, rules.shift
    if format != "dot":
        decodings = (over_symbols(decoder, decoding) for decoding in decodings)
    places = ((batch, at) for batch in decodings for at in range(batch.lattices.sentence_count))
    sentences = ((f"{number:08}", *place) for number, place in enumerate(places, 1))
    if format == "dot":
        for key, batch, at in sentences:
            folder.write(f"lattice-{key}.dot", [draw_lattice(batch, tagset.names, at).encode()])
        return
    lattices = (
        (key, sentence_lattice(batch, at, words.label_of, shift)) for key, batch, at in sentences
    )
    if format == "binary":
        folder.write(ARCHIVE, archive((key, build_fst(*lattice)) for key, lattice in lattices))
        return
    tags = dict(iter(rules.symbols))
    for key, lattice in lattices:
        folder.write(f"lattice-{key}.txt", att_text(lattice, words.symbols, tags))
