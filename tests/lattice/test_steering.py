"""Given tags, dictionaries and constraints, against every sequence of every tag."""

import pickle

import numpy as np
import pytest
from lattice.enumeration import SENTENCES, TAGGER, sequences, tags_of

from tagchain import TagchainError, Tagger
from tagchain.core.batch import Batch
from tagchain.fst.lattice import Pruning

NAMES = TAGGER.model.tagset.names
LONGER = [words[:4] for words in SENTENCES if len(words) > 2]


def unpruned(words):
    steered = TAGGER.pipeline.prepare(Batch.of_words([words])).steered
    return sequences(words, steered.lattices(TAGGER.pipeline.decoder, Pruning(len(NAMES), np.inf)))


def acceptor(arcs, finals):
    """Labels number the model's tags from 1."""
    pynini = pytest.importorskip("pynini")
    fst = pynini.Fst()
    fst.add_states(1 + max(max(source, target) for source, _, target, *_ in arcs))
    for source, tag, target, *cost in arcs:
        label = NAMES.index(tag) + 1
        fst.add_arc(source, pynini.Arc(label, label, sum(cost), target))
    for state in finals:
        fst.set_final(state)
    return fst.set_start(0)


def with_a(tag):
    """Not deterministic: it guesses which word has the tag."""
    return acceptor([(0, tag, 1), *((state, t, state) for state in (0, 1) for t in NAMES)], [1])


@pytest.mark.parametrize("tag", NAMES)
def test_a_given_tag_is_kept_whatever_pruning_kept(tag):
    for words in LONGER:
        given = [(word, tag if place == 1 else None) for place, word in enumerate(words)]
        assert TAGGER.complete(given)[1] == (words[1], tag)


def test_a_given_tag_steers_the_next_word():
    french = Tagger.load("fr").using(context=False)
    found = [french.complete([("la", tag), ("ferme", None)]) for tag in ("DET", "PRON")]
    assert [pairs[1][1].split("|")[0] for pairs in found] == ["NOUN", "VERB"]


@pytest.mark.xfail(
    strict=True, reason="the word `can` itself says too strongly that a verb follows"
)
def test_a_given_tag_steers_its_neighbours():
    english = Tagger.load("en")
    found = [
        english.complete([("They", None), ("can", tag), ("fish", None)]) for tag in ("AUX", "VERB")
    ]
    assert [pairs[2][1].split("|")[0] for pairs in found] == ["VERB", "NOUN"]


def test_a_partial_tag_is_completed():
    (_, (_, tag)) = Tagger.load("fr").complete([("la", None), ("ferme", "NOUN")])
    assert tag == "NOUN|Gender=Fem|Number=Sing"


def test_a_dictionary_puts_all_its_tags_in_the_lattice_and_no_other():
    listed = TAGGER.using(dictionary={"dort": ["DET", "<phi>"], "l’": "a [b]"})
    words = listed.assess(["Dort", "coeur", "l'"]).words
    assert set(words[0].probabilities) == {"DET", "<phi>"} and not words[0].guessed
    assert words[2].probabilities == {"a [b]": pytest.approx(1)}


def test_a_dictionary_keeps_a_contraction_whole():
    french = Tagger.load("fr").using(dictionary={"du": "NOUN"})
    assert french.annotate("Il paie son du au port.")[0].forms[3:6] == ["du", "à", "le"]


@pytest.mark.parametrize("engine", ["fast", "openfst"])
@pytest.mark.parametrize("tag", NAMES)
def test_a_constraint_gives_the_best_path_that_it_accepts(tag, engine):
    constrained = TAGGER.using(constraint=with_a(tag), engine=engine, exact=True)
    for words in LONGER:
        accepted = [tags for tags in sequences(words) if tag in tags]
        widened = accepted or [tags for tags in unpruned(words) if tag in tags]
        assert tags_of(constrained.tag(words)) == widened[0]


def test_a_constraint_with_many_paths_for_one_sequence_counts_it_once():
    constrained = TAGGER.using(constraint=with_a("NOUN"))
    for words in LONGER:
        if accepted := [cost for tags, cost in sequences(words).items() if "NOUN" in tags]:
            shares = np.exp(-np.array(accepted))
            assert constrained.assess(words).confidence == pytest.approx(
                shares[0] / shares.sum(), abs=1e-3
            )


def test_a_constraint_may_weigh():
    dear = acceptor([(0, tag, 0, 1.5 * (tag == "NOUN")) for tag in NAMES], [0])
    for words in LONGER:
        costs = [cost + 1.5 * tags.count("NOUN") for tags, cost in sequences(words).items()]
        [best] = TAGGER.using(constraint=dear).n_best(words, 1)
        assert best.cost == pytest.approx(min(costs), abs=1e-3)


def test_a_sentence_that_no_tags_let_in_is_reported_and_the_rest_go_on(caplog):
    constrained = TAGGER.using(constraint=acceptor([(0, "VERB", 1), (1, "VERB", 2)], [2]))
    tagged = constrained.tag_sents([["le", "coeur", "dort"], [], ["le", "coeur"]])
    assert tagged[:2] == [TAGGER.tag(["le", "coeur", "dort"]), []]
    assert tags_of(tagged[2]) == ("VERB", "VERB")
    assert [r.getMessage() for r in caplog.records if r.levelname == "WARNING"] == [
        "no tags of 'le coeur dort' meet the constraint; it is tagged without it"
    ]


def test_a_steered_tagger_goes_to_other_processes():
    steered = TAGGER.using(constraint=with_a("<phi>"), dictionary={"le": "VERB"})
    assert pickle.loads(pickle.dumps(steered)).tag_sents(LONGER) == steered.tag_sents(LONGER)


def test_an_unknown_tag_is_refused_with_a_near_one():
    with pytest.raises(TagchainError, match="no tag 'NOUM'; it has tags such as NOUN"):
        TAGGER.using(dictionary={"le": "NOUM"})
