"""What the dictionary says of a verb form, in the tags of a model."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property

from ...core.tag_columns import TAGSET_COLUMNS
from ...core.tagset import Tag, Tagset
from ...morphology.morphology import Edit, Morphology
from ...morphology.transducer import UNLISTED

VERBS = ("VERB", "AUX")


class Paradigms:
    """A form's readings are grouped by lemma and part of speech. Those of a group are siblings.

    Forms are given by their ambiguity class in the dictionary, and tags by number.
    """

    def __init__(self, morphology: Morphology, tagset: Tagset) -> None:
        self.morphology, self.tagset = morphology, tagset
        self.upos = [tag.upos for tag in tagset.tags]
        self.features = list(map(features_of, tagset.tags))
        self._groups: dict[int, list[list[int]]] = {UNLISTED: []}

    def __bool__(self) -> bool:
        """Whether the model's tags and the dictionary both give features to some verb."""
        return any(self.features[tag] for tags in self._tags_of_category for tag in tags)

    def groups(self, ambiguity: int) -> list[list[int]]:
        """Return the tags that a form may have as a verb, for each lemma and part of speech."""
        if ambiguity not in self._groups:
            groups: defaultdict[tuple[Edit, str], set[int]] = defaultdict(set)
            for category, edit in self.morphology.members(ambiguity):
                for tag in self._tags_of_category[category]:
                    groups[edit, self.upos[tag]].add(tag)
            self._groups[ambiguity] = list(map(sorted, groups.values()))
        return self._groups[ambiguity]

    def readings(self, ambiguity: int, tag: int) -> list[int]:
        """Return the tags that a form may have with the part of speech of `tag`."""
        tags = {other for group in self.groups(ambiguity) for other in group}
        return sorted(other for other in tags if self.upos[other] == self.upos[tag])

    def rivals(self, ambiguity: int, tag: int, feature: str) -> list[int]:
        """Return the siblings of `tag` that have another value of the feature."""
        own = self.features[tag].get(feature)
        siblings = {other for group in self.groups(ambiguity) if tag in group for other in group}
        return sorted(t for t in siblings if own and self.features[t].get(feature, own) != own)

    def values(self, tag: int, features: Collection[str]) -> tuple[str, ...]:
        """Return a tag's value for each feature, or "" for one that it lacks."""
        return tuple(self.features[tag].get(name, "") for name in features)

    def sibling_pairs(self, ambiguity: int, features: Collection[str]) -> Iterator[tuple[int, int]]:
        """Yield each tag of a form with each sibling that differs from it in those features.

        Of siblings with the same values, only the nearest in the other features are yielded: the
        long rules choose the person of `finis`, and leave its tense to the lexicon.
        """
        for group in self.groups(ambiguity):
            by_values = defaultdict(list)
            for tag in group:
                if any(values := self.values(tag, features)):
                    by_values[values].append(tag)
            for own in by_values.values():
                for others in by_values.values():
                    if others is not own:
                        yield from ((tag, self._nearest(tag, others)) for tag in own)

    def _nearest(self, tag: int, others: list[int]) -> int:
        return min(others, key=lambda t: len(self.features[t].items() ^ self.features[tag].items()))

    @cached_property
    def _tags_of_category(self) -> list[list[int]]:
        """A whole tag stands for itself, and a partial one for every tag that it admits."""
        columns, found = TAGSET_COLUMNS[self.tagset.kind], []
        for category in self.morphology.categories:
            tags = []
            if category.tag and category.tag.upos in VERBS and "feats" in columns:
                listed = Tag(**{column: getattr(category.tag, column) for column in columns})
                whole = self.tagset.numbers.get(listed.name)
                admitted = listed.admits(self.tagset.tags).nonzero()[0].tolist()
                tags = admitted if whole is None else [whole]
            found.append(tags)
        return found


def features_of(tag: Tag) -> dict[str, str]:
    """Return the value of each feature that a tag has."""
    pairs = (feature.partition("=") for feature in tag.feats.split("|"))
    return {name: value for name, _, value in pairs if value}
