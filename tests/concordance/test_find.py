"""`tagchain find`, on corpora and on text that is tagged on the way."""

import csv
import json
import unicodedata
from pathlib import Path

import pytest
from harbour import HARBOUR, PROSE, harbour_tagger, run

from tagchain.concordance.search import Search
from tagchain.corpus.source import Source

PLAY = Path(__file__).parents[1] / "documents" / "cases" / "tei-play.xml"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("find") / "harbour.model"
    harbour_tagger().save(path)
    return path


def matches(*arguments, input=None):
    return json.loads(run("find", *arguments, "--json", input=input).stdout)["matches"]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ('[upos="DET"] [pos="NOUN"]', ["au port", "Les bateaux", "Le marin", "la porte"]),
        ('[Number="Plur"]+', ["Les bateaux dorment"]),
        ('[feats.Number!="Sing" & lemma="le"]', ["Les"]),
        ('[token="au"]+ []', ["au port"]),
        ('"A"%cd', ["au"]),
        ('"port" []{2}', []),
        ('"porte?" "\\." within s;', ["port.", "porte."]),
    ],
)
def test_a_corpus_and_its_text_give_the_same_matches(model, pattern, expected):
    assert [hit["match"] for hit in matches(pattern, HARBOUR)] == expected
    assert [hit["match"] for hit in matches(pattern, HARBOUR, "-m", model)] == expected
    in_text = matches(pattern, "-m", model, input=PROSE)
    assert [hit["match"] for hit in in_text] == expected
    assert [PROSE[hit["start"] : hit["end"]] for hit in in_text] == expected


def test_each_match_has_its_own_line_and_its_context(tmp_path):
    vertical = tmp_path / "harbour.vert"
    vertical.write_text("<s>\nLe\tDET\n<hi>\nport\tNOUN\n</hi>\n</s>\n<s>\nMarins\tNOUN\n</s>\n")
    for path in HARBOUR, vertical:
        lines, hits = path.read_text().splitlines(), matches('[upos="NOUN"]', path)
        assert hits and all(hit["match"] in lines[hit["line"] - 1].split("\t") for hit in hits)
    hit = matches('"ferme"', HARBOUR, "--width", 1)[0]
    assert [hit[key] for key in ("sentence", "word", "left", "right")] == [3, 3, "marin", "la"]
    assert run("find", '"port"', HARBOUR).stdout.endswith(" Il va au [port] .\n")


def test_counts_go_to_json_and_to_a_table(tmp_path):
    found = json.loads(run("find", "[]", HARBOUR, "--count", "lemma", "--json").stdout)["counts"]
    assert found[:2] == [{"value": "le", "count": 4}, {"value": ".", "count": 3}]
    run(
        "find",
        '[upos="DET"] []',
        HARBOUR,
        HARBOUR,
        "--count",
        "lemma,upos",
        "-o",
        tmp_path / "a.csv",
    )
    rows = list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert rows[:2] == [["value", "count"], ["le/DET bateau/NOUN", "2"]]


def test_typography_does_not_hide_a_word():
    text = unicodedata.normalize("NFD", "l’ été cœur\n") + "l' été coeur\n"
    result = run("find", '"l\'" "été" "coeur"', "--input-format", "tokens", input=text)
    assert len(result.stdout.splitlines()) == 2
    assert run("find", '"été"', "--count", "word", input=text).stdout == "2  été\n"


def test_a_row_of_a_table_is_named(tmp_path, model):
    table = tmp_path / "answers.csv"
    table.write_text("id,text\nfirst,Il va au port.\nsecond,Les bateaux dorment.\n")
    for options in [], ["-m", model]:
        (hit,) = matches('"bateaux"', table, "--text-column", "text", *options)
        assert (hit["document"], hit["line"], hit["start"]) == ("second", 3, 4)


def test_a_missing_attribute_is_named():
    result = run("find", '[] [lemma="port"]', "--json", input=PROSE)
    assert result.exit_code == 1 and not result.stdout
    assert "character 5" in result.stderr and "add -m MODEL" in result.stderr
    assert "has a value for Numbr" in run("find", '[Numbr="Plur"]', HARBOUR).stderr


def rates(*arguments):
    result = run("find", *arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return [tuple(row.values()) for row in json.loads(result.stdout)["counts"]]


def test_a_folder_is_counted_file_by_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("texts/old").mkdir(parents=True)
    Path("texts/a.txt").write_text("Two gulls saw Élise.")
    Path("texts/old/b.txt").write_text("none here")
    Path("texts/.hidden").write_text("Not Read")
    expected = [(str(Path("texts/a.txt")), 2, 5, 4000), (str(Path("texts/old/b.txt")), 0, 2, 0)]
    for pattern in r'"\p{Lu}.*"', '"[[:upper:]].*"':
        assert rates(pattern, "texts", "--by", "file") == expected
    run("find", '"Two"', "texts", "--by", "file", "--count", "word", "-o", "rates.csv")
    rows = list(csv.reader(Path("rates.csv").read_text("utf-8-sig").splitlines()))
    assert rows[0] == ["file", "value", "count", "words", "per_10000"]
    assert rows[1][1:4] == ["Two", "1", "5"] and float(rows[1][4]) == 2000
    assert "also an input" in run("find", "[]", "texts", "-o", "texts/a.txt").stderr


@pytest.mark.parametrize("suffix", ["", ".conllu", ".csv", ".jsonl"])
def test_a_count_is_split_by_a_table_s_column(tmp_path, model, suffix):
    table = tmp_path / "answers.csv"
    table.write_text("id,town,text\n1,Brest,Il va. Il ferme.\n2,Caen,Le port.\n3,Brest,Il va.\n")
    if suffix:
        run("tag", "-m", model, table, "-o", table := tmp_path / f"tagged{suffix}")
    assert rates('"Il"', table, "--by", "town") == [("Brest", 3, 9, 3333.33), ("Caen", 0, 3, 0)]
    assert "no word has a value for city" in run("find", "[]", table, "--by", "city").stderr


@pytest.mark.parametrize("portion", [40, 300, Source.portion])
def test_a_play_is_split_by_speaker_and_by_division(portion):
    def counts(*by):
        found = Search('"port"', source=Source(portion=portion)).rates([PLAY], by)
        return {each.group: each.count for each in found}

    assert counts("speaker") == {("_",): 2, ("marin",): 2, ("lea",): 0, ("Anne",): 1}
    assert counts("act") == {("_",): 1, ("act 1",): 2, ("act 2",): 2}
    assert counts("division", "speaker")["act 2 / Scène I", "marin"] == 1


def test_treetagger_s_tags_can_be_searched():
    pattern, options = '[pos="PRP:det"] [tag="NOM"]', ("-m", "fr", "--tags", "treetagger")
    (hit,) = matches(pattern, *options, input="Il revient du port.")
    assert (hit["match"], hit["word"], hit["start"], hit["end"]) == ("du port", 3, 11, 18)
    result = run("find", '[pos="PRP:det"]', HARBOUR, *options, "--count", "lemma")
    assert result.stdout == "1  au\n"
