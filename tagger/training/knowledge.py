"""All that the linear lexicon looks a word up in: the training forms, lexicons and word classes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from ..core.batch import Batch
from ..lexicon.attributes import Dictionaries, attributes_of
from ..lexicon.dictionary import Dictionary
from ..lexicon.linear import LinearLexicon
from ..lexicon.parts import Parts
from ..lexicon.templates import default_templates
from ..lexicon.weight_table import Weights
from ..progress import Progress
from .alterations import altered_copies
from .dictionaries import TrainingDictionary, folds_of
from .examples import Fold
from .gold import Gold, GoldSentence

_TINY_CORPUS = 40
"""One of fewer sentences is also shown with its whole dictionary: less a fold, that would mostly
list the tags that a word does not have."""


class Knowledge:
    def __init__(
        self,
        gold: Gold,
        outside: Dictionary,
        text: Iterable[Batch] | None,
        seed: int,
        progress: Progress,
    ) -> None:
        """`text` is plain text, from which word classes are learned."""
        self._gold, self._outside, self._seed = gold, outside, seed
        self._training = [TrainingDictionary(gold, lower_case=lower) for lower in (False, True)]
        self._seen, self._folded = (dictionary.without([]) for dictionary in self._training)
        self._classes = Dictionary.of({})
        if text is not None:
            from .word_classes import learn_word_classes

            categories = self._training[1].usual_categories()
            self._classes = learn_word_classes(text, categories, seed, progress)

    def templates(self, context: bool) -> list[str]:
        return default_templates(context, len(self._outside) > 0, len(self._classes) > 0)

    def lexicon(self, templates: list[str], parts: Parts, weights: Weights) -> LinearLexicon:
        dictionaries = self._seen, self._folded, self._outside, self._classes
        return LinearLexicon(templates, parts, *dictionaries, weights)

    def folds(self) -> Iterator[Fold]:
        """The training sentences, a tenth at a time, with dictionaries that do not count them."""
        gold = self._gold
        corpora = (*gold.corpora, *gold.silver)
        wordwise = {id(s) for c in corpora if not any(s.sentence.multiwords for s in c) for s in c}

        def fold(
            own: list[GoldSentence], silver: list[GoldSentence], left_out: Sequence[GoldSentence]
        ) -> Fold:
            seen, folded = (dictionary.without(left_out).table for dictionary in self._training)
            tables = Dictionaries(seen, folded, self._outside.table, self._classes.table)
            copies = [altered_copies(each, gold, self._seed) for each in (own, silver)]
            unmarked = {
                id(copy) for each in copies for copy in each if not copy.sentence.multiwords
            }
            return Fold(
                own + copies[0],
                silver + copies[1],
                lambda sentence: id(sentence) not in wordwise and id(sentence) not in unmarked,
                partial(attributes_of, dictionaries=tables),
            )

        for own, silver, copies in zip(
            folds_of(gold.corpora), folds_of(gold.silver), folds_of([gold.copies]), strict=True
        ):
            yield fold(own + copies, silver, own + silver)
        if len(gold.sentences) < _TINY_CORPUS:
            yield fold(gold.sentences, [], [])
