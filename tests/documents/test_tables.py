"""Tables and JSON records, in and out. pandas reads what is written."""

import json
import re
import sys
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pandas as pd
import pytest
from harbour import HARBOUR, harbour_tagger

from tagchain import TagchainError
from tagchain.batch.reading import read_excerpts
from tagchain.corpus.reading import read
from tagchain.corpus.tables import workbook
from tagchain.corpus.tables.table_writing import write_table
from tagchain.corpus.writing import write

OWN = ["sentence", "word", "start", "end", "form", "lemma", "upos", "xpos", "feats"]
TEXTS = ['Il va, dit-il, "au port".\r\nLes bateaux dorment.', "", " Le marin ferme la porte."]
FRAME = pd.DataFrame({"id": ["007", "008", "009"], "avis": TEXTS, "start": ["=1+1", "b", "c"]})
AS_TEXT = {"dtype": str, "keep_default_na": False}
READERS = {
    "csv": lambda name: pd.read_csv(name, **AS_TEXT),
    "tsv": lambda name: pd.read_csv(name, sep="\t", **AS_TEXT),
    "xlsx": lambda name: pd.read_excel(name, engine="openpyxl", **AS_TEXT),
    "parquet": lambda name: pd.read_parquet(name, dtype_backend="pyarrow").astype(str).fillna(""),
}
WRITERS = {
    "a.csv": lambda name: FRAME.to_csv(name, index=False),
    "semicolons.csv": lambda name: FRAME.to_csv(name, index=False, sep=";", encoding="utf-8-sig"),
    "a.tsv": lambda name: FRAME.to_csv(name, index=False, sep="\t"),
    "title.csv": lambda name: Path(name).write_bytes(
        f"Enquête,,\n\n{FRAME.to_csv(index=False)},,\n".encode()
    ),
    "a.xlsx": lambda name: FRAME.assign(start="a").to_excel(name, index=False, startrow=2),
    "a.parquet": FRAME.to_parquet,
    "a.jsonl": lambda name: FRAME.to_json(name, orient="records", lines=True),
    "a.json": lambda name: FRAME.to_json(name, orient="records", indent=2),
}


@pytest.mark.parametrize(
    ("name", "kind"),
    [*((name, "csv") for name in WRITERS), *(("a.csv", k) for k in [*READERS][1:])],
)
def test_every_row_comes_back_with_its_words(tag, name, kind):
    WRITERS[name](name)
    tag(name, "-o", f"out.{kind}")
    table = READERS[kind](f"out.{kind}")
    assert list(table.columns) == ["id", "input_start", *OWN]
    assert table.id.unique().tolist() == ["007", "008", "009"]
    assert table[table.id == "008"].form.tolist() == [""]
    assert table.sentence.unique().tolist() == ["1", "2", "", "3"]
    last = table[table.id == "009"]
    assert last.lemma.tolist() == ["le", "marin", "fermer", "le", "porte", "."]
    assert [TEXTS[2][int(row.start) : int(row.end)] for row in last.itertuples()] == list(last.form)
    assert {",", '"'} < set(table.form)


def test_conllu_has_the_ids_paragraphs_and_other_columns(tag):
    assert "# newdoc id = 2\n# newpar\n# sent_id = 2\n# text = Elle dort bien.\n" in tag(
        "id-text.csv"
    )
    Path("a.csv").write_text('lieu,text\nBrest,"Il va.\n\nIl va."\n')
    output = tag("a.csv", "id-text.csv")
    assert output.startswith("# newdoc id = a.csv:1\n# meta::lieu = Brest\n# newpar\n")
    assert re.findall(r"# newpar\n# sent_id = (\d)", output) == list("1234")
    slow = tag("a.csv", "id-text.csv", "--keep-tags", "--input-format", "table")
    assert slow == output


def test_vertical_output_has_a_doc_for_each_row(tag):
    assert '</doc>\n\n<doc id="2">\nElle\t' in tag("id-text.csv", "--output-format", "vertical")


