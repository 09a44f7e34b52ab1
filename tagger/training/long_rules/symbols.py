"""The symbols of a text: its tags, and the words that are common enough for rules to name."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from ...morphology.transducer import UNLISTED
from .paradigms import VERBS, Paradigms
from .projections import Symbol
from .tagged_text import BOUNDARY, TaggedText, Word

_LEAST_TIMES = 12
_NAMED_BY_FORM = ("PRON", "PUNCT", "ADV", "PART", "DET")
_MOST_ENCLITICS = 24
_LEAST_OPENING_SHARE = 0.03
"""A personal pronoun that opens a sentence less often than this is taken to be an object."""


class Symbols:
    """`distinct` lists the symbols, and `of_word` has the number of each word's."""

    def __init__(self, text: TaggedText, paradigms: Paradigms) -> None:
        self.paradigms, self._text = paradigms, text
        self._forms, self._lemmas = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        for word in text.words:
            self._forms[word.form, paradigms.upos[word.tag]] += word.times
            self._lemmas[word.lemma, paradigms.upos[word.tag]] += word.times
        is_verb = [paradigms.upos[word.tag] in VERBS for word in text.words]
        after_verbs = self._shares_after(is_verb, boundary=False)
        self._enclitics = [form for form in after_verbs if after_verbs[form] > 0.5][
            :_MOST_ENCLITICS
        ]
        opening = self._shares_after([False] * len(is_verb), boundary=True)
        self._objects = {form for form in opening if opening[form] < _LEAST_OPENING_SHARE}
        numbers: dict[Symbol, int] = {}
        self.of_word = [numbers.setdefault(self._symbol(word), len(numbers)) for word in text.words]
        self.distinct = list(numbers)

    def plain(self, tag: int) -> Symbol:
        """Return the symbol of a tag on a word that no rule names."""
        return Symbol(tag, self.paradigms.upos[tag], tuple(self.paradigms.features[tag].items()))

    def by_form(self) -> Iterable[tuple[Word, list[Symbol]]]:
        """Yield a word for each form, with its symbols in the text and in the dictionary."""
        words: defaultdict[str, list[tuple[Word, Symbol]]] = defaultdict(list)
        for word, number in zip(self._text.words, self.of_word, strict=True):
            words[word.form].append((word, self.distinct[number]))
        for pairs in words.values():
            symbols = {symbol for _, symbol in pairs}
            for word, symbol in pairs:
                for tag in self.paradigms.readings(word.ambiguity, word.tag):
                    symbols.add(self.plain(tag)._replace(lemma=symbol.lemma))
            yield pairs[0][0]._replace(times=sum(word.times for word, _ in pairs)), sorted(symbols)

    def _symbol(self, word: Word) -> Symbol:
        plain, morphology = self.plain(word.tag), self.paradigms.morphology
        has_form = (
            plain.upos in _NAMED_BY_FORM and self._forms[word.form, plain.upos] >= _LEAST_TIMES
        )
        categories = morphology.categories_of(word.ambiguity if plain.upos == "ADV" else UNLISTED)
        return plain._replace(
            form=word.form if has_form else "",
            lemma=word.lemma if self._lemmas[word.lemma, plain.upos] >= _LEAST_TIMES else "",
            may_be_conjunction=any(morphology.categories[c].coarse == "SCONJ" for c in categories),
            is_enclitic=plain.upos == "PRON" and word.form in self._enclitics,
            is_object=("PronType", "Prs") in plain.features and word.form in self._objects,
        )

    def _shares_after(self, before: list[bool], boundary: bool) -> dict[str, float]:
        """For each common pronoun, the commonest first, its share that follows those words."""
        words, stream = self._text.words, self._text.stream
        followers = stream[1:][np.array([*before, boundary])[stream[:-1]]]
        times = np.bincount(followers[followers != BOUNDARY], minlength=len(words)).tolist()
        after = Counter[str]()
        for word, count in zip(words, times, strict=True):
            if self.paradigms.upos[word.tag] == "PRON":
                after[word.form] += count
        totals = ((form, count, self._forms[form, "PRON"]) for form, count in after.most_common())
        return {form: count / total for form, count, total in totals if total >= _LEAST_TIMES}
