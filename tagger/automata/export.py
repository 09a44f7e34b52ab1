"""Write a model as automata that give its answers in stock OpenFst."""

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, Protocol

from .. import defaults
from ..core.batch import Batch, batched
from ..errors import InputError, ModelError
from ..files import PathLike, display_name
from ..model.model import Model
from ..tagging.decoder import Decoding
from ..tagging.pipeline import Pipeline
from .acceptors import ExportedRules, Planned, simulating_acceptor
from .arpa import ARPA, arpa_text
from .folder import RECORD, ExportFolder
from .instructions import Contents, instructions, what_is_missing
from .lexicon import SYMBOLS, WordLexicon
from .morphology import CATEGORIES, analyser, suiting_categories
from .sentence_script import SCRIPT, TAGGER, sentence_script, tag_script
from .speller import DICTIONARY, WORDS
from .symbols import read_symbols, symbol_table, symbols_text
from .word_table import WordTable
from .writers import ARCHIVE, SUFFIXES, arc_bytes, write_automaton, write_lattices

_log = logging.getLogger("tagchain")


class HasPipeline(Protocol):
    """A `Tagger`."""

    @property
    def pipeline(self) -> Pipeline: ...


def export_model(
    tagger: HasPipeline,
    folder: PathLike,
    *,
    format: str = defaults.EXPORT_FORMATS[0],
    failure_arcs: bool = False,
    strict: int | None = None,
    words: PathLike | None = None,
    lattices: Iterable[Sequence[str] | Batch] | None = None,
    expand: bool = False,
    arpa: bool = False,
    encoding: str = "utf-8",
    inputs: Collection[PathLike] = (),
) -> list[str]:
    """Write the files of `tagchain export` into a folder, and return their names.

    `lattices` are sentences: lists of words, or whole batches as a reader gives them.
    With `expand`, `sentence.py` branches there too, unless it is told not to.
    `encoding` is that of the symbol table `words`. No file of `inputs` is replaced.
    Raises InputError for a bad option or folder, and ModelError if the rules would be too large.
    """
    if format not in SUFFIXES:
        raise InputError(f"the format must be one of {', '.join(SUFFIXES)}, not {format!r}")
    if tagger.pipeline.dictionary or tagger.pipeline.constraint:
        raise InputError("a dictionary or constraint is not exported; export a tagger without one")
    decoder, model = tagger.pipeline.decoder, tagger.pipeline.model
    finite_state = decoder.without_context if model.has_finite_state else None
    of_lattices = None if lattices is None else decoder
    exported = ExportedRules(finite_state or decoder, of_lattices, failure_arcs)
    tags, rules = exported.symbols, exported.planned()
    simulating = {} if strict is None else {"strict": simulating_acceptor(model, strict)}
    texts = {ARPA: arpa_text(model)} if arpa else {}
    if format != "dot":
        _check_size(rules, arc_bytes(format, tags), failure_arcs)
    lexicon = WordLexicon(finite_state) if finite_state else None
    table = _word_table(lexicon, words, encoding)
    if lexicon and format != "dot":
        texts[SCRIPT] = iter([sentence_script(lexicon.speller(table, expand)).encode()])
        texts |= {DICTIONARY: lexicon.dictionary()} if lexicon.has_dictionary(table) else {}
    stems = [*rules, *simulating, *(["lexicon"] if lexicon else [])]
    names = [stem + SUFFIXES[format] for stem in stems] + ["README.md", "tags.syms", WORDS, *texts]
    if lattices is not None and format == "binary":
        names.append(ARCHIVE)

    with ExportFolder(folder, names, [*inputs, *filter(None, [words])]) as files:
        if lattices is not None:
            write_lattices(
                files, format, _decoded(tagger.pipeline, lattices), table, decoder, exported
            )
        automata, symbols = rules | simulating, symbol_table("words", table.labels)
        tables = dict.fromkeys(automata, (tags, tags))
        for name, form in (
            lexicon.automata(table, exported.first_symbol) if lexicon else {}
        ).items():
            is_lexicon = name in ("lexicon", SYMBOLS)
            automata[name] = Planned.built(exported.shift.taken_off(form) if is_lexicon else form)
            tables[name] = symbols if is_lexicon else None, tags if name == "lexicon" else None
        if model.morphology:
            automaton, labels = analyser(model.morphology)
            letters = symbol_table("morphology", labels)
            automata["morphology"] = Planned.built(automaton)
            tables["morphology"] = letters, letters
            texts["morphology.syms"] = iter([symbols_text(letters).encode()])
            texts[CATEGORIES] = suiting_categories(model, labels)
        if format == "dot":
            automata = _small_enough_to_draw(automata, bool(files.digests))
        for name, planned in automata.items():
            write_automaton(files, name, format, planned.build(), *tables[name])
        files.write("tags.syms", [symbols_text(tags).encode()])
        files.write(WORDS, [symbols_text(symbols).encode()])
        for name, pieces in texts.items():
            files.write(name, pieces)
        further = _further_files(finite_state.model, automata) if finite_state else {}
        if lexicon and format == "binary" and not failure_arcs:
            read = {name: digest for name, digest in files.digests.items() if name != ARCHIVE}
            files.write(TAGGER, [tag_script(read, [*rules], [*further.values()]).encode()])
        options = failure_arcs, strict, exported.shift, table, tags.num_symbols() - 1
        contents = Contents(format, [*files.digests], [*rules], further, *options)
        files.write("README.md", [instructions(model, contents).encode()])
    if shortfall := what_is_missing(model):
        _log.warning(shortfall)
    return [name for name in files.digests if name != RECORD]


def _decoded(pipeline: Pipeline, sentences: Iterable[Sequence[str] | Batch]) -> Iterator[Decoding]:
    """Batch after batch, in the order given, searched without a beam."""
    exact = replace(pipeline, exact=True)
    for are_batches, group in groupby(sentences, lambda each: isinstance(each, Batch)):
        given: Any = group
        yield from map(exact.decode, given if are_batches else map(Batch.of_words, batched(given)))


def _further_files(model: Model, names: Collection[str]) -> dict[str, list[str]]:
    """For each acceptor after the first, by its number and name, its files in the order of use."""
    return {
        f"{number}, {rules.name}": [name for name in names if name.startswith(f"{number}-")]
        for number, rules in enumerate(model.rules[1:], 1)
    }


def _word_table(lexicon: WordLexicon | None, words: PathLike | None, encoding: str) -> WordTable:
    classes = lexicon.classes if lexicon else []
    if words is not None:
        return WordTable.of_user(read_symbols(words, encoding), classes, display_name(words))
    if lexicon:
        return WordTable.of_model(lexicon.forms, lexicon.vocabulary, classes)
    return WordTable.of_model([], [], [])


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
