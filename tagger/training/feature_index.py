"""Number the features that training meets, and count them."""

import numpy as np

from tagchain.fst.arrays import Ints, Longs
from tagchain.fst.compiled.jit import kernel
from tagchain.fst.compiled.prefetch import prefetch

from ..core.hashing import ABSENT, NO_KEY, Key, Keys, home_slot, insert, key_table, look_up
from ..lexicon.templates import JOINT_GROUP, READING_GROUP, Templates, feature_keys
from ..segmentation.word_graph import NO_FORM, READING

_EDGES_AT_ONCE = 512


class FeatureIndex:
    def __init__(self, templates: Templates) -> None:
        self._templates = templates
        self._size = 0
        self._keys, self._occurrences = np.empty(0, Key), np.empty(0, np.int64)
        self._table = key_table(self._keys, np.empty(0, np.int32))

    def number(self, attributes: Keys, windows: Ints, features: Ints) -> None:
        """Write the number of each edge's feature for each template, or ABSENT."""
        for start in range(0, len(windows), _EDGES_AT_ONCE):
            edges = slice(start, start + _EDGES_AT_ONCE)
            self._reserve(features[edges].size)
            found = (self._table, self._keys, self._occurrences, self._size)
            self._size = _number(
                self._templates, attributes, windows[edges], features[edges], *found
            )

    def thin_out(self, features: Ints) -> tuple[Keys, Longs]:
        """Drop the features of several words that are seen once: half of all, and of no use.

        Renumbers `features` in place, and returns the key and count of those that are left.
        """
        joint = slice(*self._templates.first_of_group[[JOINT_GROUP, READING_GROUP]])
        keep = np.ones(self._size + 1, np.bool_)  # the last stands for ABSENT
        keep[features[:, joint]] = False
        keep[:-1] |= self._occurrences[: self._size] > 1
        keep[ABSENT] = False
        numbers = np.where(keep, np.cumsum(keep, dtype=np.int32) - 1, ABSENT)
        for start in range(0, len(features), _EDGES_AT_ONCE):
            edges = features[start : start + _EDGES_AT_ONCE]
            edges[:] = numbers[edges]
        kept = np.flatnonzero(keep)
        return self._keys[kept], self._occurrences[kept]

    def _reserve(self, more: int) -> None:
        if self._size + more > len(self._keys):
            room = self._size + more
            keys, occurrences = self._keys[: self._size], self._occurrences[: self._size]
            self._table = key_table(keys, np.arange(self._size, dtype=np.int32), room)
            self._keys = np.pad(keys, (0, room))
            self._occurrences = np.pad(occurrences, (0, room))


@kernel
def _number(
    templates: Templates,
    attributes: Keys,
    windows: Ints,
    features: Ints,
    table: Keys,
    keys: Keys,
    occurrences: Longs,
    size: int,
) -> int:
    met, spare = np.empty(len(windows), Key), np.empty(len(windows), Key)
    for template in range(len(templates.seed)):
        feature_keys(templates, template, attributes, windows, met, spare)
        for_readings = template >= templates.first_of_group[READING_GROUP]
        for key in met:
            prefetch(table, home_slot(table, key))
        for edge, key in enumerate(met):
            feature = ABSENT
            if key != NO_KEY and not (for_readings and windows[edge, READING] == NO_FORM):
                feature = look_up(table, key)
                if feature == ABSENT:
                    feature, size = size, size + 1
                    keys[feature] = key
                    insert(table, key, feature)
                occurrences[feature] += 1
            features[edge, template] = feature
    return size