@pytest.mark.parametrize(
    ("name", "text", "sentences"),
    [
        ("a.csv", "text\nOui, il dort.\nNon\n", ["Oui, il dort.", "Non"]),
        ("a.csv", "id,text\n1,Oui\n2,Non\n", ["Oui", "Non"]),
        ("a.csv", "text,label\nIl dort bien,POS\nOn rit,NEG\n", ["Il dort bien", "On rit"]),
        ("a.tsv", "1\tIl dort bien.\n2\tOn rit.\n", ["Il dort bien.", "On rit."]),
        ("a.tsv", 'id\ttext\n1\t"Oui, dit-il\n2\t"Non" à tout\n', ['"Oui, dit-il', '"Non" à tout']),
        ("a.csv", "n,Que pensez-vous du port ?\n1,Il est grand.\n", ["Il est grand."]),
        ("a.csv", "id,text\n1,Il dort.\nid,text\n2,On rit.", ["Il dort.", "On rit."]),
        ("a", "id|Texte\n1|Il dort.\n", ["Il dort."]),
        ("a.csv", "n,kind,body\n1,text,Il dort.\n2,text,On rit.\n", ["Il dort.", "On rit."]),
        ("a.csv", "id,Que pensez-vous du port ?\nA,Il est grand.\n", ["Il est grand."]),
        ("a.jsonl", '{"text": NaN}\n{"text": "On rit."}\n', ["On rit."]),
        ("a.csv", "id_1,Il dort.\nid_2,On rit.\n", ["Il dort.", "On rit."]),
        ("a.csv", "qui,type,mot\nA,text,Oui\nB,text,Il dort.\n", ["Oui", "Il dort."]),
    ],
    ids=range(13),
)
def test_the_text_is_found(prose, name, text, sentences):
    assert prose(name, text) == sentences


def test_a_doubt_names_the_option(tag, refusal):
    Path("a.csv").write_text("id,fr,en\n1,Il va au port.,He goes to sea.\n")
    Path("a.jsonl").write_text('{"fr": "Il va au port.", "en": "He goes to sea."}\n')
    for name, option in ("a.csv", "--text-column"), ("a.jsonl", "--text-key"):
        assert f"choose among 'fr', 'en' with {option}" in refusal(name)
        assert "has no 'de'" in refusal(name, option, "de")
        assert "# text = He goes to sea." in tag(name, option, "en")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "id,text\n1,Il dort.\n2,Oui, il dort.\n", "line 3: has 3 cells where 2"),
        ("a.csv", 'id,text\n1,Il dort.\n2,"Oui\n3,Non\n', "line 3: is not valid CSV"),
        ("a.csv", "nom,lieu\nLéa,Brest\n", "with --text-column"),
        ("a.tsv", "n\tavis\tlieu\n1\toui\tIl dort ici.\n", "with --text-column"),
        ("a.rtf", "{\\rtf1}", "does not read .rtf files"),
        ("a.xlsx", "id,text\n", "is not an Excel workbook"),
        ("a.parquet", "id,text\n", "is not a Parquet file"),
        ("a.jsonl", '{"text": "Oui"}\n{"text": "Non"\n', "line 2: is not JSON"),
        ("a.jsonl", '{"text": "Oui"}\n{"text": ["Non"]}\n', "line 2: 'text' holds a list"),
        ("a.jsonl", '{"text": "\\ud800"}\n', "line 1: the text holds U+D800"),
    ],
    ids=range(10),
)
def test_a_fault_is_named_and_nothing_is_written(refusal, name, text, message):
    Path(name).write_text(text)
    assert message in refusal(name, "-o", "out.csv")
    assert not Path("out.csv").exists()


def test_a_workbook_keeps_its_sheets_and_its_types(tag):
    book = openpyxl.Workbook()
    for sheet in book.active, book.create_sheet("Mai"):
        sheet.append(["id", "date", "note", "text"])
        sheet.append([7, datetime(2020, 5, 1), 1.5, "Il va"])
        sheet["A2"].number_format = "000"
    book.create_sheet("Notes", 0).append(["Exported on a fine day."])
    book.save("a.xlsx")
    tag("a.xlsx", "-o", "out.xlsx")
    rows = list(openpyxl.load_workbook("out.xlsx").active.values)
    assert rows[3][:9] == ("Mai", "007", datetime(2020, 5, 1), 1.5, 2, 1, 0, 2, "Il")


