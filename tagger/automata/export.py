"""Write a model as automata that give its answers in stock OpenFst."""

import logging
from collections.abc import Collection, Iterable, Sequence

from tagchain.fst.acceptor_forms import Shift

from .. import defaults
from ..errors import InputError, ModelError
from ..files import PathLike, display_name
from ..tagging.pipeline import Pipeline
from .acceptors import Planned, rule_acceptors, simulating_acceptor
from .folder import RECORD, ExportFolder
from .instructions import instructions
from .lexicon import WordLexicon
from .recipes import Contents
from .sentence_script import SCRIPT, sentence_script
from .sentences import decoded
from .symbols import read_symbols, symbol_table, symbols_text, tag_symbols
from .word_table import WordTable
from .writers import ARCHIVE, SUFFIXES, arc_bytes, write_automaton, write_lattices

_log = logging.getLogger("tagchain")


def export_model(
    tagger: Pipeline,
    folder: PathLike,
    *,
    format: str = defaults.EXPORT_FORMATS[0],
    failure_arcs: bool = False,
    strict: int | None = None,
    words: PathLike | None = None,
    lattices: Iterable[Sequence[str]] | None = None,
    encoding: str = "utf-8",
    inputs: Collection[PathLike] = (),
) -> list[str]:
    """Write the files of `tagchain export` into a folder, and return their names.

    `lattices` are sentences: lists of words, or `Tokens`, which branch at contractions.
    `encoding` is that of the symbol table `words`. No file of `inputs` is replaced.
    """
    if format not in SUFFIXES:
        raise InputError(f"the format must be one of {', '.join(SUFFIXES)}, not {format!r}")
    if tagger.dictionary or tagger.constraint:
        raise InputError("a dictionary or constraint is not exported; export a tagger without one")
    decoder, model = tagger.decoder, tagger.model
    tags = tag_symbols(model.tagset, phi=failure_arcs)
    simulating = {} if strict is None else {"strict": simulating_acceptor(model, strict)}
    rules = rule_acceptors(decoder, failure_arcs)
    if format != "dot":
        _check_size(rules, arc_bytes(format, tags), failure_arcs)
    lexicon = WordLexicon(model)
    table = _word_table(lexicon, words, encoding)
    names = [name + SUFFIXES[format] for name in (*rules, *simulating, "lexicon")]
    names += ["README.md", "tags.syms", "words.syms", *[SCRIPT] * (format != "dot")]
    names += [ARCHIVE] * (lattices is not None and format == "binary")

    with ExportFolder(folder, names, [*inputs, *filter(None, [words])]) as files:
        if lattices is not None:
            write_lattices(files, format, decoded(tagger, lattices), table, decoder)
        shift, symbols = Shift.of(decoder.acceptor()), symbol_table("words", table.labels)
        transducer = Planned.built(shift.taken_off(lexicon.transducer(table)))
        automata = rules | simulating | {"lexicon": transducer}
        if format == "dot":
            automata = _small_enough_to_draw(automata, bool(files.digests))
        for name, planned in automata.items():
            reads = symbols if name == "lexicon" else tags
            write_automaton(files, name, format, planned.build(), reads, tags)
        files.write("tags.syms", [symbols_text(tags).encode()])
        files.write("words.syms", [symbols_text(symbols).encode()])
        if format != "dot":
            files.write(SCRIPT, [sentence_script().encode()])
        contents = Contents(format, [*files.digests], [*rules], failure_arcs, strict, shift, table)
        files.write("README.md", [instructions(model, contents).encode()])
    return [name for name in files.digests if name != RECORD]


def _word_table(lexicon: WordLexicon, words: PathLike | None, encoding: str) -> WordTable:
    if words is None:
        return WordTable.of_model(lexicon.vocabulary, [*lexicon.classes])
    return WordTable.of_user(read_symbols(words, encoding), [*lexicon.classes], display_name(words))


def _check_size(rules: dict[str, Planned], bytes_per_arc: float, failure_arcs: bool) -> None:
    arcs = sum(planned.arc_count for planned in rules.values())
    if not failure_arcs and arcs * bytes_per_arc > defaults.MAX_EXPORT_BYTES:
        raise ModelError(
            f"the rules would take {arcs:,} arcs and about {arcs * bytes_per_arc / 1e6:,.0f} MB, "
            f"past the limit of {defaults.MAX_EXPORT_BYTES // 10**6} MB; "
            "--failure-arcs writes them in a compact form"
        )


def _small_enough_to_draw(automata: dict[str, Planned], drew_lattices: bool) -> dict[str, Planned]:
    limit = defaults.MAX_DRAWN_ARCS
    small = {name: planned for name, planned in automata.items() if planned.arc_count <= limit}
    sizes = [f"{name} ({p.arc_count:,})" for name, p in automata.items() if name not in small]
    problem = f"past the limit of {limit} arcs for a drawing: {', '.join(sizes)}"
    if not (small or drew_lattices):
        raise ModelError(f"every automaton is {problem}; draw sentences with --lattices FILE")
    if sizes:
        _log.info(f"Left out, as {problem}.")
    return small
