"""Each ruling of the EASy guidelines, from bare forms through the bundled model."""

from pathlib import Path

import pytest

from tagchain.core.sentence import Sentence
from tagchain.corpus.format import Layout, Source
from tagchain.corpus.inline import INLINE

TEXT = Path(__file__).with_name("rulings.txt").read_text("utf-8")
RULINGS = dict(block.splitlines() for block in TEXT.split("\n\n"))


MISTAGGED = {"relative que": "fr takes the participle for an adjective"}


@pytest.mark.parametrize(
    "ruling",
    [
        pytest.param(name, marks=pytest.mark.xfail(strict=True, reason=MISTAGGED[name]))
        if name in MISTAGGED
        else name
        for name in RULINGS
    ],
)
def test_ruling(chunker, ruling):
    (expected,) = INLINE.parse([RULINGS[ruling]], Source())
    (found,) = chunker.chunk([Sentence(expected.forms)])
    assert INLINE.render(found, "1", Layout()).strip() == RULINGS[ruling]
