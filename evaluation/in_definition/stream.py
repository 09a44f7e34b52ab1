"""Tagged sentences as one stream of integer labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tagchain.errors import InputError
from tagchain.fst.arrays import Ints, offsets_of
from tagchain.fst.rules import GAP

_LEAST_SHARED = 0.2

TaggedSentence = Sequence[tuple[str, str | None]]
"""Words with their tags. No rule crosses a word whose tag is None."""


class TagStream(NamedTuple):
    labels: Ints  # a GAP follows each sentence
    offsets: Ints  # where each sentence starts, and then where the stream ends

    @classmethod
    def encode(cls, sentences: Sequence[TaggedSentence], numbers: dict[str, int]) -> "TagStream":
        """Tags that `numbers` lacks are added to it, so that streams can share their labels."""
        tags = [tag for sentence in sentences for _, tag in (*sentence, ("", None))]
        known = {
            tag: GAP if tag is None else numbers.setdefault(tag, len(numbers))
            for tag in dict.fromkeys(tags)
        }
        labels = np.fromiter(map(known.__getitem__, tags), np.int32, len(tags))
        return cls(labels, offsets_of([len(sentence) + 1 for sentence in sentences]))

    @property
    def sentences(self) -> int:
        return len(self.offsets) - 1

    def lengths(self) -> Ints:
        return np.diff(self.offsets) - np.int32(1)

    def first(self, sentences: int) -> "TagStream":
        offsets = self.offsets[: sentences + 1]
        return TagStream(self.labels[: offsets[-1]], offsets)

    def shuffled(self, seed: int) -> "TagStream":
        """The same tags and sentence lengths, and no grammar."""
        labels = self.labels.copy()
        labels[labels != GAP] = np.random.default_rng(seed).permutation(labels[labels != GAP])
        return TagStream(labels, self.offsets)


def require_same_tagset(
    corpus: Iterable[TaggedSentence], other: Iterable[TaggedSentence], option: str
) -> None:
    """Figures across two tagsets would look like results and mean nothing."""
    ours, theirs = (Counter(tag for s in part for _, tag in s if tag) for part in (corpus, other))
    if sum(theirs[tag] for tag in ours) < _LEAST_SHARED * theirs.total():
        found, expected = (", ".join(t for t, _ in tags.most_common(3)) for tags in (theirs, ours))
        raise InputError(
            f"the {option} corpus has tags such as {found} where the other has {expected}; "
            "use the same tagset for both, or see --tagset and --columns"
        )
