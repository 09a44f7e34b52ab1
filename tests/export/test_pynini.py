import pynini
import pytest
from export.programs import assert_same_answers, paths_in
from toy_language import SENTENCES, toy_tagger

from tagchain import defaults
from tagchain.errors import InputError, ModelError


@pytest.mark.parametrize("weights", defaults.WEIGHTINGS)
def test_a_lattice_composes_with_the_acceptor(weights):
    tagger = toy_tagger(weights, context=weights == "learned")
    sentences = [*SENTENCES, []]
    paths = []
    for words, length in zip(sentences, tagger.chained_lengths(sentences), strict=True):
        best = pynini.shortestpath(tagger.lattice(words) @ tagger.acceptor(length))
        paths += paths_in(best.topsort().print())
    assert [[word for word, _ in pairs] for pairs, _ in paths] == sentences
    assert_same_answers(paths, tagger, sentences)


def test_a_length_that_the_model_does_not_chain_is_refused():
    with pytest.raises(InputError, match="chained lengths"):
        toy_tagger().acceptor(3)


def test_too_large_an_acceptor_is_refused(monkeypatch):
    monkeypatch.setattr(defaults, "MAX_EXPORT_BYTES", 100)
    with pytest.raises(ModelError, match="--failure-arcs"):
        toy_tagger().acceptor()
