"""Raw text through the models that come with tagchain."""

import unicodedata

import pytest

from tagchain import Tagger
from tagchain.model.store import BUNDLED, locate_model


@pytest.fixture(scope="module")
def french():
    return Tagger.load("fr")


def words_of(tagger, text):
    return [word for sentence in tagger.annotate(text) for word in sentence.words]


def shown(tagger, text):
    return " ".join(f"{word.form}/{word.upos}" for word in words_of(tagger, text))


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_model_is_small_and_saw_no_test_split(name):
    assert locate_model(name).stat().st_size < 20_000_000
    assert not [origin for origin in Tagger.load(name).model.origins if "test" in origin.name]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Peut-être dort-il là-bas.", "Peut-être/ADV dort/VERB -il/PRON là-bas/ADV ./PUNCT"),
        ("Où a-t-on dormi ?", "a/AUX -t-on/PRON dormi/VERB"),
        ("Il vend des pommes.", "vend/VERB des/DET pommes/NOUN"),
        ("Le prix des pommes monte.", "prix/NOUN de/ADP les/DET pommes/NOUN"),
        ("Ferme la porte.", "Ferme/VERB la/DET porte/NOUN"),
        ("Lave tes mains !", "Lave/VERB tes/DET"),
        ("Tu chantes faux.", "Tu/PRON chantes/VERB"),
        ("Au revoir, dit-elle AUX ENFANTS.", "À/ADP le/DET revoir/"),
    ],
)
def test_french(french, text, expected):
    assert expected in shown(french, text)


def test_english_contractions_come_off_unknown_words_in_their_own_characters():
    found = shown(Tagger.load("en"), "Quillfeather’s dog can’t swim.")
    assert found == "Quillfeather/PROPN ’s/PART dog/NOUN ca/AUX n’t/PART swim/VERB ./PUNCT"


PLAIN = "L'eau qu'il boit [sic] est froide ! Il a dit : \"un coeur gelé\"."


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("'", "’"),
        unicodedata.normalize("NFD", PLAIN),
        PLAIN.replace(" !", "\u00a0!").replace(" :", "\u202f:"),
        PLAIN.replace("oe", "œ").replace('"un', "«un").replace('"', "»"),
        PLAIN.replace(" est", "\u2028est"),
    ],
)
def test_typography_changes_no_tag_and_is_kept(french, text):
    words = words_of(french, text)
    assert [word.tag for word in words] == [word.tag for word in words_of(french, PLAIN)]
    assert [text[word.start : word.end] for word in words] == [word.form for word in words]
    assert "".join(word.form for word in words) == "".join(text.split())


def test_the_words_of_a_contraction_share_its_span(french):
    text = "Il va au port."
    (sentence,) = french.annotate(text)
    assert [text[token.start : token.end] for token in sentence.tokens] == [
        "Il",
        "va",
        "au",
        "port",
        ".",
    ]
    assert [(w.form, w.start, w.end) for w in sentence.tokens[2].words] == [
        ("à", 6, 8),
        ("le", 6, 8),
    ]


def test_features_that_sequoia_lacks_follow_its_conventions(french):
    subject, verb, *_ = words_of(french, "Tu chantes faux.")
    assert subject.feats == "Emph=No|Number=Sing|Person=2|PronType=Prs"
    assert verb.feats == "Mood=Ind|Number=Sing|Person=2|Tense=Pres|VerbForm=Fin"


MARKED_VERSE = (
    "_Avril_\n\nLes roses du jardin, sous la pluie du matin,\nParfument le sentier\nA midi."
)


def test_a_line_of_verse_may_open_with_a_capital_that_lacks_its_accent():
    assert "A/ADP" in shown(Tagger.load("fr"), MARKED_VERSE).split()


def test_an_adverb_that_can_be_compared_has_a_degree():
    assert Tagger.load("en").tag(["Time", "flies", "fast"])[2][1] == "ADV|RB|Degree=Pos"


def test_a_capital_that_opens_a_line_of_verse_makes_no_name():
    tagger = Tagger.load("fr")
    verse = (
        "Les roses du jardin, sous la pluie du matin,\nParfument le sentier où se promène,\nPierre."
    )
    assert {"Parfument/VERB", "Pierre/PROPN"} <= set(shown(tagger, verse).split())
    assert [w.lemma for w in words_of(tagger, verse) if w.form == "Parfument"] == ["parfumer"]
    assert "Parfument/VERB" in shown(tagger, MARKED_VERSE).split()
    prose = "Il a longtemps attendu, devant la porte du moulin, son vieil ami le docteur\nPeuplier."
    assert "Peuplier/PROPN" in shown(tagger, prose).split()