def test_a_formula_stays_text(tag):
    Path("a.tok").write_text("=1+1 -il #N/A @SUM(A1) =")
    tag("a.tok", "-o", "out.xlsx")
    cells = openpyxl.load_workbook("out.xlsx").active["E"][1:]
    assert [(c.value, c.data_type) for c in cells] == [
        (w, "s") for w in Path("a.tok").read_text().split()
    ]
    tag("a.tok", "-o", "out.csv")
    assert READERS["csv"]("out.csv").form.tolist() == ["'=1+1", "-il", "#N/A", "'@SUM(A1)", "="]


def test_words_that_compute_nothing_come_back_exactly():
    words = ["-", "+", "=", "-il", "-t-il", "@lea", "-5", "+33", "-0.5", "=)", "==", "- Oui !"]
    formulas = ["-2+3", "+A!B1", '=""']
    write_table(["form", "n"], [(word, 1) for word in words + formulas], "a.csv")
    assert READERS["csv"]("a.csv").form.tolist() == words + [f"'{each}" for each in formulas]


def test_a_cell_of_a_workbook_gives_the_text_that_a_spreadsheet_shows():
    pd.DataFrame({"text": ["Il_x000D_\nva", "=> port", "=B9"]}).to_excel(
        "raw.xlsx", index=False, engine="openpyxl"
    )
    with ZipFile("raw.xlsx") as raw, ZipFile("a.xlsx", "w") as computed:
        for name in raw.namelist():
            content = re.sub(rb"(<f>B9</f>)(<v ?/>|<v></v>)", rb"\1<v>12</v>", raw.read(name))
            computed.writestr(name, content)
    assert ["".join(sentence.forms) for sentence in read("a.xlsx")] == ["Ilva", "=>port", "12"]


@pytest.mark.parametrize(
    "arguments", [["id-text.csv"], ["amp.txt", "tei.xml", "--confidence"], ["id.jsonl"], []]
)
def test_json_is_an_array_of_what_json_lines_hold(tag, arguments):
    tag(*arguments, "-o", "out.json")
    tag(*arguments, "-o", "out.jsonl")
    lines = Path("out.jsonl").read_text().splitlines()
    assert json.loads(Path("out.json").read_text()) == list(map(json.loads, lines))
    assert [s.words for s in read("out.json")] == [s.words for s in read("out.jsonl")]


def test_a_table_too_long_for_a_sheet_is_refused(refusal, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 5)
    assert "write .csv or .parquet" in refusal("id-text.csv", "-o", "out.xlsx")


def test_inputs_with_different_columns_share_a_table(tag):
    Path("a.jsonl").write_text('{"id": 1, "text": "Il"}\n{"id": "b", "n": 2, "text": "va"}\n')
    tag("amp.txt", "a.jsonl", "id.jsonl", "-o", "out.parquet", "--n-best", "1", "--confidence")
    table = pd.read_parquet("out.parquet").drop_duplicates("sentence")
    assert list(table.columns[:4]) == ["file", "id", "n", "meta"]
    assert table.id.tolist()[1:] == ["1", "b", "a1"] and table.sentence.tolist() == [1, 2, 3, 4]
    assert table.confidence.between(0, 1).all()


def test_a_record_comes_back_as_it_was_written_with_its_sentences(tag):
    lines = ['{"n": 1.10, "sentences": 2, "text": "Il va. Il va.", "m": {"a": [null]}}', '{"n": 2}']
    Path("a.jsonl").write_text("\n".join(lines))
    tag("a.jsonl", "-o", "out.jsonl")
    first, second = Path("out.jsonl").read_text().splitlines()
    assert first.startswith(lines[0][:-1]) and json.loads(second) == {"n": 2, "sentences": []}
    word = json.loads(first)["tagged_sentences"][1]["words"][1]
    assert (word["lemma"], word["start"], word["end"]) == ("aller", 10, 12)
    again = tag("out.jsonl", "--output-format", "jsonl").splitlines()
    assert list(map(json.loads, again)) == list(map(json.loads, (first, second)))


def test_split_sentences_keep_every_key_and_type(tag):
    output = json.loads(tag("id.jsonl", "--output-format", "jsonl", "--expand"))
    assert (output["id"], output["meta"], len(output["words"])) == ("a1", {"src": "x"}, 5)
    word = {"form": "Il", "n": 3, "ok": False, "box": [1.5], "start": 0.25, "note": "a\nb"}
    records = [{"document": 7, "values": {"k": 1}, "words": [word, "va"]}, {"id": 2, "words": []}]
    lines = tag("--output-format", "jsonl", input="\n".join(map(json.dumps, records))).splitlines()
    first, second = map(json.loads, lines)
    assert second == records[1] and (first["document"], first["values"]) == (7, {"k": 1})
    assert json.dumps([first["words"][0][key] for key in word]) == json.dumps([*word.values()])
    assert "n" not in first["words"][1]


