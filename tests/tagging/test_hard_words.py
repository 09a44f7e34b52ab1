"""Odd forms, unknown words, and long or empty input."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import pytest

from tagchain import TagchainError, Tagger, defaults

ODD_FORMS = ["12 500", "<s>", "<eps>", "#", "_", "[", "[12]", "1/2", "\0", "a\tb", "\ud800", "İ"]


@pytest.fixture(scope="module")
def french():
    return Tagger.load("fr")


def upos(tagged):
    return [tag.split("|")[0] for _, tag in tagged]


@pytest.mark.parametrize("weights", defaults.WEIGHTINGS)
def test_no_string_is_reserved(weights, tmp_path):
    corpus = [[("voici", "v"), (form, f"<{number}>")] for number, form in enumerate(ODD_FORMS)]
    Tagger.train(corpus * 3, weights=weights).save(tmp_path / "odd.model")
    tagger = Tagger.load(tmp_path / "odd.model")
    assert tagger.tag_sents([["voici", form] for form in ODD_FORMS]) == corpus


def test_an_unknown_word_gets_a_guess_and_its_neighbours_keep_their_tags(french):
    known, unknown = (
        french.tag([name, "mange", "le", "pain", "."]) for name in ("Paul", "Zorglub")
    )
    assert french.knows(["Paul", "Zorglub"]) == [True, False]
    assert upos(unknown) == ["PROPN", "VERB", "DET", "NOUN", "PUNCT"]
    assert unknown[1:] == known[1:]


@pytest.mark.parametrize("engine", defaults.ENGINES)
def test_only_the_end_of_the_sentence_decides_a_tag(engine):
    if engine == "openfst":
        pytest.importorskip("pynini")
    corpus = [[("x", "inner")] * size + [("x", "last")] for size in range(5)]
    tagger = Tagger.train(corpus, n=2, context=False).using(engine=engine)
    assert tagger.tag(["x"] * 9) == [("x", "inner")] * 8 + [("x", "last")]


def test_a_sentence_of_fifty_thousand_words(french):
    clause = ["le", "chat", "mange", "la", "soupe", "et"]
    tags = upos(french.tag(clause * 8334))
    assert tags[:-6] == ["DET", "NOUN", "VERB", "DET", "NOUN", "CCONJ"] * 8333


def test_empty_input_gives_an_empty_result(french):
    assert french.tag([]) == french.tag_sents([]) == french.annotate(" \n") == []
    assert [len(sentence) for sentence in french.tag_sents([[], ["oui"], []])] == [0, 1, 0]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["le", ""], "empty"),
        ("le chat", "list of words"),
        ([("le", "DET")], "must be a string"),
        (["a" * (defaults.MAX_WORD_CHARACTERS + 1)], "limit"),
        (["a"] * (defaults.MAX_SENTENCE_WORDS + 1), "limit"),
    ],
)
def test_what_cannot_be_tagged_is_refused(french, words, cause):
    with pytest.raises(TagchainError, match=cause):
        french.tag(words)


SENTENCES = [
    text.split()
    for text in ("La brume monte .", "Il la porte .", "la porte grince", "Glorp zouille la brume")
]


def test_a_sentence_gets_the_same_costs_alone_as_in_any_batch(french):
    together = french.decode(SENTENCES * 50).paths.cost[: len(SENTENCES)].tolist()
    assert together == [french.decode([sentence]).paths.cost[0] for sentence in SENTENCES]


def test_processes_and_threads_give_the_serial_result(french):
    serial = french.tag_sents(SENTENCES)
    with multiprocessing.get_context("spawn").Pool(2) as pool:
        assert pool.map(french.tag, SENTENCES) == serial
    with ThreadPoolExecutor(4) as threads:
        results = threads.map(Tagger.load("fr").tag_sents, [SENTENCES * 200] * 8)
        assert list(results) == [serial * 200] * 8
