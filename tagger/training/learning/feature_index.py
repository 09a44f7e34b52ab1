"""Number the features that training meets, and count them."""

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.arrays import Ints
from tagchain.fst.compiled.jit import kernel
from tagchain.fst.compiled.prefetch import prefetch

from ...core.hashing import ABSENT, NO_KEY, Key, Keys, home_slot, insert, key_table, look_up
from ...lexicon.templates import JOINT_GROUP, READING_GROUP, Templates, feature_keys
from ...segmentation.words.word_graph import NO_FORM, READING

_EDGES_AT_ONCE = 512
_NEVER = 255
_LEAST_IN_SILVER, _LEAST_JOINT_IN_SILVER = 2, 5
"""How often a feature that no gold word has must occur in silver text to be given weights."""
_WORDS_AT_LEAST_COUNTS = 3_000_000
"""Beyond these the counts grow with the text, so that the features do not."""
_SKETCH_BYTES_A_WORD = 24


class FeatureIndex:
    """Call `add_gold`, then `add_silver`, then `close`. After that, `features` only looks up."""

    def __init__(self, templates: Templates, silver_words: int = 0) -> None:
        self._templates, self._size, self._has_silver = templates, 0, silver_words > 0
        self._keys, self._occurrences = np.empty(0, Key), np.empty((0, 2), np.int32)
        self._table = key_table(self._keys, np.empty(0, np.int32))
        # Most features of a large text occur once. Each waits here as a count, perhaps shared.
        self._sketch = np.zeros(1 + _SKETCH_BYTES_A_WORD * silver_words, np.uint8)
        self._joint = slice(*templates.first_of_group[[JOINT_GROUP, READING_GROUP]])
        least = np.full(len(templates.seed), _LEAST_IN_SILVER)
        least[self._joint] = _LEAST_JOINT_IN_SILVER
        growth = max(1.0, silver_words / _WORDS_AT_LEAST_COUNTS)
        self._least = (least * growth).clip(max=_NEVER - 1).astype(np.uint8)

    def add_gold(self, attributes: Keys, windows: Ints, features: Ints) -> None:
        """Write to `features` the number of each edge's feature for each template, or ABSENT."""
        self._find(attributes, windows, features, np.zeros_like(self._least), 0)

    def add_silver(self, attributes: Keys, windows: Ints) -> None:
        """Count the features of silver edges, and number those that recur."""
        features = np.empty((_EDGES_AT_ONCE, len(self._least)), np.int32)
        for edges in np.array_split(windows, 1 + len(windows) // _EDGES_AT_ONCE):
            self._find(attributes, edges, features, self._least, 1)

    def features(self, attributes: Keys, windows: Ints) -> Ints:
        features = np.empty((len(windows), len(self._least)), np.int32)
        self._find(attributes, windows, features, np.full_like(self._least, _NEVER), 0)
        return features

    def close(self, features: Ints) -> tuple[Keys, Ints]:
        """Drop the features of several words that are seen once: half of all, and of no use.

        Renumbers the gold `features` in place. Returns the key of each feature that is left, and
        its counts in gold and in silver.
        """
        keep = np.ones(self._size + 1, np.bool_)  # the last stands for ABSENT
        for column in features.T[self._joint]:
            keep[column] = False
        keep[:-1] |= self._occurrences[: self._size].sum(axis=1) > 1
        keep[ABSENT] = False
        numbers = np.where(keep, np.cumsum(keep, dtype=np.int32) - 1, ABSENT)
        for edges in np.array_split(features, 1 + len(features) // _EDGES_AT_ONCE):
            edges[:] = numbers[edges]
        kept = np.flatnonzero(keep)
        self._keys, self._occurrences = self._keys[kept], self._occurrences[kept]
        needed = self._keys[: len(kept) if self._has_silver else 0]
        self._table = key_table(needed, np.arange(len(needed), dtype=np.int32))
        self._sketch = self._sketch[:1].copy()
        return self._keys, self._occurrences

    def _find(
        self, attributes: Keys, windows: Ints, features: Ints, least: NDArray[np.uint8], column: int
    ) -> None:
        for start in range(0, len(windows), _EDGES_AT_ONCE):
            edges = slice(start, start + _EDGES_AT_ONCE)
            if least[0] != _NEVER:
                self._reserve(features[edges].size)
            found = self._sketch, self._table, self._keys, self._occurrences, column, self._size
            self._size = _number(
                self._templates, attributes, windows[edges], features[edges], least, *found
            )

    def _reserve(self, more: int) -> None:
        if self._size + more > len(self._keys):
            room = self._size + more
            keys, occurrences = self._keys[: self._size], self._occurrences[: self._size]
            self._table = key_table(keys, np.arange(self._size, dtype=np.int32), room)
            self._keys = np.pad(keys, (0, room))
            self._occurrences = np.pad(occurrences, ((0, room), (0, 0)))


@kernel
def _number(
    templates: Templates,
    attributes: Keys,
    windows: Ints,
    features: Ints,
    least: NDArray[np.uint8],
    sketch: NDArray[np.uint8],
    table: Keys,
    keys: Keys,
    occurrences: Ints,
    column: int,
    size: int,
) -> int:
    met, spare = np.empty(len(windows), Key), np.empty(len(windows), Key)
    for template in range(len(templates.seed)):
        feature_keys(templates, template, attributes, windows, met, spare)
        for_readings = template >= templates.first_of_group[READING_GROUP]
        counting = least[template] != _NEVER
        for key in met:
            prefetch(table, home_slot(table, key))
        for edge, key in enumerate(met):
            feature = ABSENT
            if key != NO_KEY and not (for_readings and windows[edge, READING] == NO_FORM):
                feature = look_up(table, key)
                if feature == ABSENT and counting:
                    cell = key % Key(len(sketch))
                    if sketch[cell] + 1 < least[template]:
                        sketch[cell] += 1
                    else:
                        feature, size = size, size + 1
                        keys[feature] = key
                        insert(table, key, feature)
                if feature != ABSENT and counting:
                    occurrences[feature, column] += 1
            features[edge, template] = feature
    return size
