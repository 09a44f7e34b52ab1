"""A small model that learns its spelling, from training to tags and lemmas."""

from dataclasses import replace
from itertools import product

import pytest

from tagchain import Tagger
from tagchain.core.batch import Batch
from tagchain.core.sentence import Multiword, Sentence
from tagchain.segmentation.words.contractions import learn_contractions
from tagchain.spelling.rewrites import OLD, Rewrite
from tagchain.spelling.spelling import Spelling
from tagchain.training.writing import with_spelling

SUBJECTS = ("Le/DET/le maçon/NOUN/maçon", "Le/DET/le berger/NOUN/berger", "Il/PRON/il")
PREDICATES = (
    "a/AUX/avoir fauché/VERB/faucher le/DET/le pré/NOUN/pré",
    "fauche/VERB/faucher le/DET/le blé/NOUN/blé",
    "rêvait/VERB/rêver à/ADP/à Dole/PROPN/Dole",
    "dort/VERB/dormir à/ADP/à Dole/PROPN/Dole",
)


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    corpus = []
    for parts in product(SUBJECTS, PREDICATES, ("./PUNCT/.", "=/SYM/=")):
        words = (word.split("/") for word in " ".join(parts).split())
        forms, upos, lemmas = map(list, zip(*words, strict=True))
        corpus += [Sentence(forms, {"upos": upos, "lemma": lemmas})] * 4
    rules = Spelling([Rewrite("oit$", "ait", 0, OLD)], {"ouf": "PUNCT"})
    path = tmp_path_factory.mktemp("spelling") / "model"
    Tagger.of(with_spelling(Tagger.train(corpus, 3).model, [corpus], rules=rules)).save(path)
    return Tagger.load(path)


def analysis(tagger, text):
    return [(word.upos, word.lemma) for each in tagger.annotate(text) for word in each.words]


@pytest.mark.parametrize(
    ("written", "standard"),
    [
        ("Le macon a fauche le pre.", "Le maçon a fauché le pré."),
        ("Le macon fauche le ble.", "Le maçon fauche le blé."),
        ("Le macon revait a Dole.", "Le maçon rêvait à Dole."),
        ("Le berger rêvoit à Dole.", "Le berger rêvait à Dole."),
        ("le berger dort à dole.", "Le berger dort à Dole."),
    ],
)
def test_a_written_form_is_read_as_the_standard_one_and_kept(tagger, written, standard):
    assert analysis(tagger, written) == analysis(tagger, standard)
    (sentence,) = tagger.annotate(written)
    assert [written[word.start : word.end] for word in sentence.words] == sentence.forms


def looked_up(tagger, *sentences):
    graph = tagger.pipeline.prepare(
        Batch.of_words([each.split() for each in sentences])
    ).steered.graph
    return " ".join(graph.looked_up[form] for form in graph.edge_forms())


def test_accents_elsewhere_make_a_missing_one_less_likely(tagger):
    assert looked_up(tagger, "Le macon dort a Dole") == "Le maçon dort à Dole"
    assert looked_up(tagger, "Le maçon dort a Dole") == "Le maçon dort a Dole"


def test_a_name_is_not_corrected(tagger):
    assert looked_up(tagger, "Il dort à Rêvoit") == "Il dort à Rêvoit"


def test_a_sentence_is_spelt_alike_in_any_batch(tagger):
    sentences = ["Le macon dort a Dole", "Il a fauché le blé", "", "il fauche le pre"]
    apart = [looked_up(tagger, each) for each in sentences if each]
    assert looked_up(tagger, *sentences) == " ".join(apart)


def test_every_way_to_search_weighs_the_same_spellings(tagger):
    batch = Batch.of_words([text.split() for text in ("Il a fauche a Dole", "Le pre a le ble a")])
    assert tagger.pipeline.prepare(batch).steered.others
    runs = [tagger.pipeline.run(batch), tagger.using(confidence=True).pipeline.run(batch)]
    ranks = [ranked for ranked, _ in tagger.pipeline.run_ranked(batch, 2)]
    cells = [
        [(each.columns["upos"], each.columns["lemma"]) for each in run.sentences()]
        for run in runs + ranks
    ]
    assert cells[0] == cells[1] == cells[2]
    assert all(best[0] != second[0] for best, second in zip(cells[2], cells[3], strict=True))


@pytest.mark.parametrize("symbol", ["🧑🏾‍🌾", "🇧🇪", "3️⃣", ":-D", "xD", "✪"])
def test_a_pictograph_is_a_symbol_and_its_own_lemma(tagger, symbol):
    assert analysis(tagger, f"Le {symbol} dort.")[1] == ("SYM", symbol)


def test_a_listed_word_has_its_category_unless_the_user_says_otherwise(tagger):
    assert analysis(tagger, "Le ouf dort.")[1][0] == "PUNCT"
    assert analysis(tagger.using(dictionary={"ouf": "NOUN"}), "Le ouf dort.")[1][0] == "NOUN"


def test_a_model_without_spelling_data_corrects_nothing_of_its_own(tagger):
    bare = Tagger.of(replace(tagger.model, spelling=Spelling()))
    assert looked_up(bare, "le macon dort a dole") == "le macon dort a dole"


def test_a_split_that_a_treebank_shows_once_leaves_the_plural_whole():
    plurals = [Sentence([noun]) for noun in ("oars", "sails", "ropes", "masts", "decks", "keels")]
    slip = Sentence(["pilot", "s"], multiwords=[Multiword(0, 2, "pilots")])
    fused = Sentence(["can", "not"], multiwords=[Multiword(0, 2, "cannot")])
    learned = learn_contractions([[*plurals, slip, fused]])
    assert learned.readings_of("pilots") == []
    assert [words for _, words in learned.readings_of("cannot")] == [("can", "not")]


def test_a_contraction_is_not_taken_for_a_rarer_word_with_an_accent(tagger):
    fused = Sentence(["Il", "rêve", "de", "le", "blé"], multiwords=[Multiword(2, 4, "du")])
    corpus = [fused] * 30 + [Sentence(["Il", "a", "dû", "rêver"])] * 3
    spelt = Tagger.of(with_spelling(tagger.model, [corpus]))
    assert looked_up(spelt, "Il dort du matin") == "Il dort du matin"
