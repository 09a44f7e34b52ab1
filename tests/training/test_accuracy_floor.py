"""Default training keeps its accuracy on real treebanks."""

import pytest

from tagchain import Tagger
from tagchain.corpus.reading import read


@pytest.mark.parametrize(("name", "floor"), [("fr_sequoia", 98.08), ("en_ewt", 95.89)])
def test_upos_stays_above_its_floor(corpora, name, floor):
    train, test = (read(corpora / name / f"{split}.conllu.gz") for split in ("train", "test"))
    gold = [list(zip(each.forms, each.columns["upos"], strict=True)) for each in test]
    assert 100 * Tagger.train(train).accuracy(gold) >= floor
