import pickle
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagchain.corpus.reading import read
from tagchain.errors import ModelError
from tagchain.lemmas.lemmatiser import Lemmatiser
from tagchain.lemmas.training import train_lemmatiser
from tagchain.storage.section import Section

ROWS = """
    suis VERB|Person=1 suivre; suis AUX être; l' DET le; Le DET le; avions NOUN|Plur avion
    fils NOUN|Sing fils; fils NOUN|Sing fils; fils NOUN|Plur fil; chats NOUN|Plur chat
    ponts NOUN|Plur pont; murs NOUN|Plur mur; rues NOUN|Plur rue; Rue NOUN|Sing rue
    Paris PROPN Paris; Nantes PROPN Nantes; sur ADJ|Typo=Yes sûr; mis VERB _
    parlait VERB parler; jouait VERB jouer; aimait VERB aimer; dansait VERB danser
    dormait VERB dormir; partait VERB partir; sentir VERB sentir
"""
EXAMPLES = [tuple(row.split()) for row in ROWS.replace("\n", ";").split(";") if row.strip()]
CASES = [
    ("suis", "VERB|Person=1", "suivre"),
    ("suis", "AUX", "être"),
    ("suis", "VERB", "suivre"),
    ("suis", "VERB|Person=2", "suivre"),
    ("fils", "NOUN|Plur", "fil"),
    ("fils", "NOUN", "fils"),
    ("L’", "DET", "le"),
    ("CHATS", "NOUN|Plur", "chat"),
    ("PARIS", "PROPN", "Paris"),
    ("sur", "ADJ|Typo=Yes", "sûr"),
    ("sur", "ADJ", "sur"),
    ("mis", "VERB", "mis"),
    ("chantait", "VERB", "chanter"),
    ("sentait", "VERB", "sentir"),
    ("Cœurs", "NOUN|Plur", "cœur"),
    (unicodedata.normalize("NFD", "fées"), "NOUN", "fée"),
    ("Zorglubs", "PROPN", "Zorglubs"),
    ("s", "NOUN", "s"),
    ("#Chats", "NOUN|Plur", "#Chats"),
    ("@parlait", "VERB", "@parlait"),
    ("Mots", "unheard of", "Mots"),
]


@pytest.fixture(scope="module")
def lemmatiser():
    return train_lemmatiser([[word] for word in EXAMPLES])


@pytest.mark.parametrize(("form", "tag", "lemma"), CASES)
def test_lemma(lemmatiser, form, tag, lemma):
    assert lemmatiser.lemmatise([form], [tag]) == [lemma]


@pytest.mark.parametrize("examples", [[], [("mot", "NOUN", "_"), ("_", "SYM", "_")]])
def test_no_lemmas_give_no_lemmatiser(examples):
    assert train_lemmatiser([examples]) is None


@settings(derandomize=True, deadline=None, database=None)
@given(form=st.text("sSaitİßœﬁ…\u00ad\u0301_1", min_size=1), case=st.sampled_from(CASES))
def test_a_lemma_is_never_empty(lemmatiser, form, case):
    assert lemmatiser.lemmatise([form], [case[1]])[0]


def test_saving_and_pickling_keep_the_lemmas(lemmatiser):
    forms, tags, lemmas = map(list, zip(*CASES, strict=True))
    loaded = Lemmatiser.from_section(Section(lemmatiser.to_fields()))
    assert loaded.lemmatise(forms, tags) == lemmas
    assert pickle.loads(pickle.dumps(lemmatiser)).lemmatise(forms, tags) == lemmas


def test_the_order_of_examples_does_not_matter(lemmatiser):
    assert (
        train_lemmatiser([[word] for word in EXAMPLES[::-1]]).to_fields() == lemmatiser.to_fields()
    )


def test_a_format_1_lemmatiser_keeps_a_hashtag_as_any_other_does(lemmatiser):
    old = Lemmatiser.from_section(Section(lemmatiser.to_fields() | {"version": 1}))
    assert old.lemmatise(["#chats"], ["NOUN|Plur"]) == ["#chats"]


@pytest.mark.parametrize("values", [[], ["a\tb\t"], ["a\nb\t"], [1]])
def test_a_damaged_table_is_refused(lemmatiser, values):
    words = {"tags": ["X"], "keys": ["a\t"], "values": values}
    with pytest.raises(ModelError, match="words"):
        Lemmatiser.from_section(Section(lemmatiser.to_fields() | {"words": words}))


@pytest.mark.parametrize(("name", "least"), [("fr_sequoia", 98.6), ("en_ewt", 98)])
def test_accuracy_with_gold_categories(corpora, name, least):
    train, test = (
        [
            (word.form, word.upos, word.lemma or "_")
            for sentence in read(corpora / name / f"{part}.conllu.gz")
            for word in sentence.words
        ]
        for part in ("train", "test")
    )
    forms, tags, gold = map(list, zip(*test, strict=True))
    found = train_lemmatiser([train]).lemmatise(forms, tags)
    assert 100 * sum(map(str.__eq__, found, gold)) / len(gold) >= least
