"""Each ruling of the EASy guidelines, from bare forms through the bundled model."""

from pathlib import Path

import pytest

from tagchain.core.sentence import Sentence
from tagchain.corpus.annotated.inline import INLINE
from tagchain.corpus.source import Source
from tagchain.corpus.writing import render

TEXT = Path(__file__).with_name("rulings.txt").read_text("utf-8")
RULINGS = dict(block.splitlines() for block in TEXT.split("\n\n"))


@pytest.mark.parametrize("ruling", RULINGS)
def test_ruling(chunker, ruling):
    (expected,) = INLINE.parse([RULINGS[ruling]], Source())
    (found,) = chunker.chunk([Sentence(expected.forms)])
    assert render([found], "inline").strip() == RULINGS[ruling]
