"""Files as people save them give the clean file's result, or a message that names the cure."""

import csv
import gzip
import io

import pytest

from tagchain.core.sentence import Sentence
from tagchain.core.tag_columns import tags_of
from tagchain.corpus.tagged import load_corpora
from tagchain.corpus.writing import render
from tagchain.errors import InputError

FORMS = [["L’été", '"', "dure", ",", "1/2", ";"], ["<s>", "<eps>", "#", "_", "[", "[12]"]]
TAGS = ["NOUN", "PUNCT", "VERB", "PUNCT", "NUM", "PUNCT"]
EXPECTED = [(forms, TAGS) for forms in FORMS]
NAMES = {"conllu": "a.conllu", "vertical": "a.tsv", "slash": "a.txt", "jsonl": "a.jsonl"}
SAVINGS = {
    "clean": str,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "more blank lines": lambda text: "\n" + text.replace("\n\n", "\n\n\n"),
    "no last line end": str.rstrip,
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "spaces for tabs": lambda text: text.replace("\t", "   "),
}


def clean(format):
    return "".join(render([Sentence(forms, {"upos": TAGS}) for forms in FORMS], format))


def loaded(path, **how):
    (corpus,), kind = load_corpora([path], **how)
    return [(sentence.forms, tags_of(sentence, kind)) for sentence in corpus.sentences]


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("format", NAMES)
def test_the_same_result(saved, format, saving):
    assert loaded(saved(NAMES[format], SAVINGS[saving](clean(format)))) == EXPECTED


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize("header", [[], [["Word", "POS"]], [["mot", "étiquette"]]])
def test_a_spreadsheet_export(saved, delimiter, quoting, header):
    rows = [row for forms in FORMS for row in (*zip(forms, TAGS, strict=True), ("", ""))]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(header + rows)
    assert loaded(saved("export.csv", text.getvalue())) == EXPECTED


def test_conllu_exported_from_a_spreadsheet(saved):
    rows = [(line.split("\t") + [""] * 9)[:10] for line in clean("conllu").splitlines()]
    text = io.StringIO()
    csv.writer(text, "excel-tab").writerows([["ID", "FORM", *"12345678"], *rows])
    assert loaded(saved("export.conllu", text.getvalue())) == EXPECTED


def test_a_header_names_the_columns(saved):
    assert loaded(saved("a.tsv", "id\ttag\tword\n1\tNOUN\tquai\n")) == [(["quai"], ["NOUN"])]


@pytest.mark.parametrize("name", ["a.conllu", "a.tsv", "a.txt", "a.slash", "a.jsonl", "a"])
@pytest.mark.parametrize("format", NAMES)
def test_a_wrong_name_never_misleads(saved, name, format):
    path = saved(name, clean(format))
    try:
        assert loaded(path) == EXPECTED
    except InputError as error:
        assert "--input-format" in str(error)
        assert loaded(path, format=format) == EXPECTED


@pytest.mark.parametrize("format", ["vertical", "slash"])
def test_a_corpus_is_not_taken_for_raw_text(parsed, format):
    with pytest.raises(InputError, match=f"--input-format {format} or --input-format text"):
        parsed("a.txt", clean(format))


@pytest.mark.parametrize(
    "text",
    [
        "Oui, Marie\nNon, Paul\n",
        "1/2 3/4\n",
        "\tIl dort.\n\tElle lit.\n",
        "1\tIl dort.\n2\tOn lit.\n",
    ],
)
def test_raw_text_is_not_taken_for_a_corpus(parsed, text):
    assert parsed("a.txt", text)[0].starts


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("le\tle\tDET\nquai\tquai\tNOUN\n", "3 columns.*--columns"),
        ("DET\tle\nNOUN\tquai\nVERB\tdort\n", "tags before its words.*--columns"),
        ("1\tle\n2\tquai\n3\tdort\n", "numbers.*--columns"),
        ("Wort\tWortart\n" + "Kai\tNN\n" * 12, "header"),
        ("Mon corpus\nle\tDET\nquai\tNOUN\n", "line 1: has 1 column"),
        ("le\tDET\n<g/>\n\tNOUN\n", "line 3: has no word"),
        ("Il va au port.\n", "--columns"),
        ("le\nquai\n", "no tags"),
        ("", "no sentence"),
    ],
    ids=range(9),
)
def test_a_doubtful_table_is_refused(saved, text, cure):
    with pytest.raises(InputError, match=cure):
        loaded(saved("a.tsv", text))


@pytest.mark.parametrize("format", [*NAMES, "text", "lines", "tokens"])
def test_an_empty_file_has_no_sentence(parsed, format):
    assert parsed("a", "", format) == parsed("a", " \n\n", format) == []


def test_each_corpus_says_what_was_taken(saved, caplog):
    caplog.set_level("INFO", "tagchain")
    _, kind = load_corpora([saved("a.tsv", clean("vertical")), saved("b.conllu", clean("conllu"))])
    assert kind == "upos"
    assert "a.tsv: 2 sentences, 12 words, 4 tags from column 2." in caplog.text
    assert "b.conllu: 2 sentences, 12 words, 4 tags from UPOS." in caplog.text
    with pytest.raises(InputError, match="no tags in XPOS; try --tagset upos"):
        load_corpora([saved("b.conllu", clean("conllu"))], "xpos")


def test_limits(saved):
    with pytest.raises(InputError, match="limit of 10,000"):
        loaded(saved("a.tsv", "".join(f"quai\tT{n}\n\n" for n in range(10_001))))
    with pytest.raises(InputError, match=r"line 1: .*limit of 200,000 words"):
        loaded(saved("a.tsv", "quai\tN\n" * 200_001))


@pytest.mark.parametrize(
    ("name", "columns", "words", "first"),
    [
        ("brown/dev.txt.gz", None, 115_661, ("City", "nn-tl")),
        ("susanne/all.tsv.gz", None, 150_426, ("The", "AT")),
        ("susanne/source.vert.gz", ["word", "lemma", "tag"], 150_426, ("The", "AT")),
        ("conll2000/test.txt.gz", ["word", "tag"], 47_377, ("Rockwell", "NNP")),
    ],
)
def test_real_corpora(corpora, name, columns, words, first):
    if name.startswith("susanne") and columns:
        with pytest.raises(InputError, match="--columns"):
            loaded(corpora / name)
    sentences = loaded(corpora / name, columns=columns)
    assert sum(len(forms) for forms, _ in sentences) == words
    assert max(len(forms) for forms, _ in sentences) < 300
    assert (sentences[0][0][0], sentences[0][1][0]) == first
