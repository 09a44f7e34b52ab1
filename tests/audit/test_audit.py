"""`tagchain audit` on a small corpus with one wrong label."""

import json
from itertools import product

import pytest
from harbour import run

from tagchain.evaluation.audit.evidence import lone_successions, same_words
from tagchain.evaluation.audit.marginals import Disagreement

NOUNS = ["gull", "crab", "seal", "<i>eel</i>", "tern"]
WRONG = ("crab", "sees", "<i>eel</i>")


def write_corpus(path, tags, row):
    """Returns the line of the wrong label."""
    article, noun, verb = tags
    lines = []
    for clause in product(NOUNS, ["sees", "eats"], NOUNS):
        words = ["the", *clause[:2], "the", clause[2]]
        labels = [article, noun, verb, article, verb if clause == WRONG else noun]
        lines += [row.format(*cells) for cells in zip(words, labels, range(1, 6), strict=True)]
        if clause == WRONG:
            wrong = len(lines)
        lines.append("")
    path.write_text("\n".join(lines))
    return wrong


@pytest.mark.parametrize(
    ("name", "tags", "row"),
    [
        ("shore.conllu", ("DET", "NOUN", "VERB"), "{2}\t{0}\t_\t{1}" + "\t_" * 6),
        ("shore.bio", ("B-NP", "I-NP", "O"), "{0}\t{1}"),
    ],
)
def test_the_wrong_label_comes_first_with_its_line(tmp_path, name, tags, row):
    corpus, page = tmp_path / name, tmp_path / "doubts.html"
    line = write_corpus(corpus, tags, row)
    before = corpus.read_bytes()
    first, *_ = json.loads(run("audit", corpus, "--json", "--report", page).stdout)["doubts"]
    keys = ("file", "line", "form", "tag", "suggestion")
    assert [first[key] for key in keys] == [str(corpus), line, WRONG[-1], tags[2], tags[1]]
    assert set(first["elsewhere"]["tags"]) == {tags[1]} and first["lone_succession"]
    assert "<mark>&lt;i&gt;eel" in page.read_text() and "<i>" not in page.read_text()
    assert corpus.read_bytes() == before


def test_the_page_never_replaces_the_corpus_and_one_sentence_is_too_few(tmp_path):
    corpus = tmp_path / "one.tsv"
    corpus.write_text("the\tDET\ngull\tNOUN\n")
    assert "also an input" in run("audit", corpus, "--report", corpus).stderr
    result = run("audit", corpus, "--report", tmp_path / "page.html")
    assert result.exit_code == 1 and "at least two" in result.stderr
    assert list(tmp_path.iterdir()) == [corpus]


def test_the_evidence_is_the_longest_context_and_the_shortest_succession():
    forms = [list(letters) for letters in ("abc", "abc", "xbc", "b")]
    tags = [list(letters) for letters in ("ZXZ", "ZYZ", "ZYZ", "W")]
    doubts = [Disagreement(1, 0, 1, "Y", 0, 1), Disagreement(1, 3, 0, "Z", 0, 1)]
    assert same_words(forms, tags, doubts) == [(list("abc"), {"Y": 1}, (1, 1)), None]
    assert lone_successions(tags, doubts) == [["Z", "X"], ["<s>", "W"]]
