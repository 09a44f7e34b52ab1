"""A lexicon that sees one word, as a transducer of one state from words and classes to symbols."""

import gzip
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from tagchain.fst.arrays import Ints
from tagchain.fst.cascade_forms import factored, relabelling
from tagchain.fst.openfst import Arcs, Automaton

from ..lexicon.counted import CountedLexicon
from ..lexicon.table import Rows, TableLexicon
from ..lexicon.tabulation import reading_costs, scored
from ..tagging.decoder import Decoder
from ..tagging.preparation import respelled
from .speller import Speller
from .symbols import symbol_of
from .word_table import WordTable

SYMBOLS, TO_RULES = "symbols", "symbols-to-rules"
_MARGIN_OF_QUICK_LEXICON = 2.0
"""With the first acceptor alone, a tag that is further behind in the lexicon seldom wins."""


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
        self._typical: dict[str, str] = {}
        if isinstance(lexicon, TableLexicon):
            self.kind, self.forms, self.classes = "table", lexicon.forms, lexicon.classes
            entries = len(self.forms) + np.arange(len(self.classes), dtype=np.int32)
            self._class_rows = lexicon.rows.picked(entries)
            self._reading_costs = lexicon.reading_costs
            self._typical = dict(zip(self.classes, lexicon.typical, strict=True))
        elif isinstance(lexicon, CountedLexicon):
            self.kind, (self.classes, self._class_rows) = "counted", lexicon.class_rows()
        else:
            self.kind, names = "words", model.contractions.reading_names()
            self._reading_costs = reading_costs(lexicon, len(model.tagset), names)

    def automata(self, words: WordTable, first_symbol: int) -> dict[str, Automaton]:
        """Return the lexicon by its file name, and then any files of the further acceptors.

        `first_symbol` is the label that is written for the first acceptor's symbol 0. The further
        ones need finer symbols than that, which a second lexicon writes.
        """
        rules, (inputs, rows, symbols) = self._decoder.model.rules, self._arcs(words)

        def lexicon(arcs: np.ndarray, outputs: Ints) -> Automaton:
            state = np.zeros_like(inputs[arcs])
            columns = state, inputs[arcs], outputs[arcs].astype(np.int32), rows.cost[arcs], state
            return Automaton(0, np.zeros(1, np.float32), Arcs(*columns))

        every, written = np.arange(len(inputs)), symbols[:, 0] + first_symbol
        if len(rules) == 1:
            return {"lexicon": lexicon(every, written)}
        # Two arcs get the same finer symbol if every acceptor reads them alike.
        finer = symbols[:, 0].astype(np.int64)
        for number, each in enumerate(rules[1:], 1):
            readings = np.unique(each.projection.columns(), axis=0, return_inverse=True)[1].ravel()
            keys = finer * len(readings) + readings[symbols[:, number]]
            examples, finer = np.unique(keys, return_index=True, return_inverse=True)[1:]
        behind = rows.cost - np.repeat(rows.cost[rows.first[:-1]], np.diff(rows.first))
        automata = {
            "lexicon": lexicon(np.flatnonzero(behind <= _MARGIN_OF_QUICK_LEXICON), written),
            SYMBOLS: lexicon(every, (finer + 1).astype(np.int32)),
            TO_RULES: relabelling(written[examples]),
        }
        for number, each in enumerate(rules[1:], 1):
            forms = factored(
                each.acceptor(),
                each.projection.picked(symbols[examples, number]),
                each.projection.skips,
            )
            automata |= {f"{number}-{part}": form for part, form in forms.items()}
        return automata

    def _arcs(self, words: WordTable) -> tuple[Ints, Rows, Ints]:
        """The word of each arc; each word's arcs; and each arc's symbol for every acceptor."""
        model, spellings = (
            self._decoder.model,
            respelled([*words.forms.values()], self._decoder.model),
        )
        numbers = {name: number for number, name in enumerate(self.classes)}
        classes = np.array([numbers[name] for name in words.classes.values()], np.int32)
        rows = scored(model.lexicon, len(model.tagset), model.search.pruning, spellings)
        rows = Rows.joined([rows, self._class_rows.picked(classes)])
        stand_ins = model.lexicon.stand_ins(spellings)
        stand_ins = stand_ins + [self._typical.get(name, name) for name in words.classes.values()]
        sizes, symbols = np.diff(rows.first), {}
        for alphabet in dict.fromkeys(each.alphabet for each in model.rules):
            of_arcs = np.repeat(np.array(alphabet.classes_of(stand_ins), np.int32), sizes)
            symbols[alphabet] = alphabet.symbols(len(model.tagset))[of_arcs, rows.tag]
        inputs = np.repeat(np.array([*words.forms, *words.classes], np.int32), sizes)
        return inputs, rows, np.column_stack([symbols[each.alphabet] for each in model.rules])

    def speller(self, words: WordTable, expand: bool) -> Speller:
        model, names = self._decoder.model, list(self._reading_costs)
        costs = (self._reading_costs.get(name, 0.0) for name in respelled(names, model))
        conventions = model.segmenter.conventions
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
        """Gzipped lines of a form that has no entry, and the number of its set of tags."""
        lexicon = self._decoder.model.lexicon
        assert isinstance(lexicon, TableLexicon) and lexicon.morphology
        known, groups = set(lexicon.forms), lexicon.group.tolist()
        listed = (entry for entry in lexicon.morphology.transducer if entry[0] not in known)
        text = "".join(f"{symbol_of(form)}\t{groups[number]}\n" for form, number in listed)
        yield gzip.compress(text.encode(), 6, mtime=0)
