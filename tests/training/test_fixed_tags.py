from collections import Counter

import numpy as np

from tagchain.fst.rules import GAP
from tagchain.training.learning.examples import fixed_tags


def test_only_frequent_forms_with_one_tag_are_given_and_some_of_them_are_still_learned():
    random = np.random.default_rng(0)
    words = random.zipf(1.4, 20_000).clip(max=400).astype(np.int32)
    tags = np.where(words % 3, words % 7, random.integers(0, 7, len(words))).astype(np.int32)
    tags[random.random(len(words)) < 0.1] = GAP
    counts = Counter(words[tags != GAP].tolist())
    settled = np.array([form % 3 > 0 and counts[form] >= 10 for form in words.tolist()])

    given = fixed_tags(words, tags)
    assert (given[~settled] == GAP).all()
    assert ((given == GAP) | (given == words % 7)).all()
    assert 0.1 < (given[settled] == GAP).mean() < 0.15


def test_nothing_is_given_where_no_label_is_whole_or_there_is_no_word():
    assert (fixed_tags(np.zeros(50, np.int32), np.full(50, GAP, np.int32)) == GAP).all()
    assert not len(fixed_tags(np.empty(0, np.int32), np.empty(0, np.int32)))
