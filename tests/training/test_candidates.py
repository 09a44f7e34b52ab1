"""The lists of candidate tags that training stores for common function words."""

from dataclasses import replace

import numpy as np
import pytest

from tagchain import Tagger
from tagchain.core.batch import Batch
from tagchain.core.hashing import Strings
from tagchain.core.sentence import Sentence
from tagchain.errors import ModelError
from tagchain.lexicon.candidates import Candidates
from tagchain.model.store import load_model, save_model
from tagchain.progress import silent
from tagchain.training import candidates

TEXT = [
    ["She", "said", "that", "the", "house", "was", "cold", "."],
    ["I", "know", "the", "man", "that", "you", "met", "."],
    ["We", "sold", "that", "house", "."],
]


def with_lists(model, lists):
    return replace(model, lexicon=replace(model.lexicon, candidates=lists))


def listed(model, form):
    keys, first, tags, _ = model.lexicon.candidates
    found = np.flatnonzero(keys == Strings.of([form]).keys()[0])
    return {model.tagset.tags[tag].upos for at in found for tag in tags[first[at] : first[at + 1]]}


def test_a_list_has_the_tags_that_were_chosen(monkeypatch):
    monkeypatch.setattr(candidates, "_FEWEST_OCCURRENCES", 2)
    monkeypatch.setattr(candidates, "_OPEN_SHARE", 2)
    model = with_lists(load_model("en"), Candidates.none())
    trained = candidates.with_candidates(model, [], [Batch.of_words(TEXT)], silent)
    assert listed(trained, "that") == {"SCONJ", "PRON", "DET"}
    assert listed(trained, "the") == {"DET"}
    assert not listed(trained, "cold")
    assert Tagger.of(trained).tag_sents(TEXT) == Tagger.of(model).tag_sents(TEXT)


@pytest.mark.parametrize(("usual_tags", "is_ordered"), [(64, True), (2, False)])
def test_tags_are_ordered_only_if_a_few_cover_the_text(monkeypatch, usual_tags, is_ordered):
    monkeypatch.setattr(candidates, "USUAL_TAGS", usual_tags)
    trained = candidates.with_candidates(load_model("en"), [], [Batch.of_words(TEXT)], silent)
    assert len(trained.lexicon.candidates.order) == is_ordered * len(trained.tagset)


def test_a_common_noun_may_still_be_a_verb():
    tagger = Tagger.load("en")
    assert listed(tagger.model, "the") == {"DET"}
    assert not listed(tagger.model, "house")
    words = ["They", "agreed", "to", "house", "the", "sailors"]
    assert ("house", "VERB") in tagger.tag(words, column="upos")


def test_a_user_may_give_a_tag_that_the_list_lacks():
    tagger = Tagger.load("en").using(dictionary={"the": "PROPN"})
    assert tagger.tag(["the", "band"], column="upos")[0] == ("the", "PROPN")


def test_a_correction_may_give_a_tag_that_the_list_lacks():
    words, tags = ["The", "word", "the", "is", "short"], ["DET", "NOUN", "NOUN", "AUX", "ADJ"]
    adapted = Tagger.load("en").adapted([Sentence(words, {"upos": tags})])
    assert [tag for _, tag in adapted.tag(words, column="upos")] == tags


def test_an_order_that_lacks_a_tag_is_refused(tmp_path):
    model = load_model("en")
    lists = model.lexicon.candidates
    save_model(with_lists(model, lists._replace(order=lists.order[1:])), tmp_path / "odd.model")
    with pytest.raises(ModelError, match="order is not valid"):
        load_model(tmp_path / "odd.model")
