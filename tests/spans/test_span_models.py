"""A span model, from training to each kind of output."""

import json
from itertools import product

import pytest
from harbour import run

from tagchain import Tagger
from tagchain.core.spans import relabel

TEXT = "Then Ada  Byron left New York."
PEOPLE, PLACES = ["Ada Byron", "Tom", "Mary Ann Evans"], ["New York", "Leeds"]


def labelled(name, kind):
    return [(word, f"{'I' if at else 'B'}-{kind}") for at, word in enumerate(name.split())]


@pytest.fixture(scope="module", params=["BIO", "IOB1"])
def trained(request, tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("names"), []
    for person, verb, place in product(PEOPLE, ["left", "saw"], PLACES):
        pairs = [("Then", "O"), *labelled(person, "PER"), (verb, "O"), *labelled(place, "LOC")]
        words, labels = zip(*pairs, (".", "O"), strict=True)
        rows += [*map("{}\t{}".format, words, relabel(labels, request.param)), ""]
    (folder / "names.tsv").write_text("\n".join(rows))
    assert run("train", folder / "names.tsv", "-n", 2, "-o", folder / "names.model").exit_code == 0
    return folder / "names.model", request.param


def test_raw_text_gets_spans_in_each_format(trained):
    model, scheme = trained

    def output(format):
        return run("tag", "-m", model, "--output-format", format, input=TEXT).stdout

    assert output("inline") == "Then <PER> Ada Byron </PER> left <LOC> New York </LOC> .\n"
    labels = relabel(["O", "B-PER", "I-PER", "O", "B-LOC", "I-LOC", "O"], scheme)
    assert output("bio").split()[1::2] == labels
    spans = json.loads(output("jsonl"))["spans"]
    assert [TEXT[span["start"] : span["end"]] for span in spans] == ["Ada  Byron", "New York"]
    assert [span._asdict() for span in Tagger.load(model).annotate(TEXT)[0].spans] == spans


def test_spacy_gets_entities(trained):
    nlp = pytest.importorskip("spacy").blank("en")
    pytest.importorskip("tagchain.ecosystem.spacy")
    nlp.add_pipe("tagchain", config={"model": str(trained[0])})
    assert [(e.text, e.label_) for e in nlp(TEXT).ents] == [
        ("Ada  Byron", "PER"),
        ("New York", "LOC"),
    ]


@pytest.mark.parametrize("stray", ["I_PER", "0", "b-PER"])
@pytest.mark.parametrize("middle", ["", "X\t"])
def test_a_mistyped_label_is_named_with_its_line(tmp_path, stray, middle):
    rows = ["Ida B-PER", "Roy I-PER", "rows O", "", "ask O", "Ida B-PER", f"Roy {stray}", "now O"]
    (corpus := tmp_path / "names.tsv").write_text("\n".join(rows).replace(" ", f"\t{middle}"))
    result = run("train", corpus, "-o", tmp_path / "model")
    assert result.exit_code == 1 and f"'{stray}'" in result.stderr and "line 7" in result.stderr