def test_python_gives_the_table_that_the_command_writes(tag):
    FRAME.to_parquet("a.parquet")
    tag("a.parquet", "-o", "out.parquet")
    table = harbour_tagger().table(FRAME.set_axis(list("xyz")))
    assert table.index.unique().tolist() == list("xyz")
    written = pd.read_parquet("out.parquet", dtype_backend="numpy_nullable")
    assert table.to_csv(index=False) == written.to_csv(index=False)


def test_python_takes_texts():
    tagger = harbour_tagger()
    table = tagger.table(iter(["Il va", float("nan"), "Le port"]))
    assert list(table.columns) == ["document", *OWN] and table.document.tolist() == [0, 0, 1, 2, 2]
    assert tagger.table("Il va").lemma.tolist() == table.lemma.tolist()[:2]
    assert list(tagger.table([]).columns) == list(table.columns)
    assert tagger.table(pd.Series([float("nan"), "Il"], [4, 9])).form.dropna().to_dict() == {
        9: "Il"
    }
    with pytest.raises(TagchainError, match="text_column="):
        tagger.table(pd.DataFrame({"a": [1], "b": [2]}))


def test_a_missing_library_gets_a_message(refusal, tag, monkeypatch):
    for module in ("pandas", "pyarrow.parquet"):
        monkeypatch.setitem(sys.modules, module, None)
    assert "pip install pyarrow" in refusal("amp.txt", "-o", "out.parquet")
    tag("id-text.csv", "-o", "out.csv")
    with pytest.raises(TagchainError, match="pip install pandas"):
        harbour_tagger().table(["Il va"])


@pytest.mark.parametrize("kind", READERS)
def test_any_rows_can_be_written(kind):
    write_table(["value", "count"], iter([('a,\n"b', 3), (None, 1)]), f"a.{kind}")
    assert READERS[kind](f"a.{kind}").to_numpy().tolist() == [['a,\n"b', "3"], ["", "1"]]
    write_table(["value", "count"], [], f"a.{kind}")
    assert list(READERS[kind](f"a.{kind}").columns) == ["value", "count"]


def test_a_worksheet_holds_each_kind_of_value():
    same = [True, -2, 0.1, datetime(2020, 2, 29, 23, 59, 58), " <a>&\r\n", "_x0041_", None]
    as_text = {10**16 + 1: "10000000000000001", datetime(1789, 7, 14): "1789-07-14 00:00:00"}
    write_table(["value", "n"], [(value, 1) for value in (*same, *as_text)], "a.xlsx")
    values = [row[0] for row in openpyxl.load_workbook("a.xlsx").active.values]
    assert values == ["value", *same, *as_text.values()]


def test_a_corpus_can_be_written_as_a_table():
    write(read(HARBOUR), "a.csv")
    assert pd.read_csv("a.csv").upos.tolist() == [w.upos for s in read(HARBOUR) for w in s.words]


@pytest.mark.parametrize("name", ["out.csv", "out.tsv"])
def test_the_table_of_words_can_be_corrected_and_read_as_a_corpus(tag, name):
    FRAME.to_csv("a.csv", index=False)
    tag("a.csv", "-o", name)
    tag("a.csv", "-o", "out.conllu")
    table, corpus = (list(read(each, needs_tags=True)) for each in (name, "out.conllu"))
    assert [(s.forms, s.columns["upos"], s.columns["feats"]) for s in table] == [
        (s.forms, s.columns["upos"], s.columns["feats"]) for s in corpus
    ]


def test_excerpts_tell_where_each_sentence_is():
    (excerpt,) = read_excerpts("id-text.csv", tagger=harbour_tagger())
    assert excerpt.lines() == [2, 3]
    assert excerpt.offsets()[0].tolist() == [0, 3, 6, 9, 13, 0, 5, 10, 14]
    assert excerpt.sentences()[0].columns["lemma"][1] == "aller"
