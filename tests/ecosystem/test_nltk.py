import nltk
import pytest
from nltk.corpus.reader import TaggedCorpusReader
from nltk.tag import BrillTaggerTrainer, TaggerI, UnigramTagger, brill, untag

from tagchain import Tagger
from tagchain.ecosystem.nltk import NltkTagger

WORDS = ["the", "duck", "can", "fish", "."]
TAGGED = list(zip(WORDS, ["DET", "NOUN", "AUX", "VERB", "PUNCT"], strict=True))
# The tagger is to get one of these five wrong.
GOLD = [[*TAGGED[:2], ("can", "VERB"), *TAGGED[3:]]]


def test_it_trains_straight_from_a_corpus_reader(tagged_sentences, tmp_path, monkeypatch):
    lines = (" ".join(map(nltk.tuple2str, sentence)) for sentence in tagged_sentences)
    (tmp_path / "toy.pos").write_text("\n".join(lines))
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    corpus = TaggedCorpusReader(str(tmp_path), ["toy.pos"])
    tagger = Tagger.train(corpus.tagged_sents()[10:])
    assert tagger.tag_sents(corpus.sents()[:10]) == tagged_sentences[:10]
    assert tagger.accuracy(corpus.tagged_sents()[:10]) == 1


def test_accuracy_is_what_nltk_measures(toy_tagger):
    assert toy_tagger.accuracy(GOLD) == TaggerI.accuracy(toy_tagger, GOLD) == pytest.approx(0.8)


def test_its_output_feeds_a_chunker(toy_tagger):
    tree = nltk.RegexpParser("NP: {<DET><NOUN>}").parse(toy_tagger.tag(WORDS))
    assert tree[0] == nltk.Tree("NP", TAGGED[:2])


def test_a_brill_tagger_learns_to_correct_it(toy_tagger):
    trainer = BrillTaggerTrainer(toy_tagger, [brill.Template(brill.Word([0]))])
    assert trainer.train(GOLD * 3).tag(WORDS) == GOLD[0]


def test_the_adapter_has_nltks_reports(toy_tagger):
    tagger = NltkTagger(toy_tagger)
    assert isinstance(tagger, TaggerI)
    assert tagger.confusion(GOLD)["VERB", "AUX"] == 1
    assert tagger.recall(GOLD)["VERB"] == 0.5


def test_the_adapter_is_a_backoff(toy_tagger, tagged_sentences):
    tagger = UnigramTagger(model={"can": "MODAL"}, backoff=NltkTagger(toy_tagger))
    assert tagger.tag_sents(map(untag, tagged_sentences)) == [
        [(word, "MODAL" if word == "can" else tag) for word, tag in sentence]
        for sentence in tagged_sentences
    ]


def test_a_tagger_trained_over_it_keeps_only_the_corrections(toy_tagger):
    tagger = UnigramTagger(GOLD, backoff=NltkTagger(toy_tagger))
    assert (tagger.size(), tagger.tag(WORDS)) == (1, GOLD[0])


def test_a_backoff_sees_that_a_list_has_changed(toy_tagger):
    tagger, words = UnigramTagger(model={"a": "DET"}, backoff=NltkTagger(toy_tagger)), list(WORDS)
    assert tagger.tag(words)[1] == ("duck", "NOUN")
    words[:] = ["we", "duck", "."]
    assert tagger.tag(words)[1] == ("duck", "VERB")


@pytest.mark.parametrize(
    ("column", "tags"), [("upos", ["DET", "NOUN", "VERB"]), ("xpos", ["DT", "NNS", "VBD"])]
)
def test_a_bundled_model_gives_and_scores_plain_tags(column, tags):
    english, words = Tagger.load("en"), ["The", "boats", "arrived"]
    gold = [list(zip(words, tags, strict=True))]
    assert NltkTagger(english, column).tag_sents([words]) == gold
    assert english.accuracy(gold) == NltkTagger(english).accuracy(gold) == 1
