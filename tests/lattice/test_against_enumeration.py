"""Confidence, n-best lists and explanations, against every path of the lattice."""

from collections import Counter

import pytest
from lattice.enumeration import SENTENCES, TAGGER, probabilities, sequences, tags_of
from toy_automata import successions
from toy_language import TRAINING

from tagchain import Tagger
from tagchain.fst import composer

each_sentence = pytest.mark.parametrize("words", SENTENCES, ids=" ".join)


def test_the_sentences_are_ambiguous():
    assert max(len(sequences(words)) for words in SENTENCES) > 20


@each_sentence
def test_a_confidence_is_the_share_of_the_paths_with_that_tag(words):
    paths, found = probabilities(sequences(words)), TAGGER.using(exact=True).assess(words)
    assert found.confidence == pytest.approx(max(paths.values()), abs=1e-4)
    for place, word in enumerate(found.words):
        expected = Counter()
        for tags, share in paths.items():
            expected[tags[place]] += share
        assert word.probabilities == pytest.approx(dict(expected), abs=1e-4)
        assert word.confidence == word.probabilities[word.tag]


@each_sentence
def test_the_n_best_are_the_cheapest_distinct_sequences(words):
    costs, ranked = sequences(words), TAGGER.n_best(words, 15)
    assert [each.cost for each in ranked] == pytest.approx(list(costs.values())[:15], abs=1e-3)
    found = {tags_of(each.tagged): each.cost for each in ranked}
    assert len(found) == len(ranked)
    assert found == pytest.approx({tags: costs[tags] for tags in found}, abs=1e-3)


@each_sentence
def test_a_margin_is_the_lead_over_the_best_path_with_another_tag(words):
    costs = sequences(words)
    best = min(costs.values())
    for place, word in enumerate(TAGGER.explain(words).words):
        rivals = [cost for tags, cost in costs.items() if tags[place] != word.tag]
        assert word.margin == pytest.approx(min(rivals, default=float("inf")) - best, abs=1e-3)


@each_sentence
def test_the_rule_that_fired_is_the_longest_with_a_weight(words):
    seen = successions([["<s>", *tags_of(pairs), "</s>"] for pairs in TRAINING], 4)
    tags = ["<s>"]
    for word in TAGGER.explain(words).words:
        tags.append(word.tag)
        endings = (tuple(tags[start:]) for start in range(len(tags)))
        rule = next(rule for rule in endings if seen[rule] >= (3 if len(rule) > 2 else 1))
        assert (tuple(word.rule.tags), word.rule.occurrences) == (rule, seen[rule])


def test_a_batch_gives_what_each_sentence_gives_alone():
    assert TAGGER.assess_sents([[], *SENTENCES])[1:] == list(map(TAGGER.assess, SENTENCES))


def test_a_sentence_too_large_for_the_trellis_is_still_assessed(monkeypatch):
    words = [word for sentence in SENTENCES for word in sentence]
    expected = [word.confidence for word in TAGGER.assess(words).words]
    monkeypatch.setattr(composer, "MOST_TRANSITIONS", 40)
    assert [word.confidence for word in TAGGER.assess(words).words] == pytest.approx(expected)


def test_only_unknown_words_are_guessed():
    assert [word.guessed for word in TAGGER.assess(["le", "zorglub"]).words] == [False, True]


def test_rival_readings_share_a_token():
    french, tokens = Tagger.load("fr"), ["Il", "parle", "des", "pommes"]
    shares = Counter()
    for word in french.explain(tokens, expand=True).words:
        shares[word.form] = sum(candidate.probability for candidate in word.candidates)
    assert shares["des"] + shares["de"] == pytest.approx(1) and shares["de"] > 0.01
    assert {len(each.tagged) for each in french.n_best(tokens, 20, expand=True)} == {4, 5}
