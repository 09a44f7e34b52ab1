"""Many texts at once, words as plain data, and the agreement of every way to tag."""

import json
from itertools import count, islice
from random import Random

import pytest

from tagchain import TagchainError, Tagger
from tagchain.core.batch import Batch
from tagchain.core.raw_text import RawText
from tagchain.tagging import texts

PIECES = (
    *("Il la _ferme_ et je _le_ vois.", "La barque du passeur", "des", "au port", "*très*"),
    *("Elle rentre.", "Où dort-il ?", "le vent\nTombe sur l'eau", "gouver-\nnement", "zorglub"),
    *("qu'il mange", "lecteur·rice·s", "\u200b", "_", "M.", "12", "«", "»", "—"),
)
SPACES = (" ", " ", " ", " ", "", "\n", "\n\n", "\r\n", "  ", "\t")


@pytest.fixture(scope="module")
def tagger():
    return Tagger.load("fr")


def random_texts(number):
    random = Random(1)

    def text():
        pieces = random.choices(PIECES, k=random.randrange(5))
        return "".join(random.choice(SPACES) + piece for piece in [*pieces, ""])

    return [text() for _ in range(number)]


@pytest.mark.parametrize("lines", [False, True])
def test_many_texts_are_annotated_as_each_would_be_alone(tagger, lines, monkeypatch):
    monkeypatch.setattr(texts, "_GROUP_CHARACTERS", 900)
    given = ["", " ", *random_texts(200), "Il dort. " * 200, ""]
    expected = [tagger.annotate(text, lines=lines) for text in given]
    assert list(tagger.annotate_many(iter(given), lines=lines)) == expected


def test_an_endless_stream_is_read_as_far_as_it_is_needed(tagger):
    found = islice(tagger.annotate_many(f"Il a {n} barques." for n in count()), 2, 4)
    assert [sentence.forms[2] for (sentence,) in found] == ["2", "3"]


@pytest.mark.parametrize("given", ["Il dort.", ["Il dort.", None], 3])
def test_what_is_not_many_texts_is_refused(tagger, given):
    with pytest.raises(TagchainError):
        list(tagger.annotate_many(given))


def test_the_best_of_n_the_confident_run_and_the_plain_run_agree(tagger):
    def words_of(batch):
        return [(s.forms, s.columns["tag"], s.columns["lemma"]) for s in batch.sentences()]

    exact = tagger.using(exact=True)
    text = "\n\n".join(random_texts(150))
    batch = Batch.of_text(RawText.joined(list(tagger.pipeline.segmenter.scan([text]))))
    for each in (tagger, exact):
        plain = words_of(each.pipeline.run(batch))
        assert words_of(each.using(confidence=True, alternatives=0.1).pipeline.run(batch)) == plain
        for n in (1, 3):
            assert words_of(next(each.pipeline.run_ranked(batch, n))[0]) == plain


def test_a_sentence_turns_into_plain_dicts(tagger):
    (sentence,) = tagger.using(confidence=True).annotate("Elles rament.")
    assert sentence.words[1].features["Number"] == "Plur"
    assert sentence.words[2].features == {}
    _, verb, _ = json.loads(json.dumps(sentence.to_dicts()))
    assert (verb["form"], verb["lemma"], verb["start"], verb["end"]) == ("rament", "ramer", 6, 12)
    assert verb["features"]["Person"] == "3"
    assert 0.5 < verb["confidence"] <= 1
