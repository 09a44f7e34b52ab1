"""`evaluate` and `score` give seqeval's span F1."""

import json
import random

import pytest
from harbour import HARBOUR, run
from seqeval.metrics import f1_score, precision_score

from tagchain import Tagger
from tagchain.core.spans import relabel

WORDS = ["Ada", "Byron", "left", "York", "_", "for", "New", ".", "#"]
LABELS = ["O", "O", "B-PER", "I-PER", "B-place/city", "I-place/city"]


def random_labels(seed, sentences):
    chance = random.Random(seed)
    return [relabel(chance.choices(LABELS, k=len(words)), "BIO") for words in sentences]


def write(path, sentences, labels):
    rows = ("".join(map("{}\t{}\n".format, *pair)) for pair in zip(sentences, labels, strict=True))
    path.write_text("\n".join(rows))
    return path


@pytest.fixture(scope="module")
def sentences():
    chance = random.Random(0)
    return [chance.choices(WORDS, k=chance.randint(1, 8)) for _ in range(60)]


@pytest.fixture(scope="module")
def model(sentences, tmp_path_factory):
    path = tmp_path_factory.mktemp("spans") / "names.model"
    labels = random_labels(1, sentences)
    Tagger.train(map(list, map(zip, sentences, labels)), n=2).save(path)
    return path


@pytest.mark.parametrize("name", ["gold.tsv", "gold.bio"])
def test_evaluate_leads_with_span_f1(tmp_path, sentences, model, name):
    labels = random_labels(1, sentences)
    gold = write(tmp_path / name, sentences, labels)
    found = [[tag for _, tag in pairs] for pairs in Tagger.load(model).tag_sents(sentences)]
    report = json.loads(run("evaluate", "-m", model, gold, "--json").stdout)
    assert 0 < report["span_f1"] == pytest.approx(f1_score(labels, found))
    assert report["spans"]["precision"] == pytest.approx(precision_score(labels, found))
    assert (
        sum(row["correct"] for row in report["span_names"].values()) == report["spans"]["correct"]
    )
    assert run("evaluate", "-m", model, gold).stdout.startswith("Span F1: ")


def test_a_span_model_needs_span_labels(model):
    result = run("evaluate", "-m", model, HARBOUR)
    assert result.exit_code == 1 and "marks spans" in result.stderr


@pytest.mark.parametrize("options", [[], ["--tags"]])
@pytest.mark.parametrize("scheme", ["BIO", "IOB1", "BIOES"])
def test_score_leads_with_span_f1(tmp_path, sentences, scheme, options):
    sides = [[relabel(each, scheme) for each in random_labels(n, sentences)] for n in (1, 2)]
    files = [write(tmp_path / f"{n}.tsv", sentences, side) for n, side in enumerate(sides)]
    report = json.loads(run("score", *files, *options, "--json").stdout)
    assert 0 < report["span_f1"] == pytest.approx(f1_score(*sides))
    assert "Span" in "".join(run("score", *files, *options).stdout.splitlines()[:2])
