import json

import pytest
from click.testing import CliRunner
from comparison.agreement import agreement_corpus
from harbour import HARBOUR

from tagchain import Tagger
from tagchain.cli.main import main
from tagchain.errors import InputError
from tagchain.evaluation.comparison.comparison import compare_lengths
from tagchain.evaluation.comparison.results import Gain
from tagchain.evaluation.comparison.verdict import verdict
from tagchain.evaluation.in_definition.loading import load_documents
from tagchain.evaluation.statistics import Difference

TRAIN, TEST = agreement_corpus(120), agreement_corpus(60, seed=1)


@pytest.fixture(scope="module")
def comparison():
    return compare_lengths([TRAIN], [2, 3, 12], test=[TEST], seeds=2)


def test_a_real_gain_is_found(comparison):
    _, short, long = comparison.results
    assert short.accuracy("sentence") < 0.7 and long.accuracy("sentence") == 1
    contrast = comparison.contrasts[-1]
    assert (contrast.n, contrast.baseline, len(contrast.word.by_seed)) == (12, 3, 2)
    assert contrast.word.bootstrap.difference == pytest.approx(1 - short.accuracy())
    assert verdict(comparison).startswith("n = 12 is better than n = 3, on words and on sentences.")


def test_scores_are_those_of_taggers_trained_apart(comparison):
    taggers = [Tagger.train(TRAIN, 3, seed=seed) for seed in (0, 1)]
    mean = sum(tagger.accuracy(TEST) for tagger in taggers) / 2
    assert comparison.results[1].accuracy() == pytest.approx(mean)
    wrong = [at for at, s in enumerate(TEST, 1) if taggers[0].tag([word for word, _ in s]) != s]
    contrast = comparison.contrasts[-1]
    assert [sentence.number for sentence in contrast.fixed] == wrong and not contrast.broken
    assert {change.word for s in contrast.fixed for change in s.changes} == {"link"}


def test_the_longest_fired_rules_are_named(comparison):
    result = comparison.results[-1]
    assert [row[1:] for row in result.rules[6:8]] == [(2, 2, 2), (0, 0, 0)]
    first, second = result.longest_fired[:2]
    assert first.times + second.times == len(TEST)
    assert first.tags[0] + first.tags[-1] == "(begin)(end)"
    assert list(zip(first.words, first.tags[1:-1], strict=True)) in TEST


def test_repeats_of_training_sentences_are_flagged(comparison):
    assert comparison.repeated.tolist() == [sentence in TRAIN for sentence in TEST]


def test_no_gain_is_called_noise():
    comparison = compare_lengths([TRAIN], [6, 12], weights="counts", folds=2)
    assert "between n = 12 and n = 6 is within noise" in verdict(comparison)
    assert len(comparison.results[0].tags) == len(TRAIN)


def test_a_gain_that_one_seed_reverses_is_noise():
    clear = Difference(0.02, 0.01, 0.03, 0.001, 50)
    assert Gain(clear, [0.01, 0.03]).beyond_noise
    assert not Gain(clear, [-0.01, 0.05]).beyond_noise


def test_strict_chaining_reports_its_fallbacks():
    longer = [("both", "B"), *[("red", "A")] * 4, ("link", "AND")]
    untagged = [("both", "B"), ("red", None), ("red", "A")]
    test = [[TEST[0], longer, longer[1:3], untagged]]
    comparison = compare_lengths([TRAIN], [3, 5], test=test, weights="strict")
    assert [result.chained_lengths for result in comparison.results] == [{3: 4}, {5: 3, 3: 1}]
    assert [comparison.accepted_share(n) for n in (3, 5)] == [1, 0.75]
    assert comparison.accepted_share(5, shortest=5) == 0.5
    assert "25.00% of the sentences had no strict path" in verdict(comparison)


def run(tmp_path, *arguments):
    corpus = tmp_path / "links.slash"
    corpus.write_text("".join(" ".join(map("/".join, s)) + "\n" for s in TRAIN))
    arguments = ["compare", corpus, "--weights", "counts", *arguments]
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_the_models_are_those_that_train_makes(tmp_path):
    def invoke(*arguments):
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False).stdout

    other, model = HARBOUR.with_name("harbour-other.conllu"), tmp_path / "model"
    options = ("-n", 4, "--no-context", "--silver", other)
    invoke("train", HARBOUR, *options, "-o", model)
    summary = json.loads(invoke("compare", HARBOUR, *options, "--test", other, "--json"))
    [result], table = summary["results"], Tagger.load(model).model.rule_table()
    assert [row["weighted"] for row in result["rules"]] == [row.weighted for row in table]
    by_projection = result["rules_by_projection"]
    assert sum(row["weighted"] for row in by_projection) == sum(row.weighted for row in table)
    scores = json.loads(invoke("evaluate", "-m", model, other, "--json"))
    assert result["word_accuracy"] == pytest.approx(scores["word_accuracy"])
    assert summary["silver"] == [other.name]


def test_the_tags_shown_for_a_span_model_are_those_that_are_scored(tmp_path):
    corpus = tmp_path / "chunks.tsv"
    pair = "they\tPRP\tB-NP\nfish\tVBP\tB-VP\n\nthey\tPRP\tB-NP\nfish\tNN\tI-NP\n\n"
    corpus.write_text(pair * 10)
    documents, _ = load_documents([corpus], columns=["form", "xpos", "tag"])
    [result] = compare_lengths(documents, [2], test=documents).results
    assert result.accuracy("span") == 1
    assert result.tags == [["B-NP", "B-VP"], ["B-NP", "I-NP"]] * 10


def test_json_lists_each_length_once(tmp_path):
    results = json.loads(run(tmp_path, "-n", "2-4,12", "-n", 3, "--json").stdout)["results"]
    assert [result["n"] for result in results] == [2, 3, 4, 12]
    assert results[-1]["word_accuracy"] == results[-1]["sentence_accuracy"] == 1


def test_the_command_ends_in_a_verdict_and_writes_its_page(tmp_path):
    result = run(tmp_path, "--report", tmp_path / "page.html", "--tables", tmp_path / "tables")
    assert "longest rules that fired" in " ".join(result.stdout.split("\n\n")[-1].split())
    page = (tmp_path / "page.html").read_text("utf-8")
    assert page.count("<img") == 9 and "Figure 8." in page
    assert (tmp_path / "tables/differences.csv").exists()


@pytest.mark.parametrize("length", ["0", "5-3", "3-999999999", "three", "3,"])
def test_a_bad_length_is_refused(tmp_path, length):
    assert "is not a length from 1 to" in run(tmp_path, "-n", length).stderr


def test_a_test_corpus_with_another_tagset_is_refused():
    with pytest.raises(InputError, match="--test corpus has tags such as JJ"):
        compare_lengths([TRAIN], test=[[[("red", "JJ")]]])
