"""Silver text: sentences that a model has labelled, read a group at a time and kept small."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ...core.batch import batched
from ...core.checks import check_forms
from ...core.sentence import Sentence
from ...corpus.reading import open_source, parse
from ...corpus.source import Source
from ...errors import InputError
from ...files import PathLike, open_text, sha256
from .gold import UNTAGGED, Gold, GoldSentence, Labeller

LABELLED_BY = "# model-labelled by "
"""Starts the comment with which `teach` opens its output."""
_WORD_TAG_PROBABILITY = re.compile(r"[^\t]+\t[^\t]+\t[01]\.\d+")
_GROUP_WORDS = 100_000


class Silver(NamedTuple):
    """Model-labelled sentences. Those of a file are read anew for each use."""

    name: str
    sha256: str
    teacher: str  # empty if the file does not say
    sentences: Iterable[Sentence]


def open_silver(path: PathLike) -> Silver:
    """Open a file in any tagged format, or of three columns: word, tag and probability.

    Raises InputError for a pipe, which could not be read again.
    """
    if not Path(path).is_file():
        raise InputError(f"{path} is not a file; save the silver text before training on it")
    first = next(open_text(path), "")
    source = Source(needs_tags=True)
    if _WORD_TAG_PROBABILITY.fullmatch(first):
        source = replace(source, format="vertical", columns=("form", "tag", "probability"))
    teacher = first.removeprefix(LABELLED_BY)[:200] if first.startswith(LABELLED_BY) else ""
    return Silver(str(path), sha256(path), teacher, _Sentences(path, source))


@dataclass(frozen=True)
class _Sentences:
    path: PathLike
    source: Source

    def __iter__(self) -> Iterator[Sentence]:
        return filter(None, parse(*open_source(self.path, self.source)))


def with_silver(gold: Gold, silver: Iterable[Silver]) -> Gold:
    """Add silver corpora. They bring no tag: one that the tagset lacks keeps only what it can.

    Raises InputError for a corpus of which nothing is left.
    """
    labeller, labels = Labeller(gold.tagset.kind, gold.labels), list(gold.labels)
    corpora = []
    for corpus in silver:
        groups = map(labeller.label, batched(corpus.sentences, _GROUP_WORDS))
        sentences = [_lightened(sentence) for sentence in chain.from_iterable(groups)]
        if not sentences:
            raise InputError(f"{corpus.name} holds no sentence")
        check_forms(list({form for sentence, _ in sentences for form in sentence.forms}))
        labels += [label.within(gold.tagset) for label in labeller.labels[len(labels) :]]
        if all(labels[label] == UNTAGGED for each in sentences for label in each.labels):
            raise InputError(
                f"{corpus.name} has none of the corpus's tags; label it in the same tagset"
            )
        corpora.append(sentences)
    return replace(gold, labels=labels, silver=corpora)


def _lightened(labelled: GoldSentence) -> GoldSentence:
    sentence, labels = labelled
    forms = list(map(sys.intern, sentence.forms))
    return GoldSentence(Sentence(forms, multiwords=sentence.multiwords), labels)
