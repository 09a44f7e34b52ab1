"""Tagged sentences as one stream of integer labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints, offsets_of
from tagchain.fst.rules import GAP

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
