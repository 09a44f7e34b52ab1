"""Default training may not fall 0.3 below the figures of docs/accuracy.md."""

import re
from pathlib import Path

import pytest

from tagchain import Tagger
from tagchain.corpus.reading import read

PAGE = Path(__file__).parents[2] / "docs" / "accuracy.md"


@pytest.mark.parametrize("name", ["fr_sequoia", "en_ewt"])
def test_upos_stays_near_its_documented_figure(corpora, name):
    documented = re.search(rf"\| {name} \| UPOS \| ([\d.]+)", PAGE.read_text("utf-8"))
    train, test = (read(corpora / name / f"{split}.conllu.gz") for split in ("train", "test"))
    gold = [list(zip(each.forms, each.columns["upos"], strict=True)) for each in test]
    assert 100 * Tagger.train(train).accuracy(gold) >= float(documented[1]) - 0.3
