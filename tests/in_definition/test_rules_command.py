import json

import pytest
from click.testing import CliRunner

from tagchain.cli.main import main

TEXT = "the/D kite/N rose/V ./.\nshe/P cut/V the/D string/N ./.\n=1/<b> <i>/$x$ ./.\n"


def run(*arguments):
    return CliRunner().invoke(main, ["rules", *map(str, arguments)], catch_exceptions=False)


def measures(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "kites.slash"
    path.write_text(TEXT)
    return path


def test_json_has_its_documented_shape(corpus):
    found = measures(corpus)
    assert found["attested"] == {"1": 7, "2": 8, "3": 6, "4": 3, "5": 1}
    assert {"p": 1, "q": 30, "count": 7**30, "attested": 0} in found["simulated"]
    assert found["optimal_length"] == 4  # V D N and D N V simulate V D N V
    assert found["curve"]["20"] is None
    assert measures(corpus, "--max-p", 2)["optimal_length"] is None


def test_another_corpus_can_be_ta(corpus):
    assert measures(corpus, "--rules-from", corpus)["pooled"][1]["coverage"] == 1


def test_a_corpus_without_marks_is_cut_at_the_given_tags(corpus, tmp_path):
    unmarked = tmp_path / "unmarked.tsv"
    unmarked.write_text("\n".join(TEXT.replace("/", "\t").split(" ")))
    assert measures(unmarked, "--cut-at", ".") == measures(corpus)
    assert "'STOP'" in run(unmarked, "--cut-at", "STOP").stderr


def test_the_page_figures_and_tables_are_written(corpus, tmp_path):
    page, folder = tmp_path / "page.html", tmp_path / "out"
    options = "--sample-at", "1,2", "--samples", 50
    result = run(corpus, *options, "--report", page, "--figures", folder, "--tables", folder)
    assert "The optimal length is 4" in result.stdout
    html = page.read_text("utf-8")
    assert all(f"Figure {number}." in html for number in "3678")
    assert "&lt;i&gt;" in html and "<i>" not in html
    assert len(list(folder.glob("*.svg"))) == 5
    assert '"=1' not in (folder / "samples.csv").read_text("utf-8")


def test_a_corpus_of_one_word_has_a_report(tmp_path):
    (tmp_path / "one.slash").write_text("Hush/I\n")
    result = run(tmp_path / "one.slash", "--max-q", 2, "--report", tmp_path / "page.html")
    assert "no optimal length" in result.stdout


def test_an_input_is_never_overwritten(corpus, tmp_path):
    assert "also an input" in run(corpus, "--report", corpus).stderr
    table = corpus.rename(tmp_path / "curve.csv")
    assert "also an input" in run(table, "--input-format", "slash", "--tables", tmp_path).stderr
    assert table.read_text() == TEXT


def test_susanne_gives_the_values_of_a_set_based_script(corpora):
    found = measures(corpora / "susanne/all.tsv.gz", "--part", 101, "--halvings", 0)
    attested = [found["attested"][str(length)] for length in (1, 2, 3, 4, 5, 6, 12, 13)]
    assert attested == [313, 11_022, 48_847, 89_658, 109_239, 111_788, 78_166, 72_845]
    by_q = {cell["q"]: cell for cell in found["measures"] if cell["p"] == 3}
    simulated = [by_q[q]["simulated"] for q in (4, 5, 8, 20)]
    assert simulated == [838_193, 13_708_653, 47_381_373_578, 7_887_231_798_427_764_425_011_944]
    from_part = [(by_q[q]["attested_from_part"], by_q[q]["simulated_from_part"]) for q in (4, 5)]
    assert from_part == [(3_128, 5_579), (3_604, 19_067)]
    shares = [by_q[q][name] for name in ("intrinsic", "coverage") for q in (4, 5)]
    shares += [*(found["curve"][str(p)] for p in (7, 8, 9, 10)), found["short_rule_share"]]
    expected = [10.70, 0.80, 3.49, 3.30, 95.72, 99.15, 99.80, 99.96, 3.30]
    assert [round(100 * share, 2) for share in shares] == expected
    assert (found["longest_repeated"], found["optimal_length"]) == (32, 8)
    assert found["shuffled"]["optimal_length"] == 6


@pytest.mark.parametrize(
    "pattern, tagset, expected",
    [
        ("ar_padt/r1.2-*", "xpos", 9),
        ("fr_sequoia/*", "upos+feats", 10),
        ("fr_sequoia/*", "upos", 14),
    ],
)
def test_optimal_lengths_of_the_treebanks(corpora, pattern, tagset, expected):
    found = measures(*corpora.glob(pattern), "--tagset", tagset, "--halvings", 0)
    assert found["optimal_length"] == expected
