"""The dictionaries of the training forms: whole for the model, and jackknifed for training.

Were a word looked up in a dictionary that counts it, no training word would ever be unknown.
So each tenth of the corpus is looked up in dictionaries of the other nine.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from typing import NamedTuple, TypeVar

from ...core.hashing import Keys
from ...core.normalisation import normalise
from ...core.sentence import Sentence
from ...lexicon.attributes import Dictionaries, attributes_of
from ...lexicon.dictionary import TRAITS, Category, Dictionary, profile_of
from ...lexicon.further_columns import joined_forms
from .alterations import altered_copies
from .gold import UNTAGGED, Gold, GoldSentence, count_pairs

FOLDS = 10
_TINY_CORPUS = 40
"""One of fewer sentences is also shown with its whole dictionary: less a fold, that would mostly
list the tags that a word does not have."""
_WITHOUT_COLUMNS = 2
"""One sentence in this many is also shown without its further columns, as raw text has none."""
_RAREST_SILVER_CATEGORY = 0.02
"""A smaller share of a form's occurrences in silver text is taken for the teacher's mistake."""

_Item = TypeVar("_Item")
_Counts = dict[str, Counter[Category]]


class Fold(NamedTuple):
    """Sentences whose words are looked up in the same dictionaries."""

    gold: Sequence[GoldSentence]
    silver: Sequence[GoldSentence]
    with_tokens: Callable[[GoldSentence], bool]  # whether its corpus marks multiword tokens
    attributes_of: Callable[[list[str]], Keys]


class Jackknife:
    """Adds the forms of `gold` to the dictionaries of `base`, which are empty or a model's."""

    def __init__(self, gold: Gold, base: Dictionaries, seed: int) -> None:
        self._gold, self.base, self._seed = gold, base, seed
        self._counts = [_FormCounts(gold, lower_case=lower) for lower in (False, True)]

    def usual_categories(self) -> dict[str, str]:
        """The commonest part of speech of each form, in lower case."""
        main = TRAITS.index("main")
        return {form: profile[main] for form, profile in self._counts[1].profiles.items()}

    def dictionaries(self, left_out: Sequence[GoldSentence] = ()) -> Dictionaries:
        seen, folded = (counts.without(left_out) for counts in self._counts)
        if self.base.seen:
            seen, folded = self.base.seen.extended(seen), self.base.folded.extended(folded)
        return self.base._replace(seen=seen, folded=folded)

    def folds(self, columns: list[str], rehearsed: list[GoldSentence]) -> Iterator[Fold]:
        """The training sentences and altered copies of them, joined to their further `columns`.

        If any sentences are `rehearsed`, they and the gold are shown with the whole dictionaries.
        """
        gold = self._gold
        corpora = (c for c in (*gold.corpora, *gold.silver) if any(s.multiwords for s, _ in c))
        of_tokens = {id(sentence) for corpus in corpora for sentence in corpus}
        tenths = zip(*map(folds_of, (gold.corpora, gold.silver, [gold.copies])), strict=True)
        parts = [(own, silver, copies, own + silver) for own, silver, copies in tenths]
        if rehearsed or len(gold.sentences) < _TINY_CORPUS:
            parts.append((gold.sentences, [], rehearsed, []))
        for own, silver, copies, left_out in filter(any, parts):
            copies = copies + altered_copies(own, gold, self._seed)
            if columns:
                copies += own[::_WITHOUT_COLUMNS]
                own = [GoldSentence(Sentence(joined_forms(s, columns)), tags) for s, tags in own]
            dictionaries = self.dictionaries(left_out)
            yield Fold(
                own + copies,
                silver + altered_copies(silver, gold, self._seed),
                lambda each: id(each) in of_tokens or bool(each.sentence.multiwords),
                partial(attributes_of, dictionaries=dictionaries, joined=bool(columns)),
            )


def folds_of(corpora: Sequence[Sequence[_Item]]) -> list[list[_Item]]:
    """Each fold has a tenth of every corpus, in one piece, since a text repeats its words."""
    return [
        [
            sentence
            for corpus in corpora
            for sentence in corpus[len(corpus) * fold // FOLDS : len(corpus) * (fold + 1) // FOLDS]
        ]
        for fold in range(FOLDS)
    ]


class _FormCounts:
    def __init__(self, gold: Gold, *, lower_case: bool) -> None:
        self._categories = [
            (tag.coarse, tag.name if complete else "") if tag != UNTAGGED.tag else None
            for tag, complete in gold.labels
        ]
        self._spelling = cache(
            lambda form: normalise(form).lower() if lower_case else normalise(form)
        )
        self._counts = self._count(gold.sentences)
        for form, counts in self._count(chain.from_iterable(gold.silver)).items():
            least, own = _RAREST_SILVER_CATEGORY * counts.total(), self._counts[form]
            own.update({kind: n for kind, n in counts.items() if n >= least or kind in own})
        self.profiles = {form: profile_of(counts) for form, counts in self._counts.items()}

    def without(self, sentences: Sequence[GoldSentence]) -> Dictionary:
        profiles = dict(self.profiles)
        for form, counts in self._count(sentences).items():
            if left := self._counts.get(form, Counter()) - counts:
                profiles[form] = profile_of(left)
            else:
                profiles.pop(form, None)
        return Dictionary.of(profiles)

    def _count(self, sentences: Iterable[GoldSentence]) -> _Counts:
        counts: _Counts = defaultdict(Counter)
        for (form, label), count in count_pairs(sentences).items():
            if category := self._categories[label]:
                counts[self._spelling(form)][category] += count
        return counts
