"""Whatever `tag` writes, the other commands read back to the same words and tags."""

import csv
import json
import random
from collections import Counter
from html import escape
from pathlib import Path

import openpyxl
import pytest
from harbour import PROSE, harbour_tagger, run

from tagchain.core.tag_columns import tags_of
from tagchain.corpus.registry import OUTPUT_FORMATS
from tagchain.corpus.tagged import load_corpora

NAMES = {
    "conllu": "o.conllu",
    "vertical": "o.vrt",
    "treetagger": "o.tt",
    "slash": "o.slash",
    "jsonl": "o.jsonl",
    "json": "o.json",
    "xml": "o.xml",
    "csv": "o.csv",
    "tsv": "o.tsv",
    "xlsx": "o.xlsx",
    "parquet": "o.parquet",
}
# Each means something to one of the formats.
ODD_WORDS = r"""" "" ' , ; | / 1/2 + # _ < > & <s> \ =A1 '=A1 -2+3 @SUM(A1) 007 1.10 1e5 NaN
null TRUE form word text _x0041_ { [ é 𓀀 """.split()  # noqa: SIM905
ODD_TITLES = ["id", "label", "tag", "pos", "word", "form", "sentence", "lemma", "head", "words"]
ODD_CELLS = ["1", "", "a\nb", 'a,"b', "a\tb", "=1+1", "é"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    harbour_tagger().save(path := tmp_path_factory.mktemp("model") / "harbour.model")
    return path


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def succeeds(*arguments):
    result = run(*arguments)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def write_input(kind, rng):
    """Random texts, in a file of that kind. Those in a table or JSON have other fields too."""
    words = [word for word in PROSE.replace(".", " .").split() if word != "au"] * 2 + ODD_WORDS
    texts = [" ".join(rng.choices(words, k=rng.randint(0, 12))) for _ in range(12)] + ["Il va."]
    titles = rng.sample(ODD_TITLES[:-1], rng.randint(1, 4))
    rows = [{title: rng.choice(ODD_CELLS) for title in titles} | {"text": text} for text in texts]
    with (path := Path(f"in.{kind}")).open("w", encoding="utf-8", newline="") as file:
        if kind == "csv":
            csv.writer(file).writerows([[*titles, "text"], *map(dict.values, rows)])
        elif kind == "jsonl":
            file.writelines(f"{json.dumps(row)}\n" for row in rows)
        elif kind == "xml":
            file.write(f"<TEI>{''.join(f'<p>{escape(text)}</p>' for text in texts)}</TEI>")
        else:
            file.write(("\n" if kind == "tok" else "\n\n").join(texts))
    return [path, *{"csv": ["--text-column", "text"]}.get(kind, [])]


def words_and_tags(path):
    (corpus,), _ = load_corpora([path])
    kind = "upos+feats" if corpus.has("upos") else "plain"
    return [list(zip(s.forms, tags_of(s, kind), strict=True)) for s in corpus.sentences]


def test_no_format_is_forgotten():
    assert set(OUTPUT_FORMATS) - NAMES.keys() == {"tokens", "easy", "inline", "bio"}  # no tags


@pytest.mark.parametrize("kind", ["txt", "tok", "csv", "jsonl", "xml"])
@pytest.mark.parametrize("seed", [0, 3])
def test_the_same_words_and_tags(model, kind, seed):
    given, found = write_input(kind, random.Random(f"{kind}{seed}")), {}
    for format, name in NAMES.items():
        succeeds("tag", "-m", model, *given, "-o", name, "--output-format", format)
        found[format] = words_and_tags(name)
    succeeds("tag", "-m", model, *given, "-o", "o.tsv", "--output-format", "vertical")
    found["vertical, unescaped"] = words_and_tags("o.tsv")
    assert len(found["conllu"]) > 5
    assert [format for format in found if found[format] != found["conllu"]] == []


@pytest.mark.parametrize("format", NAMES)
def test_every_command_reads_it(model, format):
    rows = f"1,{PROSE.replace('au', 'le')}\n2,\n3,Le port.\n"
    Path("in.csv").write_text(f"id,text\n{rows * 3}")
    name = NAMES[format]
    succeeds("tag", "-m", model, "in.csv", "-o", name, "--output-format", format)
    forms = Counter(form for sentence in words_and_tags(name) for form, _ in sentence)
    counts = json.loads(succeeds("find", "[]", name, "--count", "word", "--json"))["counts"]
    assert {each["value"]: each["count"] for each in counts} == forms and forms["port"] == 6
    assert "100.00" in succeeds("evaluate", "-m", model, name)
    if format in ("csv", "xlsx", "parquet", "jsonl", "xml"):  # training takes a while
        succeeds("train", name, "-o", "new.model", "--weights", "counts")
        succeeds("audit", name)


def test_a_formula_comes_back_without_its_guard(model):
    Path("a.tok").write_text("Type =A1 or '=A1 or -2+3 .")
    succeeds("tag", "-m", model, "a.tok", "-o", "o.csv")
    assert [form for form, _ in words_and_tags("o.csv")[0]] == Path("a.tok").read_text().split()


def test_a_workbook_is_read_as_it_was_corrected_and_left_filtered(model):
    Path("a.txt").write_text("Le marin ferme la porte.")
    succeeds("tag", "-m", model, "a.txt", "-o", "o.xlsx")
    book = openpyxl.load_workbook("o.xlsx")
    sheet = book.active
    sheet["G3"], sheet["I3"], sheet.row_dimensions[2].hidden = "PROPN", None, True
    book.create_sheet("Notes", 0).append(["I have checked the nouns."])
    book.save("o.xlsx")
    (words,) = words_and_tags("o.xlsx")
    assert len(words) == 6 and words[1] == ("marin", "PROPN")
    sheet.insert_rows(4)
    book.save("o.xlsx")
    assert words_and_tags("o.xlsx") == [words]
    sheet["G3"] = "det"
    book.save("o.xlsx")
    assert "line 2: this sentence has the tag 'det'; write DET" in run("audit", "o.xlsx").stderr


def test_a_table_that_is_tagged_again_stays_the_same(model):
    Path("a.csv").write_text('id,place,text\n007,"Brest, 29",Le marin ferme la porte. Il va.\n')
    succeeds("tag", "-m", model, "a.csv", "-o", "o.csv")
    assert (
        succeeds("tag", "-m", model, "o.csv", "--output-format", "csv") == Path("o.csv").read_text()
    )


def test_each_of_the_n_best_is_a_sentence(model):
    Path("a.txt").write_text(PROSE)
    for name in ("o.csv", "o.tsv", "o.conllu"):
        succeeds("tag", "-m", model, "a.txt", "-o", name, "--n-best", "2", "--confidence")
    assert words_and_tags("o.csv") == words_and_tags("o.tsv") == words_and_tags("o.conllu")
