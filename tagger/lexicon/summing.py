"""Sum the weights of a group of templates over a block of windows.

The time goes in waiting for memory. So each step is taken for the whole block, template by
template, and asks ahead for what the next step will read.
"""

from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints
from tagchain.fst.jit import inner_kernel
from tagchain.fst.prefetch import prefetch
from tagchain.lexicon.hashing import ABSENT, Key, Keys, home_slot, look_up
from tagchain.lexicon.templates import PLACES, Templates, feature_keys
from tagchain.lexicon.weight_table import Scores, WeightTable, add_long_row, add_short_row

LARGEST_BLOCK = 512


class Summer(NamedTuple):
    """A model's weights, a batch's attributes, and room for one block."""

    templates: Templates
    weights: WeightTable
    attributes: Keys
    tallies: Scores
    bonuses: Scores  # the score of each edge's reading
    windows: Ints  # those to be summed
    owners: Ints  # the tally of each of them
    keys: Keys  # and a spare row
    found: Ints  # for long rows and for short ones: the row, and its tally

    @classmethod
    def of(
        cls, templates: Templates, weights: WeightTable, attributes: Keys, edges: int
    ) -> "Summer":
        size = min(LARGEST_BLOCK, edges + 1)
        windows, owners = np.empty((size, len(PLACES)), np.int32), np.empty(size, np.int32)
        keys, found = np.empty((2, size), Key), np.empty((4, size + 1), np.int32)
        tallies, bonuses = weights.tallies(size), np.empty(size, np.int16)
        return cls(templates, weights, attributes, tallies, bonuses, windows, owners, keys, found)


@inner_kernel
def add_group(summer: Summer, group: int, size: int) -> None:
    """Add the group's weights in the first `size` windows to their owners' tallies."""
    templates, weights, found = summer.templates, summer.weights, summer.found
    keys, spare = summer.keys[0], summer.keys[1]
    for template in range(templates.first_of_group[group], templates.first_of_group[group + 1]):
        feature_keys(templates, template, summer.attributes, summer.windows[:size], keys, spare)
        for index in range(size):
            prefetch(weights.rows, home_slot(weights.rows, keys[index]))
        long = short = 0
        for index in range(size):
            row = look_up(weights.rows, keys[index])
            prefetch(weights.cells, row)
            prefetch(weights.cells, row + 30)
            found[0, np.uint64(long)] = found[2, np.uint64(short)] = row
            found[1, np.uint64(long)] = found[3, np.uint64(short)] = summer.owners[index]
            long += (row != ABSENT) & row
            short += ~row & 1
        for index in range(long):
            add_long_row(weights, found[0, index], summer.tallies, found[1, index])
        for index in range(short):
            add_short_row(weights, found[2, index], summer.tallies, found[3, index])
