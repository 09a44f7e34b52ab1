"""Training with a dictionary, plain text or silver text beside the corpus."""

import json
import random

import pytest
from harbour import run

from tagchain import Tagger


def tagged(*lines):
    return [[tuple(word.rsplit("/", 1)) for word in line.split()] for line in lines]


def finite(person, tense):
    return f"VERB|Person={person}|Tense={tense}"


ENDINGS = {(1, "Pres"): "o", (3, "Pres"): "a", (1, "Past"): "ei", (3, "Past"): "ou"}
STEMS = ["fal", "cant", "and", "mor", "nad", "pesc", "rem"]


@pytest.fixture(scope="module")
def conjugating(tmp_path_factory):
    """The treebank has no first person of the past, nor any form of the last two stems."""
    rows = [
        f"{stem}{ending}\t{stem}ar\tVERB\tPerson={person}|Tense={tense}"
        for stem in STEMS
        for (person, tense), ending in ENDINGS.items()
    ]
    rows += [f"{noun}\t{noun}\tNOUN\tNumber=Sing" for noun in ("mar", "rio", "remo")]
    folder = tmp_path_factory.mktemp("lexicon")
    (folder / "words.tsv").write_text("\n".join(["form\tlemma\tupos\tfeats", *rows]))
    corpus = [
        [
            (subject, "PRON"),
            (stem + ENDINGS[key], finite(*key)),
            ("no", "ADP"),
            (noun, "NOUN|Number=Sing"),
        ]
        for subject, key in (("eu", (1, "Pres")), ("ele", (3, "Pres")), ("ele", (3, "Past")))
        for stem in STEMS[:-2]
        for noun in ("mar", "rio")
    ]
    corpus.append([("no", "ADP"), ("canto", "NOUN|Number=Sing")])
    Tagger.train(corpus, lexicon=folder / "words.tsv").save(folder / "model")
    return Tagger.load(folder / "model")


@pytest.mark.parametrize("context", [True, False])
def test_a_dictionary_brings_a_tag_and_its_lemma(conjugating, context):
    (sentence,) = conjugating.using(context=context).annotate("eu pescei no mar")
    assert (sentence.words[1].tag, sentence.words[1].lemma) == (finite(1, "Past"), "pescar")


def test_a_listed_form_keeps_to_its_readings_whatever_the_context(conjugating):
    assert conjugating.tag(["no", "pescou"])[1][1] == finite(3, "Past")
    assert conjugating.tag(["no", "remo"])[1][1] == "NOUN|Number=Sing"
    assert conjugating.tag(["eu", "remo", "no", "mar"])[1][1] == finite(1, "Pres")


@pytest.mark.xfail(strict=True, reason="every sentence of the corpus ends in a noun, as `remo` is")
def test_a_pronoun_alone_chooses_between_two_listed_readings(conjugating):
    assert conjugating.tag(["eu", "remo"])[1][1] == finite(1, "Pres")


def test_the_treebank_and_then_corrections_overrule_the_dictionary(conjugating):
    assert conjugating.tag(["no", "canto"])[1][1] == "NOUN|Number=Sing"
    adapted = conjugating.adapted(tagged("no/ADP nado/NOUN|Number=Sing"))
    assert adapted.tag(["no", "nado"])[1][1] == "NOUN|Number=Sing"
    assert adapted.tag(["no", "pescou"])[1][1] == finite(3, "Past")


def test_plain_text_says_what_an_unseen_word_is_like(tmp_path):
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefgh", k=6)) for _ in range(400)]
    kinds = {word: "AB"[number % 2] for number, word in enumerate(words)}
    lines = (f"{'the' if kinds[word] == 'A' else 'to'} {word}" for word in words * 5)
    (tmp_path / "text.txt").write_text("\n\n".join(lines))
    known, unseen = (
        [[(word, kinds[word])] for word in part] for part in (words[:200], words[200:])
    )
    assert Tagger.train(known).accuracy(unseen) < 0.7
    Tagger.train(known, text=tmp_path / "text.txt").save(tmp_path / "model")
    assert Tagger.load(tmp_path / "model").accuracy(unseen) > 0.95


def test_silver_teaches_words_but_brings_no_tag_and_no_lemma(tmp_path):
    def conllu(*words):
        rows = (
            f"{n}\t{form}\t{lemma}\t{tag}" + "\t_" * 6
            for n, (form, lemma, tag) in enumerate(words, 1)
        )
        return "\n".join(rows) + "\n\n"

    gold = conllu(("owls", "owl", "NOUN")) + conllu(("hoot", "hoot", "VERB"))
    silver = conllu(("flies", "wrong", "VERB")) + conllu(("oh", "oh", "INTJ"))
    (tmp_path / "gold.conllu").write_text(gold)
    (tmp_path / "silver.conllu").write_text("# model-labelled by a parrot\n" + silver * 50)
    model = tmp_path / "model"
    run("train", tmp_path / "gold.conllu", "--silver", tmp_path / "silver.conllu", "-o", model)
    (word,) = Tagger.load(model).annotate("flies")[0].words
    assert word.upos == "VERB"
    assert word.lemma != "wrong"
    described = json.loads(run("info", "-m", model, "--json").stdout)
    assert described["tags"] == ["NOUN", "VERB"]
    assert described["sources"][1]["role"] == "silver, model-labelled by a parrot"
