"""All that the linear lexicon looks a word up in: the training forms, lexicons and word classes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from ...core.batch import Batch
from ...core.sentence import Sentence
from ...lexicon.attributes import Dictionaries, attributes_of
from ...lexicon.dictionary import Dictionary
from ...lexicon.further_columns import joined_forms
from ...lexicon.linear import LinearLexicon
from ...lexicon.parts import Parts
from ...lexicon.templates import default_templates
from ...lexicon.weight_table import Weights
from ...progress import Progress
from ..data.alterations import altered_copies
from ..data.dictionaries import TrainingDictionary, folds_of
from ..data.gold import Gold, GoldSentence
from ..data.material import Material
from ..data.penalties import PENALTY_TEMPLATES
from .examples import Fold

_TINY_CORPUS = 40
"""One of fewer sentences is also shown with its whole dictionary: less a fold, that would mostly
list the tags that a word does not have."""
_WITHOUT_COLUMNS = 2
"""One sentence in this many is also shown without its further columns, as raw text has none."""


class Knowledge:
    """The dictionaries of a model that is trained from nothing, as `Learning` asks for them."""

    def __init__(
        self, material: Material, text: Iterable[Batch] | None, seed: int, progress: Progress
    ) -> None:
        """`text` is plain text, from which word classes are learned."""
        self._material, self._seed = material, seed
        self._training = [TrainingDictionary(material.gold, lower_case=c) for c in (False, True)]
        classes = Dictionary.of({})
        if text is not None:
            from ..data.word_classes import learn_word_classes

            classes = learn_word_classes(text, self._training[1].usual_categories(), seed, progress)
        seen, folded = (dictionary.without([]) for dictionary in self._training)
        self._dictionaries = Dictionaries(seen, folded, material.listing.ambiguities, classes)

    def templates(self, context: bool) -> list[str]:
        _, _, outside, classes = self._dictionaries
        return default_templates(context, bool(outside), bool(classes), len(self._material.columns))

    def lexicon(self, templates: list[str], parts: Parts, weights: Weights) -> LinearLexicon:
        if listing := self._material.listing:
            templates, weights = templates + PENALTY_TEMPLATES, weights.updated(listing.penalties())
        columns = self._material.columns if "column1" in templates else []
        return LinearLexicon(
            self._material.gold.tagset, templates, parts, self._dictionaries, weights, columns
        )

    def folds(self, context: bool) -> Iterator[Fold]:
        """The training sentences, a tenth at a time, with dictionaries that do not count them."""
        gold, columns = self._material.gold, self._material.columns if context else []
        maker = FoldMaker(gold, columns, self._seed)
        for own, silver, copies in zip(
            folds_of(gold.corpora), folds_of(gold.silver), folds_of([gold.copies]), strict=True
        ):
            seen, folded = (dictionary.without(own + silver) for dictionary in self._training)
            yield maker.fold(
                own, silver, copies, self._dictionaries._replace(seen=seen, folded=folded)
            )
        if len(gold.sentences) < _TINY_CORPUS:
            yield maker.fold(gold.sentences, [], [], self._dictionaries)


class FoldMaker:
    """Adds altered copies to some of `gold`'s sentences, and joins their further columns."""

    def __init__(self, gold: Gold, columns: Sequence[str], seed: int) -> None:
        self._gold, self._columns, self._seed = gold, columns, seed
        corpora = (*gold.corpora, *gold.silver)
        marking = (corpus for corpus in corpora if any(s.sentence.multiwords for s in corpus))
        self._of_tokens = {id(sentence) for corpus in marking for sentence in corpus}

    def fold(
        self,
        own: list[GoldSentence],
        silver: list[GoldSentence],
        copies: list[GoldSentence],
        dictionaries: Dictionaries,
    ) -> Fold:
        copies = copies + altered_copies(own, self._gold, self._seed)
        if self._columns:
            copies += own[::_WITHOUT_COLUMNS]
            own = [each._replace(sentence=self._joined(each.sentence)) for each in own]
        return Fold(
            own + copies,
            silver + altered_copies(silver, self._gold, self._seed),
            lambda each: id(each) in self._of_tokens or bool(each.sentence.multiwords),
            partial(attributes_of, dictionaries=dictionaries, joined=bool(self._columns)),
        )

    def _joined(self, sentence: Sentence) -> Sentence:
        return Sentence(joined_forms(sentence, self._columns))
