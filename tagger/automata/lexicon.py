"""A lexicon that sees one word, as a transducer of one state from words and classes to symbols."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from tagchain.fst.openfst import Arcs, Automaton
from tagchain.fst.projected_rules import ProjectedRules

from ..lexicon.counted import CountedLexicon
from ..lexicon.table import Rows, TableLexicon
from ..lexicon.tabulation import reading_costs, scored
from ..segmentation.conventions import Conventions
from ..tagging.decoder import Decoder
from ..tagging.preparation import respelled
from .speller import Speller
from .symbols import symbol_of
from .word_table import WordTable


class WordLexicon:
    """What an export needs of a lexicon: its transducer, its speller and its dictionary.

    The learned lexicon of a format 1 model has no classes, since no finite set would be exact.
    """

    def __init__(self, decoder: Decoder) -> None:
        self._decoder, model = decoder, decoder.model
        lexicon = model.lexicon
        self.vocabulary = self.forms = sorted(lexicon.vocabulary())
        self.classes: list[str] = []
        self._class_rows, self._reading_costs = Rows.of([]), {}
        if isinstance(lexicon, TableLexicon):
            self.kind, self.forms, self.classes = "table", lexicon.forms, lexicon.classes
            entries = np.arange(len(self.forms), len(lexicon.word_class), dtype=np.int32)
            rows, self._reading_costs = lexicon.rows.picked(entries), lexicon.reading_costs
            assert isinstance(model.rules, ProjectedRules)
            symbols = model.rules.alphabet.symbols(len(model.rules.class_names))
            classes = np.repeat(lexicon.word_class[entries], np.diff(rows.first))
            self._class_rows = rows._replace(tag=symbols[classes, rows.tag])
        elif isinstance(lexicon, CountedLexicon):
            self.kind, (self.classes, self._class_rows) = "counted", lexicon.class_rows()
        else:
            self.kind, names = "words", model.contractions.reading_names()
            self._reading_costs = reading_costs(lexicon, len(model.tagset), names)

    def transducer(self, words: WordTable, first_symbol: int) -> Automaton:
        """`first_symbol` is the label that is written for the acceptor's symbol 0."""
        model, forms = self._decoder.model, list(words.forms.values())
        spellings = respelled(forms, model)
        rows = scored(model.lexicon, len(model.tagset), model.search.pruning, spellings)
        owners = np.repeat(np.arange(len(forms), dtype=np.int32), np.diff(rows.first))
        rows = rows._replace(tag=self._decoder.symbols(spellings, owners, rows.tag))
        numbers = {name: number for number, name in enumerate(self.classes)}
        classes = np.array([numbers[name] for name in words.classes.values()], np.int32)
        rows = Rows.joined([rows, self._class_rows.picked(classes)])
        inputs = np.repeat(np.array([*words.forms, *words.classes], np.int32), np.diff(rows.first))
        state = np.zeros_like(inputs)
        arcs = Arcs(state, inputs, rows.tag + np.int32(first_symbol), rows.cost, state)
        return Automaton(0, np.zeros(1, np.float32), arcs)

    def speller(self, words: WordTable, expand: bool) -> Speller:
        model, names = self._decoder.model, list(self._reading_costs)
        costs = (self._reading_costs.get(name, 0.0) for name in respelled(names, model))
        conventions = model.segmenter.conventions if model.segmenter.certain else Conventions()
        return Speller(
            Path(),
            self.kind,
            words.last_seen_label,
            words.last_own_label,
            replace(conventions, lists={}, contractions={}),  # these only serve to split text
            model.contractions,
            dict(zip(names, costs, strict=True)),
            expand,
        )

    def has_dictionary(self, words: WordTable) -> bool:
        lexicon = self._decoder.model.lexicon
        return (
            isinstance(lexicon, TableLexicon) and bool(lexicon.morphology) and not words.users_file
        )

    def dictionary(self) -> Iterator[bytes]:
        """Lines of a form that has no entry of its own, and the number of its set of tags."""
        lexicon = self._decoder.model.lexicon
        assert isinstance(lexicon, TableLexicon) and lexicon.morphology
        known, groups = set(lexicon.forms), lexicon.group.tolist()
        for form, number in lexicon.morphology.transducer:
            if form not in known:
                yield f"{symbol_of(form)}\t{groups[number]}\n".encode()
