"""What a dictionary in UPOS and FEATS does for training, beyond giving attributes.

It brings the tags that the treebank lacks, corrects silver labels, makes examples of the tags that
have few, and keeps each form that it lists to that form's readings.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from random import Random

import numpy as np

from tagchain.fst.arrays import Doubles, Flags, offsets_of
from tagchain.fst.rules import GAP

from ...core.normalisation import normalise
from ...core.sentence import EMPTY, Sentence
from ...core.tag_columns import TAGSET_COLUMNS
from ...core.tagset import OPEN, Tag, Tagset
from ...defaults import MAX_TAGS
from ...errors import InputError
from ...lexicon.ambiguities import Ambiguities, category_sets
from ...lexicon.weight_table import Weights
from ...morphology.transducer import UNLISTED
from .gold import UNTAGGED, Gold, GoldSentence, Label, Labeller, count_pairs
from .penalties import Exceptions, penalties_of, rows_of
from .tag_distances import OTHER_CATEGORY, distances, feature_weights

_MOST_CONTRADICTED = 0.03
"""The dictionary decides on a part of speech unless the treebank's rarest words contradict it more
often than this."""
_ALWAYS_OPEN = ("PROPN", "X")
_ENOUGH_EXAMPLES = 16
_NEAR_MARGIN = 0.15
_WINDOW = 3


class TagDictionary:
    """The dictionary's tags, set against the treebanks'. It is false if the dictionary has none."""

    def __init__(self, gold: Gold, ambiguities: Ambiguities) -> None:
        self._gold, self.ambiguities = gold, ambiguities
        columns = TAGSET_COLUMNS[gold.tagset.kind]
        self._listed = {
            number: Tag(**{column: getattr(category.tag, column) for column in columns})
            for number, category in enumerate(ambiguities.morphology.categories)
            if category.tag and "upos" in columns
        }

    def __bool__(self) -> bool:
        return bool(self._listed)

    @cached_property
    def tagset(self) -> Tagset:
        """The treebanks' tags and the dictionary's. Raises InputError if they are too many."""
        known = self._gold.tagset
        tags = {tag.name: tag for tag in known.tags}
        for tag in sorted(set(self._listed.values()), key=lambda tag: (-len(tag.atoms()), tag)):
            if not tag.admits(list(tags.values())).any():
                features = [each for each in tag.stated().feats.split("|") if each != OPEN]
                new = tag._replace(feats="|".join(features) or EMPTY)
                if known.kind == "all" and new.xpos == EMPTY:
                    nearest = distances([new], known.tags, self._weights)[0].argmin()
                    new = new._replace(xpos=known.tags[nearest].xpos)
                tags[new.name] = new
            if len(tags) > MAX_TAGS:
                raise InputError(f"with the lexicon's, the tags pass the limit of {MAX_TAGS:,}")
        return Tagset(known.kind, [tags[name] for name in sorted(tags)]) if self else known

    def applied_to(self, gold: Gold, seed: int) -> Gold:
        """Correct the silver text of `gold` in place, and add examples. It needs `self.tagset`."""
        if not self:
            return gold
        labeller = Labeller(gold.tagset.kind, gold.labels)
        if gold.silver:
            self._correct_silver(gold, labeller)
        copies = list(self._copies(replace(gold, labels=labeller.labels), labeller, Random(seed)))
        return replace(gold, labels=labeller.labels, copies=copies)

    def penalties(self) -> Weights:
        """Weights for PENALTY_TEMPLATES: against excluded tags, and for their exceptions."""
        if not self:
            return penalties_of(np.zeros((0, 0), bool), {})
        return penalties_of(self._excluded, self._exceptions)

    @cached_property
    def _weights(self) -> dict[str, float]:
        labels = self._gold.labels
        return feature_weights(
            (before.lower(), labels[label].tag)
            for sentence, numbers in self._gold.sentences
            for before, label in zip(["", *sentence.forms], numbers, strict=False)
            if labels[label].complete
        )

    @cached_property
    def _distances(self) -> Doubles:
        return distances(self.tagset.tags, self.tagset.tags, self._weights)

    @cached_property
    def _admitted_by(self) -> dict[int, Flags]:
        return {number: tag.admits(self.tagset.tags) for number, tag in self._listed.items()}

    @cached_property
    def _evidence(self) -> list[tuple[str, int, Flags, bool]]:
        """For each listed form and label of the treebanks: the form in lower case, its row of
        readings, the tags that the label allows, and whether the form is met only once.
        """
        pairs = count_pairs(self._gold.sentences)
        lower = [normalise(form).lower() for form, _ in pairs]
        counts: Counter[str] = Counter()
        for form, count in zip(lower, pairs.values(), strict=True):
            counts[form] += count
        allowed = replace(self._gold, tagset=self.tagset).allowed
        rows = rows_of([form for form, _ in pairs], self.ambiguities).tolist()
        return [
            (form, row, allowed[label], counts[form] == 1)
            for form, row, (_, label) in zip(lower, rows, pairs, strict=True)
            if row != UNLISTED and self._gold.labels[label] != UNTAGGED
        ]

    @cached_property
    def _excluded(self) -> Flags:
        """For each row of readings, the tags that its forms cannot have.

        A part of speech is judged twice: on the forms that are listed with it, and on the others.
        """
        sets, any_tag = category_sets(self.ambiguities.morphology)[1], self._distances[0] >= 0
        admitted = np.array(
            [np.any([self._admitted_by.get(c, any_tag) for c in found], axis=0) for found in sets]
        )
        names, upos = np.unique(self.tagset.columns["upos"], return_inverse=True)
        has_upos = admitted @ (upos[:, None] == np.arange(len(names)))
        met, contradicted = np.zeros(len(names)), np.zeros((2, len(names)))
        for _, row, allowed, is_hapax in self._evidence:
            if is_hapax:
                own = upos[allowed.argmax()]
                met[own] += 1
                contradicted[int(has_upos[row, own]), own] += not (allowed & admitted[row]).any()
        across, within = contradicted <= _MOST_CONTRADICTED * met
        # A closed class has too few rare words to tell, and a dictionary may not list it at all.
        across &= has_upos.any(axis=0) & ~np.isin(names, _ALWAYS_OPEN)
        excluded: Flags = ~admitted & np.where(has_upos, within, across)[:, upos]
        return excluded

    @cached_property
    def _exceptions(self) -> Exceptions:
        """By form and row, the excluded tags that the treebanks give it all the same."""
        found: Exceptions = {}
        for form, row, allowed, _ in self._evidence:
            if self._excluded[row, allowed].all():
                found[form, row] = found.get((form, row), allowed) | allowed
        return found

    def _correct_silver(self, gold: Gold, labeller: Labeller) -> None:
        """Move each label that the dictionary excludes to what the nearest possible tags share."""
        sentences = [each for corpus in gold.silver for each in corpus]
        forms = list({form for sentence, _ in sentences for form in sentence.forms})
        row_of = dict(zip(forms, rows_of(forms, self.ambiguities).tolist(), strict=True))

        @cache
        def corrected(form: str, label: int) -> int:
            if (row := row_of[form]) == UNLISTED:
                return label
            lifted = self._exceptions.get((normalise(form).lower(), row), False)
            possible, allowed = ~self._excluded[row] | lifted, gold.allowed[label]
            if (allowed & possible).any():
                return label
            gaps = np.where(possible, self._distances[allowed].min(axis=0), np.inf)
            if gaps.min() >= OTHER_CATEGORY:
                return labeller.number(UNTAGGED)
            nearest = np.flatnonzero(gaps <= gaps.min() + _NEAR_MARGIN)
            return labeller.number(_shared_label([self.tagset.tags[tag] for tag in nearest]))

        for sentence, labels in sentences:
            labels[:] = map(corrected, sentence.forms, labels)

    def _copies(self, gold: Gold, labeller: Labeller, random: Random) -> Iterator[GoldSentence]:
        """For each tag with few examples, windows in which a form of it replaces a similar tag."""
        met = gold.certain_tags(gold.with_silver)
        counts = np.bincount(met[met != GAP], minlength=len(gold.tagset))
        sizes = np.array([len(tag.atoms()) for tag in gold.tagset.tags])
        wanted = {
            number: int(np.where(admitted, sizes, np.inf).argmin())
            for number, admitted in self._admitted_by.items()
            if counts[admitted].sum() < _ENOUGH_EXAMPLES
        }
        sentences, tags = gold.sentences, gold.certain_tags(gold.sentences)
        bounds = offsets_of([len(labels) for _, labels in sentences])
        gaps = np.where(np.isin(np.arange(len(counts)), tags), self._distances, np.inf)
        for tag, forms in self._forms_of(wanted).items():
            near = np.flatnonzero(gaps[tag] <= min(gaps[tag].min() + _NEAR_MARGIN, OTHER_CATEGORY))
            places = np.flatnonzero(np.isin(tags, near)).tolist()
            label = labeller.number(Label(self.tagset.tags[tag], complete=True))
            for place in random.choices(places, k=min(_ENOUGH_EXAMPLES, 2 * len(places))):
                number = int(np.searchsorted(bounds, place, side="right")) - 1
                word = place - int(bounds[number])
                gap = labeller.number(UNTAGGED)
                yield _window(sentences[number], word, random.choice(forms), label, gap)

    def _forms_of(self, wanted: dict[int, int]) -> dict[int, list[str]]:
        """For each wanted tag, given by category, some forms; those of familiar lemmas if any."""
        morphology = self.ambiguities.morphology
        tag_of = {morphology.categories[number]: tag for number, tag in wanted.items()}
        lemmas = {lemma for s, _ in self._gold.sentences for lemma in s.columns.get("lemma", ())}
        forms: defaultdict[int, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for form, category, lemma in morphology if wanted else ():
            if category in tag_of:
                forms[tag_of[category]][lemma not in lemmas].append(form)
        return {tag: familiar or others for tag, (familiar, others) in sorted(forms.items())}


def _shared_label(tags: list[Tag]) -> Label:
    """A label that says only what all these tags of one part of speech have in common."""
    if len(tags) == 1:
        return Label(tags[0], complete=True)
    upos, xpos, feats = tags[0]
    shared = [f for f in feats.split("|") if all(f in tag.feats.split("|") for tag in tags)]
    xpos = xpos if all(tag.xpos == xpos for tag in tags) else EMPTY
    return Label(Tag(upos, xpos, "|".join(shared) or EMPTY), complete=False)


def _window(original: GoldSentence, word: int, form: str, label: int, gap: int) -> GoldSentence:
    """The words around `word`, which becomes `form`. Only it and its neighbours keep a label."""
    sentence, labels = original
    start, end = max(0, word - _WINDOW), min(len(labels), word + _WINDOW + 1)
    forms = list(sentence.forms)
    forms[word] = form[0].upper() + form[1:] if forms[word].istitle() else form
    kept = [
        label if at == word else labels[at] if abs(at - word) == 1 else gap
        for at in range(start, end)
    ]
    return GoldSentence(Sentence(forms[start:end]), kept)
