import json
import re

import pytest
from harbour import HARBOUR, run

from tagchain import Tagger


def test_dev_keeps_the_best_pass(tmp_path):
    model, dev = tmp_path / "model", HARBOUR.parent / "harbour-other.conllu"
    log = run("train", HARBOUR, "--dev", dev, "-o", model).stderr
    passes = [float(share) for share in re.findall(r"Pass \d+: ([\d.]+)%", log)]
    scored = json.loads(run("evaluate", "-m", model, dev, "--json").stdout)
    assert len(passes) > 1
    assert 100 * scored["word_accuracy"] == pytest.approx(max(passes), abs=0.01)


def test_info_counts_rules_by_length_and_names_no_folder(tmp_path):
    (tmp_path / "a.txt").write_text("a/A b/B\n" * 3 + "b/B a/A\n")
    run("train", tmp_path / "a.txt", "-n", 3, "-o", tmp_path / "model")
    described = json.loads(run("info", "-m", tmp_path / "model", "--json").stdout)
    assert [tuple(row.values()) for row in described["rules"]] == [(1, 4, 4), (2, 6, 6), (3, 4, 2)]
    assert [source["name"] for source in described["sources"]] == ["a.txt"]


def test_a_corpus_of_upos_alone_joins_one_with_features(tmp_path):
    (tmp_path / "more.tsv").write_text("glorp\tNOUN\n\n" * 20)
    for name, more in (("alone", []), ("joined", [tmp_path / "more.tsv"])):
        run("train", HARBOUR, *more, "--tagset", "upos+feats", "-o", tmp_path / name)
    alone, joined = (Tagger.load(tmp_path / name) for name in ("alone", "joined"))
    assert joined.model.tagset == alone.model.tagset
    assert joined.tag(["glorp"])[0][1].startswith("NOUN|")


def test_a_failed_run_leaves_the_earlier_model(tmp_path):
    run("train", HARBOUR, "--weights", "counts", "-o", tmp_path / "model")
    earlier = (tmp_path / "model").read_bytes()
    (tmp_path / "lexicon.tsv").write_text("chat\tnc\nchien\n")
    result = run("train", HARBOUR, "--lexicon", tmp_path / "lexicon.tsv", "-o", tmp_path / "model")
    assert result.exit_code == 1
    assert "lexicon.tsv, line 2" in result.stderr
    assert (tmp_path / "model").read_bytes() == earlier
    assert sorted(path.name for path in tmp_path.iterdir()) == ["lexicon.tsv", "model"]


def test_the_corpus_is_never_overwritten(tmp_path):
    corpus = tmp_path / "a.conllu"
    corpus.write_bytes(HARBOUR.read_bytes())
    assert "also an input" in run("train", corpus, "-o", corpus).stderr
    assert corpus.read_bytes() == HARBOUR.read_bytes()


def test_a_model_replaces_a_model_and_no_other_file(tmp_path):
    (corpus := tmp_path / "gold.conllu").write_bytes(HARBOUR.read_bytes())
    result = run("train", HARBOUR, "-o", corpus)
    assert result.exit_code == 1 and "is not a model" in result.stderr
    assert corpus.read_bytes() == HARBOUR.read_bytes()
    for _ in range(2):
        assert run("train", HARBOUR, "-o", tmp_path / "model").exit_code == 0
