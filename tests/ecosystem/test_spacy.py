import pickle

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

import tagchain.ecosystem.spacy  # noqa: F401 (the entry point is tested with the wheel)
from tagchain import TagchainError, Tagger

TEXTS = ["The gulls circled. We watched them.", "", " \n", "She doesn't fish  here.\n\nI do."]


def pipeline(language, **config):
    nlp = spacy.blank(language)
    nlp.add_pipe("tagchain", config=config)
    return nlp


def annotations(doc):
    return [(token.text, token.pos_, token.tag_, str(token.morph), token.lemma_) for token in doc]


@pytest.fixture(scope="module")
def english():
    return pipeline("en")


@pytest.fixture(scope="module")
def french():
    return pipeline("fr")


@pytest.fixture
def toy_model(toy_tagger, tmp_path):
    toy_tagger.save(tmp_path / "toy.model")
    return tmp_path / "toy.model"


def test_it_fills_spacys_own_tokens(english):
    doc = english("The gulls don't sleep.")
    assert [token.text for token in doc] == ["The", "gulls", "do", "n't", "sleep", "."]
    assert [token.pos_ for token in doc] == ["DET", "NOUN", "AUX", "PART", "VERB", "PUNCT"]
    assert annotations(doc)[1] == ("gulls", "NOUN", "NNS", "Number=Plur", "gull")
    for attribute in ("POS", "TAG", "MORPH", "LEMMA"):
        assert doc.has_annotation(attribute, require_complete=True)


def test_white_space_is_marked_and_changes_no_tag(english):
    spaced = annotations(english(" The gulls\ncircled  above\tus. "))
    spaces = [row for row in spaced if row[0].isspace()]
    assert spaces == [(space, "SPACE", "_SP", "", space) for space in " \n \t"]
    words = [row for row in spaced if row not in spaces]
    assert words == annotations(english("The gulls circled above us."))


def test_a_contraction_stays_one_token_with_what_both_words_say(french):
    doc = french("Il va au port.")
    assert (doc[2].text, doc[2].pos_, doc[2].tag_) == ("au", "ADP", "ADP_DET")
    assert doc[2].lemma_ == "à le"
    assert doc[2].morph.get("Definite") == ["Def"]
    assert (doc[3].text, doc[3].pos_) == ("port", "NOUN")


def test_the_search_decides_whether_a_token_is_a_contraction(french):
    assert french("Il vend des pommes.")[2].pos_ == "DET"
    assert french("Le prix des pommes monte.")[2].pos_ == "ADP"


def test_sentences_come_from_the_doc_or_else_from_the_model(english):
    words = ["Gulls", "circled", ".", "We", "left", "."]
    marked = Doc(english.vocab, words, sent_starts=[True, False, False, False, True, False])
    docs = list(english.pipe(["Gulls circled. We left.", marked, "Rain fell."], batch_size=2))
    assert [sentence.text for sentence in docs[0].sents] == ["Gulls circled.", "We left."]
    assert [len(sentence) for sentence in docs[1].sents] == [4, 2]


def test_a_given_sentence_is_tagged_as_one(english):
    words = ["They", "saw", "the", "light", "rain"]
    apart = Doc(english.vocab, words, sent_starts=[True, False, False, False, True])
    expected = english.get_pipe("tagchain").tagger.tag_sents([words[:4], words[4:]], column="xpos")
    assert [[(t.text, t.tag_) for t in span] for span in english(apart).sents] == expected


def test_tokens_that_spacy_cuts_otherwise_get_the_tags_of_the_models_words(french):
    rows = [row[:2] + row[4:] for row in annotations(french("A-t-il vu celui-ci ?"))]
    assert rows[:3] == [("A", "AUX", "avoir"), ("-t", "PRON", "-t"), ("-il", "PRON", "lui")]
    pieces = Doc(french.vocab, ["Vois", "celui", "-", "ci"], [True, False, False, False])
    assert [token.pos_ for token in french(pieces)[1:]] == ["PRON", "PUNCT", "PRON"]


def test_marks_of_emphasis_change_no_tag(french):
    marked = annotations(french("Il la _ferme_ vite."))
    assert [row[1] for row in marked if row[0] != "_"] == ["PRON", "PRON", "VERB", "ADV", "PUNCT"]


def test_evaluate_reports_the_components_scores(english):
    gold = {"pos": ["DET", "NOUN", "NOUN"], "lemmas": ["the", "gull", "sleep"]}
    gold |= {"tags": ["DT", "NNS", "VBD"], "morphs": ["", "Number=Plur", ""]}
    scores = english.evaluate([Example.from_dict(english.make_doc("The gulls slept"), gold)])
    assert scores["pos_acc"] == pytest.approx(2 / 3)
    assert scores["tag_acc"] == scores["lemma_acc"] == 1
    assert scores["morph_per_feat"]["Number"]["r"] == 1


@pytest.mark.parametrize("options", [{"batch_size": 1}, {"batch_size": 3}, {"n_process": 2}])
def test_a_stream_gives_the_same_as_one_text_at_a_time(english, options):
    expected = [annotations(english(text)) for text in TEXTS]
    assert list(map(annotations, english.pipe(TEXTS, **options))) == expected


def test_a_saved_pipeline_holds_its_model(toy_model, tmp_path):
    nlp = pipeline("en", model=str(toy_model))
    nlp.to_disk(tmp_path / "pipeline")
    saved = nlp.to_bytes()
    toy_model.unlink()
    for copy in (
        spacy.load(tmp_path / "pipeline"),
        pipeline("en", model=str(toy_model)).from_bytes(saved),
        pickle.loads(pickle.dumps(nlp)),
    ):
        assert [token.pos_ for token in copy("we duck.")] == ["PRON", "VERB", "PUNCT"]


def test_what_the_model_does_not_predict_is_left_alone(tagged_sentences, tmp_path):
    foreign = [[(word, tag.lower()) for word, tag in sentence] for sentence in tagged_sentences]
    Tagger.train(foreign).save(tmp_path / "foreign.model")
    nlp = pipeline("en", model=str(tmp_path / "foreign.model"))
    doc = Doc(nlp.vocab, ["we"], pos=["X"], morphs=["Person=1"], lemmas=["I"])
    assert annotations(nlp(doc)) == [("we", "X", "pron", "Person=1", "I")]


def test_a_language_with_no_bundled_model_needs_one_named():
    with pytest.raises(TagchainError, match="de is neither a model file nor a bundled model"):
        list(pipeline("de").pipe(["Es regnet."]))
