import json

import pytest
from harbour import HARBOUR, run
from sklearn.metrics import precision_recall_fscore_support

from tagchain import Tagger
from tagchain.corpus.reading import read
from tagchain.corpus.writing import write


def report(model, *arguments):
    return json.loads(run("evaluate", "-m", model, *arguments, "--json").stdout)


@pytest.fixture
def altered(tmp_path):
    """Gold that differs from the model in one UPOS, one FEATS and one lemma, and lacks one tag."""
    text = HARBOUR.read_text().replace("marin\tNOUN", "marine\tADJ").replace("il\tPRON", "il\t_")
    path = tmp_path / "gold.conllu"
    path.write_text(text.replace("porte\tNOUN\t_\tNumber=Sing", "porte\tNOUN\t_\t_"))
    return path


def test_each_figure_by_hand(model, altered):
    found = report(model, altered)
    assert found["word_accuracy"] == 13 / 15
    assert found["sentence_accuracy"] == 2 / 3
    assert found["without_punctuation_accuracy"] == 10 / 12
    assert found["upos_accuracy"] == found["feats_accuracy"] == found["lemma_accuracy"] == 14 / 15
    assert found["unknown_accuracy"] is None
    assert found["confusions"][0] == {
        "gold": "ADJ|Number=Sing",
        "system": "NOUN|Number=Sing",
        "count": 1,
        "examples": ["marin"],
    }
    assert "tags:upos+feats" in found["signature"]
    table = run("evaluate", "-m", model, altered).stdout
    assert "86.67" in table and found["signature"] in table


def test_plain_upos_scores_a_richer_model_as_scikit_learn_would(model, tmp_path):
    words = ["Le", "zorglub", "ferme", "la", "porte", "."]
    gold = ["DET", "PROPN", "VERB", "PRON", "NOUN", "PUNCT"]
    (tmp_path / "a.tsv").write_text("".join(map("{}\t{}\n".format, words, gold)))
    found = report(model, tmp_path / "a.tsv")
    assert (found["compared"], found["counts"]["unknown"]["total"]) == ("upos", 1)
    system = [tag.split("|")[0] for _, tag in Tagger.load(model).tag(words)]
    tags = list(found["tags"])
    expected = precision_recall_fscore_support(gold, system, labels=tags, zero_division=0)
    for key, values in zip(("precision", "recall", "f1", "gold"), expected, strict=True):
        assert [found["tags"][tag][key] for tag in tags] == pytest.approx(list(values))


def test_files_are_pooled(model, altered):
    found = report(model, altered, HARBOUR)
    assert found["word_accuracy"] == 29 / 31
    assert [file["word_accuracy"] for file in found["files"]] == [13 / 15, 1]


def test_a_plain_model_is_scored_on_the_column_that_it_resembles(tmp_path):
    sentences = list(read(HARBOUR))
    for sentence in sentences:
        sentence.columns["xpos"] = [tag.lower() for tag in sentence.columns["upos"]]
    write(sentences, tmp_path / "gold.conllu")
    pairs = [list(zip(s.forms, s.columns["xpos"], strict=True)) for s in sentences]
    Tagger.train(pairs * 9, n=2).save(tmp_path / "plain.model")
    found = report(tmp_path / "plain.model", tmp_path / "gold.conllu")
    assert (found["compared"], found["word_accuracy"]) == ("xpos", 1)


def test_another_tagset_is_refused(model, tmp_path):
    (tmp_path / "a.slash").write_text("le/at port/nn\n" * 10)
    result = run("evaluate", "-m", model, tmp_path / "a.slash")
    assert result.exit_code == 1 and "tags such as at, nn" in result.stderr


def test_raw_equals_tagging_the_text_and_scoring_it(model, altered, tmp_path):
    text = " ".join(sentence.text for sentence in read(altered))
    run("tag", "-m", model, "-o", tmp_path / "system.conllu", input=text)
    scored = json.loads(run("score", altered, tmp_path / "system.conllu", "--json").stdout)
    found = report(model, altered, "--raw")
    assert "words:raw" in found.pop("signature")
    assert found == {name: scored[name] for name in found}
    assert "xpos" not in found and found["upos"]["f1"] == 14 / 16


def test_raw_needs_the_text(model, tmp_path):
    (tmp_path / "a.tsv").write_text("le\tDET\n")
    assert "needs CoNLL-U" in run("evaluate", "-m", model, tmp_path / "a.tsv", "--raw").stderr
