"""Long rules in stock OpenFst, and in an explanation."""

import random

import pytest
from export.programs import assert_same_answers, lattice_paths, lexicon_paths
from long_rules.moods import sentence, write_sources

from tagchain import Tagger
from tagchain.automata.export import export_model
from tagchain.corpus.reading import read

FAR = ["le", "chat", "exige", "que", "le", "cousin", "de", "le", "voisin", "chante", "."]


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    corpus, lexicon, text = write_sources(tmp_path_factory.mktemp("moods"))
    return Tagger.train(read(corpus), tagset="upos+feats", lexicon=lexicon, text=text)


def test_openfst_gives_their_tags_and_costs(tagger, tmp_path):
    sentences = [FAR, *([word for word, _ in sentence(random.Random(seed))] for seed in range(4))]
    export_model(tagger, tmp_path, lattices=sentences)
    assert_same_answers(lattice_paths(tmp_path), tagger, sentences)
    paths = lexicon_paths(tmp_path, sentences)
    assert_same_answers(paths, tagger.using(context=False), sentences)
    assert "Mood=Sub" in paths[0][0][-2][1]


def test_explain_names_the_one_that_decided_with_its_words(tagger):
    rule = tagger.explain(FAR).words[-2].decided_by
    assert rule.skips and len(rule.words) == len(rule.tags) > 1
    rest = iter(["<s>", *FAR[:-1]])
    assert all(word in rest for word in rule.words) and rule.words[-1] == "chante"
