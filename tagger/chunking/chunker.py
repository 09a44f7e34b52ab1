"""Marking constituents in sentences, tagged or not."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tagchain.fst.arrays import Ints, offsets_of

from ..core.chunks import continuation, token_labels, token_tags
from ..core.sentence import Sentence
from ..errors import InputError
from .fitness import check_language, check_model, is_tagged
from .forms import tag_forms
from .grammar import FRENCH, Grammar
from .symbols import CONTINUES, Symbols
from .transducers import REJECTED, rewrite

if TYPE_CHECKING:
    from ..tagger import Tagger


class Chunker:
    """A grammar, and the model that tags for it. By default both are the bundled French ones.

    `model` is a `Tagger`, or what `Tagger.load` takes; `grammar` is a grammar's folder.
    """

    def __init__(
        self, model: "Tagger | str | Path | None" = None, grammar: str | Path | None = None
    ) -> None:
        self.grammar = Grammar.load(grammar or FRENCH)
        self._model, self._folder = model, grammar
        self._symbols = Symbols(self.grammar.categories)
        labels = ["", *self.grammar.labels]
        self._labels = np.array([labels, list(map(continuation, labels))], object)
        if model is not None:
            check_model(self.tagger, self.grammar.categories)

    def __reduce__(self) -> tuple[type["Chunker"], tuple[object, object]]:
        return Chunker, (self._model, self._folder)

    @cached_property
    def tagger(self) -> "Tagger":
        from ..tagger import Tagger

        if isinstance(self._model, Tagger):
            return self._model
        tagger = Tagger.load(self._model or "fr")
        if self._model is None:
            check_model(tagger, self.grammar.categories)
        return tagger

    def chunk(self, sentences: Iterable[Sentence], *, retag: bool = False) -> list[Sentence]:
        """Set each sentence's `chunk` column, in place of any chunks that it had, and return them.

        A sentence that has UPOS and FEATS is chunked from those, unless `retag` is set. Any other
        is tagged from its written forms, which stay as they are.
        """
        sentences = list(sentences)
        tagged = self._tagged(sentences, retag)
        self._label(tagged)
        for sentence, analysis in zip(sentences, tagged, strict=True):
            if analysis is not sentence:
                sentence.columns["chunk"] = _on_words(token_labels(analysis), sentence)
                if "upos" not in sentence.columns and not sentence.multiwords:
                    sentence.columns["tag"] = token_tags(analysis)
        return sentences

    def _tagged(self, sentences: Sequence[Sentence], retag: bool) -> list[Sentence]:
        """What the grammar is given for each sentence: itself, or a tagged copy of its forms."""
        result = list(sentences)
        check_language(result, self.grammar.categories)
        if untagged := [
            at for at, sentence in enumerate(result) if retag or not is_tagged(sentence)
        ]:
            spellings = self.grammar.categories.spellings
            copies = tag_forms([result[at] for at in untagged], self.tagger, spellings)
            for at, copy in zip(untagged, copies, strict=True):
                result[at] = copy
        return result

    def explain(self, sentence: Sentence, *, retag: bool = False) -> list[tuple[str, ...]]:
        """For each word: its form, UPOS, category, new category if a rule gave one, and label."""
        (tagged,) = self.chunk(self._tagged([sentence], retag))
        cascade, names = self.grammar.cascade, self.grammar.categories.names
        before = self._symbols.of([tagged], offsets_of([len(tagged)]))
        after, units = before.copy(), before != CONTINUES
        rules = cascade._replace(starts=cascade.starts[:-1])
        after[units] = rewrite(rules, before[units], offsets_of([units.sum()]))
        after[after == before] = CONTINUES
        categories = ([names[symbol] for symbol in symbols] for symbols in (before, after))
        upos, labels = tagged.columns.get("upos", []), tagged.columns["chunk"]
        return list(zip(tagged.forms, upos, *categories, labels, strict=True))

    def _label(self, tagged: Sequence[Sentence]) -> None:
        offsets = offsets_of(list(map(len, tagged)))
        symbols = self._symbols.of(tagged, offsets)
        opens = symbols != CONTINUES
        units_before = offsets_of(opens)
        outputs = rewrite(self.grammar.cascade, symbols[opens], units_before[offsets])
        by_word: Ints = outputs[units_before[1:] - 1]
        if REJECTED in outputs:
            sentence = tagged[int(np.searchsorted(offsets, by_word.argmin(), "right")) - 1]
            raise InputError(
                f"a rule of the grammar has no output for {' '.join(sentence.forms)[:60]!r}; "
                "each rule must let through what it does not change"
            )
        labels = self._labels[(~opens).view(np.int8), by_word].tolist()
        edges = offsets.tolist()
        for sentence, first, end in zip(tagged, edges, edges[1:], strict=False):
            sentence.columns["chunk"] = labels[first:end]


def _on_words(labels: list[str], sentence: Sentence) -> list[str]:
    """Spread one label for each written form over the sentence's words."""
    if not sentence.multiwords:
        return labels
    return [
        continuation(label) if word > first else label
        for label, (first, end, _) in zip(labels, sentence.token_ranges(), strict=True)
        for word in range(first, end)
    ]
