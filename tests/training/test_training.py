import pytest

from tagchain import TagchainError, Tagger, defaults


def tagged(*lines):
    return [[tuple(word.rsplit("/", 1)) for word in line.split()] for line in lines]


CORPUS = tagged(
    "the/DET fish/NOUN swim/VERB",
    "they/PRON fish/VERB",
    "they/PRON like/VERB the/DET swim/NOUN",
    "the/DET owls/NOUN fish/VERB like/ADP herons/NOUN",
)


SMOOTHED = pytest.mark.xfail(strict=True, reason="smoothing outweighs the counts of 14 words")


@pytest.mark.parametrize("weights", ["learned", pytest.param("counts", marks=SMOOTHED), "strict"])
@pytest.mark.parametrize("n", [2, 3, 32])
def test_a_tiny_corpus_is_learned(n, weights):
    assert Tagger.train(CORPUS, n=n, weights=weights).accuracy(CORPUS) == 1


def test_without_context_the_rules_alone_tell_a_word_s_tags_apart():
    unigram, bigram = (Tagger.train(CORPUS, n=n, context=False) for n in (1, 2))
    assert unigram.tag(["the", "fish"])[1] == unigram.tag(["they", "fish"])[1]
    assert bigram.accuracy(CORPUS) == 1


def test_a_long_rule_reaches_where_a_short_one_cannot():
    filler = " x/X" * 6
    corpus = tagged(f"a/A{filler} y/P", f"b/B{filler} y/Q") * 200
    assert Tagger.train(corpus, n=3).accuracy(corpus) < 1
    assert Tagger.train(corpus, n=12).accuracy(corpus) == 1


def test_the_same_data_and_seed_give_the_same_bytes(tmp_path):
    for name, seed in (("first", 1), ("again", 1), ("other", 2)):
        Tagger.train(CORPUS, seed=seed).save(tmp_path / name)
    first, again, other = ((tmp_path / name).read_bytes() for name in ("first", "again", "other"))
    assert first == again != other


def test_strict_falls_back_to_the_longest_rules_that_leave_a_path():
    tagger = Tagger.train(tagged("a/A b/B c/C", "b/B c/C d/D", "d/D a/A"), n=3, weights="strict")
    sentences = [list("abcd"), list("bc"), list("cda"), list("ba")]
    assert tagger.chained_lengths(sentences) == [3, 3, 2, 1]
    assert tagger.tag(["b", "a"]) == [("b", "B"), ("a", "A")]


def test_a_partial_tag_teaches_what_it_says_and_adds_no_tag():
    full = tagged(
        "le/DET|Gender=Masc chat/NOUN|Gender=Masc", "la/DET|Gender=Fem mer/NOUN|Gender=Fem"
    )
    partial = tagged("la/DET|* brume/NOUN|*", "vite/ADV|*", "le/_ vent/NOUN|Case=_|*")
    tagger = Tagger.train(full * 5 + partial * 5)
    assert tagger.model.tagset.names == ["ADV", *sorted({tag for s in full for _, tag in s})]
    assert tagger.tag(["la", "brume"])[1] == ("brume", "NOUN|Gender=Fem")
    assert tagger.tag(["le", "vent"])[1] == ("vent", "NOUN|Gender=Masc")


def test_an_outside_lexicon_decides_unknown_words_and_travels_in_the_model(tmp_path):
    words = [f"w{number * 7919 % 1000}" for number in range(220)]
    lexicon = tmp_path / "lexicon.tsv"
    lexicon.write_text("".join(f"{w}\t{'nv'[i % 2]}\t{w}\n" for i, w in enumerate(words)))
    corpus = [[(word, ("NOUN", "VERB")[number % 2])] for number, word in enumerate(words)]
    Tagger.train(corpus[:200], lexicon=lexicon).save(tmp_path / "model")
    lexicon.unlink()
    assert Tagger.load(tmp_path / "model").accuracy(corpus[200:]) == 1


@pytest.mark.parametrize(
    ("corpus", "options", "cause"),
    [
        ([], {}, "no tagged word"),
        ([[("a", None)]], {}, "no tagged word"),
        ([["a", "b"]], {}, "pairs"),
        ([[("", "X")]], {}, "empty"),
        ([[("a", str(tag)) for tag in range(defaults.MAX_TAGS + 1)]], {}, "limit"),
        (CORPUS, {"n": 33}, "from 1 to 32"),
        (CORPUS, {"weights": "neural"}, "one of"),
        (CORPUS, {"tagset": "penn"}, "one of"),
    ],
)
def test_what_cannot_be_trained_is_refused(corpus, options, cause):
    with pytest.raises(TagchainError, match=cause):
        Tagger.train(corpus, **options)
