"""What is kept from one batch to the next is bounded, and changes no result."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from tagchain import Tagger
from tagchain.core import vocabulary
from tagchain.core.batch import Batch
from tagchain.core.vocabulary import Vocabulary
from tagchain.fst.lattice import Pruning
from tagchain.lexicon import linear, scoring
from tagchain.tagging.pipeline import Pipeline

TEXT = (
    "Le passeur attache sa barque au ponton , puis il compte les pièces que des voyageurs "
    "lui ont laissées . Personne ne sait où dort le vieux chien du moulin ."
)


@pytest.fixture(scope="module")
def model():
    return Tagger.load("fr").model


def jumbled(count, seed=0):
    """Stretches of a text in which one word in four is made up."""
    random, words = Random(seed), TEXT.split()

    def word(real):
        return real if random.random() < 0.75 else "".join(random.choices("abelmorst", k=6))

    return [list(map(word, words[random.randrange(20) :][:12])) for _ in range(count)]


def arcs_of(pipeline, sentences):
    lattices = pipeline.decode(Batch.of_words(sentences, expand=True)).lattices
    return lattices.first_arc.tolist(), lattices.label.tolist(), lattices.cost.tolist()


def test_a_form_is_described_once():
    asked, kept = [], Vocabulary()

    def lengths(forms):
        asked.extend(forms)
        return list(map(len, forms))

    assert kept.numbers(lengths, ["un", "trois", "un"]).tolist() == [2, 5, 2]
    assert kept.numbers(lengths, ["trois", "quatre", "un"]).tolist() == [5, 6, 2]
    assert asked == ["un", "trois", "quatre"]


def test_a_full_table_starts_afresh(monkeypatch):
    monkeypatch.setattr(vocabulary, "MOST_FORMS", 5)
    asked, kept = [], Vocabulary()

    def same(forms):
        asked.extend(forms)
        return forms

    for forms in ("abc", "cd", "cda"):
        assert kept.values(same, list(forms), np.arange(len(forms))) == list(forms)
    assert asked == list("abcdcda")


def test_values_agree_with_asking_anew_whatever_the_table_has_held():
    random, kept = np.random.default_rng(0), Vocabulary()

    def repeated(forms, times):
        return [form * count for form, count in zip(forms, times, strict=True)]

    for size in (1, 30, 2000, 5, 9000):
        forms = list(map(str, random.integers(4000, size=size)))
        places, times = random.integers(size, size=size), random.integers(4, size=size)
        expected = repeated([forms[place] for place in places], times)
        assert kept.values(repeated, forms, places, times) == expected


def test_an_interrupted_description_leaves_no_false_value():
    kept, outcomes = Vocabulary(), iter([[1], KeyboardInterrupt, [1, 2]])

    def described(forms):
        if (outcome := next(outcomes)) is KeyboardInterrupt:
            raise outcome
        return outcome

    kept.numbers(described, ["a"])
    with pytest.raises(KeyboardInterrupt):
        kept.numbers(described, ["a", "bb"])
    assert kept.numbers(described, ["a", "bb"]).tolist() == [1, 2]


def test_forgetting_changes_no_arc(model, monkeypatch):
    groups = [jumbled(400, seed) for seed in range(4)]
    expected = [arcs_of(Pipeline.of(model), group) for group in groups]
    lasting = Pipeline.of(model)
    assert [arcs_of(lasting, group) for group in groups] == expected
    monkeypatch.setattr(vocabulary, "MOST_FORMS", 2500)
    monkeypatch.setattr(linear, "MOST_FORMS", 2000)
    monkeypatch.setattr(scoring, "_LINES", 0)
    forgetful = Pipeline.of(model)
    assert [arcs_of(forgetful, group) for group in groups * 2] == expected * 2
    many = [sentence for group in groups for sentence in group] * 2
    assert arcs_of(forgetful, many) == arcs_of(lasting, many)


def test_threads_share_a_tagger(model):
    tagger, groups = Tagger.of(model), [jumbled(200, seed) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(tagger.tag_sents, groups))
    assert found == list(map(Tagger.of(model).tag_sents, groups))


def test_candidates_hold_the_tag_that_weighing_them_all_would_choose(model):
    pipeline = Pipeline.of(replace(model, siblings=None))
    steered = pipeline.prepare(Batch.of_words(jumbled(300))).steered
    narrow, wide = (steered.lattices(pipeline.decoder, p) for p in (None, Pruning(1, np.inf)))
    assert np.mean(narrow.label[narrow.first_arc[:-1]] == wide.label[wide.first_arc[:-1]]) > 0.995


def test_a_bundled_model_is_pickled_by_its_name():
    tagger = Tagger.load("fr").using(dictionary={"ponton": "PROPN"}, exact=True)
    sent = pickle.dumps(tagger)
    assert len(sent) < 2000
    assert pickle.loads(sent).tag(TEXT.split()) == tagger.tag(TEXT.split())


def test_the_lemma_is_a_column():
    pairs = Tagger.load("fr").tag(["Les", "barques", "dorment"], column="lemma")
    assert pairs == [("Les", "le"), ("barques", "barque"), ("dorment", "dormir")]
