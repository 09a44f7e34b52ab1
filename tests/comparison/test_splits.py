from itertools import groupby

import pytest

from tagchain.errors import InputError
from tagchain.evaluation.comparison.splits import split_corpus


def documents(*sizes):
    return [[[((doc, at), "T")] for at in range(size)] for doc, size in enumerate(sizes)]


def places(sentences):
    return [sentence[0][0] for sentence in sentences]


def test_whole_documents_are_held_out_and_resampled():
    split = split_corpus(documents(*[3, 4] * 100))
    train, test = ({doc for doc, _ in places(part)} for part in split.folds[0])
    assert len(test) == 20 and not train & test
    assert (split.held_out, split.resampled, split.unit_sizes) == ("documents",) * 2 + ([4] * 20,)


@pytest.mark.parametrize("sizes", [(1000,), (989, *[1] * 11)])
def test_without_enough_documents_blocks_are_contiguous(sizes):
    split = split_corpus(documents(*sizes))
    held = [at for doc, at in places(split.folds[0].test) if doc == 0]
    runs = [len(list(run)) for _, run in groupby(enumerate(held), lambda item: item[1] - item[0])]
    assert runs[:4] == [20] * 4
    assert split.held_out == "blocks" and len(split.unit_sizes) >= 20


@pytest.mark.parametrize("sizes", [(3,), (47,), (5, 6, 7, 8), (400, 3)])
def test_folds_score_each_sentence_once_and_never_train_on_it(sizes):
    corpus = documents(*sizes)
    everything = [place for document in corpus for place in places(document)]
    split = split_corpus(corpus, folds=3)
    assert sorted(places(split.sentences)) == everything
    assert sum(split.unit_sizes) == len(everything)
    assert all(sorted(places(train + test)) == everything for train, test in split.folds)


@pytest.mark.parametrize(
    "options", [{}, {"folds": 5}, {"folds": 1}, {"test": [[]]}, {"test": documents(2), "folds": 2}]
)
def test_impossible_splits_are_refused(options):
    with pytest.raises(InputError):
        split_corpus(documents(4), **options)
