import random
from dataclasses import replace

import numpy as np
import pytest
from long_rules.moods import sentence, write_sources

from tagchain import Tagger
from tagchain.core.batch import Batch
from tagchain.evaluation.in_definition.loading import load_documents
from tagchain.tagging.decoder import Decoder
from tagchain.tagging.rule_use import matches_in
from tagchain.training.data.sources import PlainText
from tagchain.training.long_rules.compilation import compile_rules
from tagchain.training.long_rules.hidden_forms import hidden_form_cases
from tagchain.training.long_rules.histories import Projected
from tagchain.training.long_rules.learner import Learner
from tagchain.training.long_rules.paradigms import Paradigms
from tagchain.training.long_rules.stage import with_long_rules
from tagchain.training.long_rules.symbols import Symbols
from tagchain.training.long_rules.tagged_text import BOUNDARY, tag_text
from tagchain.training.long_rules.verbs import VerbChoice

GOLD = [sentence(random.Random(seed)) for seed in range(200)]
FAR = "le chat exige que le cousin de le voisin de le facteur chante .".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    return write_sources(tmp_path_factory.mktemp("moods"))


@pytest.fixture(scope="module")
def short(sources):
    [sentences], _ = load_documents(sources[:1], "upos+feats")
    return Tagger.train(map(list, sentences), tagset="upos+feats", lexicon=sources[1])


def lengthened(tagger, sources, n=12):
    model = replace(tagger.model, settings=replace(tagger.model.settings, n=n), finite_state=None)
    model = tagger.model if n == 12 else model
    return Tagger.of(with_long_rules(model, PlainText(sources[2:], model.segmenter)))


@pytest.fixture(scope="module")
def long(short, sources):
    return lengthened(short, sources)


@pytest.mark.parametrize("context", [True, False])
def test_long_rules_overrule_a_biased_treebank(short, long, context):
    assert long.model.siblings.features == ["Mood", "Person"]
    assert short.using(context=context).accuracy(GOLD) < 0.99
    assert long.using(context=context).accuracy(GOLD) == 1


def test_a_rule_reaches_no_further_than_n(short, sources, long):
    other = [word.replace("exige", "sait") for word in FAR]
    assert [long.tag(words)[-2][1][5:13] for words in (FAR, other)] == ["Mood=Sub", "Mood=Ind"]
    nearer = lengthened(short, sources, n=10)
    assert nearer.model.siblings and nearer.tag(FAR)[-2] == nearer.tag(other)[-2]


def test_a_saved_model_and_every_search_agree(long, tmp_path):
    long.save(tmp_path / "model")
    tagger, expected = Tagger.load(tmp_path / "model"), long.tag(FAR)
    assert tagger.tag(FAR) == tagger.using(exact=True).tag(FAR) == expected
    assert tagger.n_best(FAR, 3)[0][0] == expected
    verb = tagger.assess(FAR).words[-2]
    assert verb.tag == expected[-2][1] and verb.confidence > 0.9
    assert len(verb.probabilities) >= 4


def test_a_tag_that_the_user_gives_gets_no_siblings(long):
    listed = long.using(dictionary={"chante": "VERB|Mood=Ind|*"})
    assert "Mood=Ind|Number=Sing|Person=3" in listed.tag(FAR)[-2][1]


def test_nothing_is_added_twice_or_without_enough_text(short, long, sources):
    assert with_long_rules(long.model, PlainText(sources[2:], long.model.segmenter)) is long.model
    for text in ([], [Batch.of_words([FAR])]):
        assert with_long_rules(short.model, text) is short.model


def test_hidden_forms_are_held_out_and_keep_the_answer(short, sources):
    text = tag_text(short.pipeline, PlainText(sources[2:], short.model.segmenter))
    runs = np.split(text.stream, np.flatnonzero(text.stream == BOUNDARY))
    learned = {tuple(text.words[word].form for word in run[1:]) for run in runs}
    assert not learned & {tuple(each.forms) for each in text.held_out}
    paradigms = Paradigms(short.model.morphology, short.model.tagset)
    cases = hidden_form_cases(text, paradigms, "Mood", seed=0)
    cases = [case for case in cases if case.place == len(case.forms) - 2]
    assert len(cases) > 100
    for case in cases:
        assert case.forms[case.place] in ("chante", "danse")
        is_wished = {"veut", "exige"} & set(case.forms)
        assert paradigms.features[case.tag]["Mood"] == ("Sub" if is_wished else "Ind")


def test_the_search_pays_the_rules_that_training_matched(short, sources):
    """Training projects a text with arrays, and the search projects a path word by word."""
    model = short.model
    text = tag_text(short.pipeline, PlainText(sources[2:], model.segmenter))
    symbols = Symbols(text, Paradigms(model.morphology, model.tagset))
    choice = VerbChoice(text, symbols.paradigms, ["Mood", "Person"])
    learned = Learner(choice, symbols, 12, 0).learn(text.stream)
    decoder = Decoder(replace(model, rules=[*model.rules, *compile_rules(learned, symbols, 12)]))
    checked = 0
    for forms, words in text.held_out[:60]:
        if forms[-2] not in ("chante", "danse"):
            continue
        tags = [model.tagset.names[text.words[word].tag] for word in words]
        fired = zip(*matches_in(decoder, [tags], [forms])[0], strict=True)
        rules = [decoder.rule_book[rule] for place, rule in fired if place == len(forms) - 2]
        for each in (each for each in learned if not each.definition.looks_ahead):
            own = [symbols.distinct[symbols.of_word[word]] for word in words]
            outcomes = [choice.outcome_of(each.projection, symbol) for symbol in own]
            pairs = zip(own, outcomes, strict=True)
            readings = [each.definition.reading(*pair, each.named) for pair in pairs]
            projected = Projected.of(np.array([BOUNDARY, *range(len(own)), BOUNDARY]), readings)
            stops = np.zeros(len(projected.names), bool)
            [row] = projected.beside(np.array([len(forms) - 1]), -1, 11, 12, stops)
            history = (*(projected.names[term] for term in row[::-1] if term), outcomes[-2])
            expected = sum(r.cost for r in each.rules if history[-len(r.terms) :] == r.terms)
            paid = sum(rule.cost for rule in rules if rule.projection == each.definition.name)
            assert paid == pytest.approx(expected, abs=0.03)
            checked += expected != 0
    assert checked > 40


def test_an_adapted_model_keeps_its_long_rules(long):
    adapted = long.adapted([[("hélas", "INTJ"), *GOLD[0]]])
    assert adapted.tag(FAR)[-2] == long.tag(FAR)[-2]
