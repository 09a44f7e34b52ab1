"""The tagset that corpora define together, and what each word's annotation allows of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Ints
from tagchain.fst.rules import GAP

from ...core.checks import check_forms
from ...core.sentence import EMPTY, Sentence
from ...core.tag_columns import TAGSET_COLUMNS, has_column, tags_of
from ...core.tagset import OPEN, Tag, Tagset
from ...defaults import MAX_TAGS, TAGSETS
from ...errors import InputError


class Label(NamedTuple):
    """A word's annotation. If it is not complete, any tag that says as much or more is right."""

    tag: Tag
    complete: bool

    def within(self, tagset: Tagset) -> "Label":
        """As much of this label as some tag of the tagset satisfies: all, its UPOS or nothing."""
        for label in (self, Label(Tag(self.tag.upos), complete=False)):
            if allowed_tags([label], tagset).any():
                return label
        return UNTAGGED


class GoldSentence(NamedTuple):
    """A sentence, with the number of each word's label."""

    sentence: Sentence
    labels: list[int]


UNTAGGED = Label(Tag(), complete=False)


@dataclass(frozen=True)
class Gold:
    """Training sentences. Each word has a number in `labels`, which `allowed` maps to tags."""

    tagset: Tagset
    labels: list[Label]
    corpora: list[list[GoldSentence]]
    silver: list[list[GoldSentence]] = field(default_factory=list)  # model-labelled corpora
    copies: list[GoldSentence] = field(default_factory=list)  # made up: no dictionary counts them

    @property
    def sentences(self) -> list[GoldSentence]:
        return [sentence for corpus in self.corpora for sentence in corpus]

    @cached_property
    def allowed(self) -> Flags:
        return allowed_tags(self.labels, self.tagset)

    @cached_property
    def only_tags(self) -> Ints:
        """For each label, the only tag that it allows, or GAP."""
        is_single = self.allowed.sum(axis=1) == 1
        return np.where(is_single, self.allowed.argmax(axis=1), GAP).astype(np.int32)

    @property
    def with_silver(self) -> list[GoldSentence]:
        """The gold sentences first, and then all the others."""
        return list(chain(*self.corpora, *self.silver, self.copies))

    def certain_tags(self, sentences: Iterable[GoldSentence]) -> Ints:
        """For each word in turn, the only tag that its label allows, or GAP."""
        labels = np.fromiter(chain.from_iterable(each.labels for each in sentences), np.int32)
        return self.only_tags[labels]


def allowed_tags(labels: Sequence[Label], tagset: Tagset) -> Flags:
    """For each label, the tags that it allows."""
    allowed = np.zeros((len(labels), len(tagset)), np.bool_)
    for row, (tag, complete) in zip(allowed, labels, strict=True):
        if not complete:
            row[:] = tag.admits(tagset.tags)
        elif tag.name in tagset.numbers:
            row[tagset.numbers[tag.name]] = True
    return allowed


def lemma_examples(gold: Gold) -> list[list[tuple[str, str | None, str]]]:
    """For each gold sentence, the form, the name of the tag and the lemma of each word."""
    names = [None if label == UNTAGGED else label.tag.stated().name for label in gold.labels]
    return [
        list(zip(sentence.forms, (names[label] for label in labels), lemmas, strict=True))
        for sentence, labels in gold.sentences
        for lemmas in [sentence.columns.get("lemma") or [EMPTY] * len(labels)]
    ]


def count_pairs(sentences: Iterable[GoldSentence]) -> Counter[tuple[str, int]]:
    """How often each form has each label."""
    pairs: Counter[tuple[str, int]] = Counter()
    for sentence, labels in sentences:
        pairs.update(zip(sentence.forms, labels, strict=True))
    return pairs


def foreign_tags(corpus: Sequence[Sentence]) -> list[str]:
    """Its plain tags that are not spelled as universal ones, in order."""
    tags = {name: Tag.parse(name) for name in _plain_names(corpus)}
    return sorted(name for name, tag in tags.items() if tag.upos == EMPTY or tag.name != name)


