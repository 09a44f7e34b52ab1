"""The lexicon as a transducer of one state, from words and classes of unknown words to tags."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from tagchain.fst.arrays import Floats, Ints
from tagchain.fst.openfst import Arcs, Automaton

from ..core.batch import Batch
from ..lexicon.linear import LinearLexicon
from ..model.model import Model
from ..segmentation.word_graph import build_graph
from ..tagging.decoder import Decoder
from .spelling import unknown_classes
from .word_table import WordTable

_SUFFIX_CLASS_WORDS = 20
"""A class by suffix exists if this many words of the vocabulary fall in it."""
_CLASS_SAMPLE = 300
_CLASS_TAGS = 16
_FORMS_AT_ONCE = 100_000


class WordLexicon:
    """Scores each word alone. That is exact unless the model's lexicon sees neighbours."""

    def __init__(self, model: Model) -> None:
        if isinstance(model.lexicon, LinearLexicon):
            own = [template for template in model.lexicon.templates if "@" not in template]
            model = replace(model, lexicon=replace(model.lexicon, templates=own))
        self._decoder = Decoder(model)
        self.vocabulary = sorted(model.lexicon.vocabulary())

    @cached_property
    def classes(self) -> dict[str, list[str]]:
        """Each class, with sample words that look like the vocabulary's but are not in it."""
        members = defaultdict(list)
        for form in self.vocabulary:
            stand_in = form[:1] + form[-1:] + form[1:][-30:]
            for name in unknown_classes(stand_in):
                members[name].append(stand_in)
        return {
            name: forms[:: 1 + len(forms) // _CLASS_SAMPLE]
            for name, forms in sorted(members.items())
            if len(forms) >= _SUFFIX_CLASS_WORDS or name.count(":") < 2
        }

    def transducer(self, words: WordTable) -> Automaton:
        parts = [*self._word_arcs(words.forms), *self._class_arcs(words.classes)]
        inputs, tags, costs = map(np.concatenate, zip(*parts, strict=True))
        state = np.zeros_like(inputs)
        return Automaton(0, np.zeros(1, np.float32), Arcs(state, inputs, tags + 1, costs, state))

    def _word_arcs(self, forms: dict[int, str]) -> Iterator[tuple[Ints, Ints, Floats]]:
        labels, spellings = np.array(list(forms), np.int32), list(forms.values())
        for first in range(0, len(forms), _FORMS_AT_ONCE):
            words, tags, costs = self._scored(spellings[first : first + _FORMS_AT_ONCE])
            yield labels[first + words], tags, costs

    def _class_arcs(self, classes: dict[int, str]) -> Iterator[tuple[Ints, Ints, Floats]]:
        """The tags that the samples most often have, each at the cost of its mean share."""
        for label, name in classes.items():
            words, tags, costs = self._scored(self.classes[name])
            weights = np.exp(-costs.astype(np.float64))
            shares = np.bincount(tags, weights / np.bincount(words, weights)[words])
            counts = np.bincount(tags)
            kept = np.lexsort((-shares, -counts))[: min(_CLASS_TAGS, np.count_nonzero(counts))]
            mean_costs = np.log(shares[kept].max() / shares[kept]).astype(np.float32)
            yield np.full(len(kept), label, np.int32), kept.astype(np.int32), mean_costs

    def _scored(self, forms: Sequence[str]) -> tuple[Ints, Ints, Floats]:
        """For each arc: the index of its form, its tag and its cost."""
        lattices = self._decoder.lattices(build_graph(Batch.of_words([[form] for form in forms])))
        return lattices.arc_edges(), lattices.label, lattices.cost
