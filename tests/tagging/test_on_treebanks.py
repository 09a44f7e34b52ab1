"""The engines against each other on real sentences."""

import numpy as np
import pytest

from tagchain import Tagger
from tagchain.corpus.reading import read


@pytest.fixture(scope="module")
def sequoia(corpora):
    tagger = Tagger.train(read(corpora / "fr_sequoia/train.conllu.gz"), tagset="upos+feats")
    return tagger, list(read(corpora / "fr_sequoia/test.conllu.gz"))


def tags_of(decoding):
    return decoding.lattices.label[decoding.paths.arc[decoding.path_edges()]]


@pytest.mark.parametrize("expand", [False, True])
def test_the_engines_agree_on_every_test_sentence(sequoia, expand):
    pytest.importorskip("pynini")
    tagger, test = sequoia
    sentences = [[t.form for t in s.token_ranges()] if expand else s.forms for s in test]
    fast = tagger.using(exact=True).decode(sentences, expand=expand)
    openfst = tagger.using(engine="openfst").decode(sentences, expand=expand)
    assert openfst.paths.cost == pytest.approx(fast.paths.cost, abs=1e-3)
    assert tags_of(openfst).tolist() == tags_of(fast).tolist()


def test_the_beam_changes_under_one_word_in_a_thousand(sequoia):
    tagger, test = sequoia
    sentences = [sentence.forms for sentence in test]
    exact = tags_of(tagger.using(exact=True).decode(sentences))
    assert np.mean(tags_of(tagger.decode(sentences)) != exact) < 0.001