def read_gold(corpora: Sequence[Sequence[Sentence]], kind: str) -> Gold:
    """The corpora's labels and the tagset that they need. Raises InputError if `kind` cannot fit.

    A column that a corpus leaves wholly empty is open for each of its words.
    """
    if kind not in TAGSET_COLUMNS:
        raise InputError(f"the tagset must be one of {', '.join(TAGSETS)}, not {kind!r}")
    corpora = [[sentence for sentence in corpus if sentence.forms] for corpus in corpora]
    universal = not any(map(foreign_tags, corpora))
    if kind == "plain" and universal:
        kind = _kind_spelled(corpora)
    elif kind not in ("plain", "xpos") and not universal:
        raise InputError(
            f"the tagset {kind} needs universal tags, but a corpus has tags of its own; "
            "train on it alone without --tagset, or with others under --tagset xpos"
        )
    labeller = Labeller(kind)
    labelled = list(map(labeller.label, corpora))
    check_forms(list({form for corpus in corpora for each in corpus for form in each.forms}))
    return Gold(_tagset_of(labeller.labels, kind), labeller.labels, labelled)


class Labeller:
    """Numbers the labels of corpora, after some that are numbered already."""

    def __init__(self, kind: str, labels: Sequence[Label] = ()) -> None:
        self._kind, self.labels = kind, list(labels)
        self._numbers = {label: number for number, label in enumerate(labels)}

    def number(self, label: Label) -> int:
        if label not in self._numbers:
            self._numbers[label] = len(self.labels)
            self.labels.append(label)
        return self._numbers[label]

    def label(self, corpus: Sequence[Sentence]) -> list[GoldSentence]:
        wanted = ("xpos",) if self._kind == "plain" else TAGSET_COLUMNS[self._kind]
        spelled = {
            name: Tag(xpos=name) if wanted == ("xpos",) else Tag.parse(name)
            for name in _plain_names(corpus)
        }
        given = all(
            any(has_column(sentence, column) for sentence in corpus)
            or any(getattr(tag, column) != EMPTY for tag in spelled.values())
            for column in wanted
        )

        @cache
        def number(values: tuple[str, ...]) -> int:
            tag = Tag(
                *(v if c in wanted else EMPTY for c, v in zip(Tag._fields, values, strict=True))
            )
            if getattr(tag, wanted[0]) == EMPTY:
                return self.number(UNTAGGED)
            features = tag.feats.split("|")
            if features[-1] == OPEN:
                return self.number(
                    Label(tag._replace(feats="|".join(features[:-1]) or EMPTY), False)
                )
            return self.number(Label(tag.stated(), given))

        def values_of(sentence: Sentence) -> Iterable[tuple[str, ...]]:
            if _is_plain(sentence):
                return [spelled.get(name or EMPTY, Tag()) for name in tags_of(sentence, "plain")]
            blank = [EMPTY] * len(sentence)
            return zip(
                *(sentence.columns.get(column, blank) for column in Tag._fields), strict=True
            )

        return [GoldSentence(each, list(map(number, values_of(each)))) for each in corpus]


def _is_plain(sentence: Sentence) -> bool:
    return not sentence.columns.keys() & {"upos", "xpos"}


def _plain_names(corpus: Sequence[Sentence]) -> set[str]:
    names = {name for s in filter(_is_plain, corpus) for name in s.columns.get("tag", ())}
    return names - {EMPTY}


def _kind_spelled(corpora: Sequence[Sequence[Sentence]]) -> str:
    tags = [Tag.parse(name) for corpus in corpora for name in _plain_names(corpus)]
    if any(tag.xpos != EMPTY for tag in tags):
        return "all"
    return "upos+feats" if any(tag.feats != EMPTY for tag in tags) else "upos"


def _tagset_of(labels: list[Label], kind: str) -> Tagset:
    """The complete labels, and each partial one that no tag would otherwise satisfy."""
    tags = {tag.name: tag for tag, complete in labels if complete}
    partial = sorted(tag for tag, complete in labels if not complete and tag != UNTAGGED.tag)
    if not tags and not partial:
        raise InputError("there is no tagged word to train on")
    if len(tags) + len(partial) > MAX_TAGS:
        raise InputError(f"{len(tags) + len(partial):,} tags are past the limit of {MAX_TAGS:,}")
    for tag in sorted(partial, key=lambda tag: -len(tag.atoms())):
        if not tag.admits(list(tags.values())).any():
            tags[tag.stated().name] = tag.stated()
    return Tagset(kind, [tags[name] for name in sorted(tags)])
