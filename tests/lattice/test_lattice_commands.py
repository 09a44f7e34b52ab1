import json
import shutil
import subprocess

import pytest
from harbour import HARBOUR, PROSE, harbour_tagger, run
from hypothesis import given, settings
from hypothesis import strategies as st

from tagchain import TagchainError, Tagger

FIRST_IS_A_VERB = "0 1 VERB\n1 1 *\n1\n"


def tag(*options, input=PROSE):
    return run("tag", "-m", "fr", *options, input=input)


def rows(result):
    assert result.exit_code == 0, result.stderr
    return [line.split("\t") for line in result.stdout.splitlines() if line[:1].isdigit()]


def test_confidence_changes_no_tag():
    plain, assessed = rows(tag()), rows(tag("--confidence", "--alternatives", 0.1))
    assert [row[:9] for row in assessed] == [row[:9] for row in plain]
    assert all("Confidence=" in row[9] for row in assessed if row[0].isdigit())


def test_json_has_numbers_and_reads_back():
    written = tag("--confidence", "--n-best", 2, "--output-format", "jsonl", input="Zorglub parle.")
    first, second = map(json.loads, written.stdout.splitlines())
    assert first["values"]["cost"] <= second["values"]["cost"] and second["values"]["rank"] == 2
    assert 0 < first["words"][0]["confidence"] <= 1
    assert [word["guessed"] for word in first["words"]] == [True, False, False]
    assert len(rows(tag("--input-format", "jsonl", input=written.stdout))) == 6


def test_the_first_of_the_n_best_is_the_usual_answer():
    blocks = tag("--n-best", 2, input="Il vend des pommes.").stdout.split("\n\n")
    usual = tag(input="Il vend des pommes.").stdout.strip()
    assert blocks[0].splitlines()[-5:] == usual.splitlines()[-5:]
    assert [b.removeprefix("# newpar\n").splitlines()[0] for b in blocks[:2]] == [
        f"# sent_id = 1{r}" for r in ("", "-2")
    ]


def test_a_format_with_no_room_for_costs_is_refused():
    assert "no room" in tag("--n-best", 2, "--output-format", "slash").stderr


def test_a_tagged_file_is_kept_whole():
    assert tag("--keep-tags", HARBOUR).stdout == HARBOUR.read_text("utf-8")


def test_given_upos_leaves_the_features_open():
    blank = "\t_" * 6
    found = rows(
        tag("--keep-tags", "--input-format", "conllu", input=f"1\tferme\t_\tADJ{blank}\n\n")
    )
    assert found[0][3] == "ADJ" and "Number=Sing" in found[0][5]


@pytest.mark.parametrize(
    "saved",
    [
        b"port\tVERB\nmarin\tADV\n",
        b"port VERB\r\n\r\nmarin  ADV  ",
        "port\tVERB\r\nmarin\tADV\r\n".encode("utf-16"),
        b"\xef\xbb\xbfport\tVERB\nmarin\tADV\n",
        b'"port","VERB"\r\n"marin","ADV"\r\n',
    ],
)
def test_a_dictionary_as_people_save_it(tmp_path, saved):
    (tmp_path / "words.tsv").write_bytes(saved)
    found = {row[1]: row[3] for row in rows(tag("--dictionary", tmp_path / "words.tsv"))}
    assert (found["port"], found["marin"]) == ("VERB", "ADV")


@pytest.mark.parametrize(
    ("option", "text", "problem"),
    [
        ("--dictionary", "port\tNOUN\nmarin\tNOM\n", "line 2: the model has no tag 'NOM'"),
        ("--dictionary", "port\tNOUN\nmarin\n", "line 2: an entry is a word and its tags"),
        ("--constraint", "0 1 VERBE\n1\n", "line 1: the model has no tag 'VERBE'"),
        ("--constraint", "0 1 VERB\nend\n", "line 2: is neither an arc"),
        ("--constraint", "0 1 VERB\n", "accepts nothing"),
        ("--constraint", "0 0 <eps> -1\n0\n", "negative cost"),
    ],
)
def test_a_bad_file_gets_one_message(tmp_path, option, text, problem):
    if option == "--constraint":
        pytest.importorskip("pynini")
    (tmp_path / "bad.txt").write_text(text)
    result = tag(option, tmp_path / "bad.txt")
    assert result.exit_code == 1 and "bad.txt" in result.stderr and problem in result.stderr


def test_a_constraint_in_text_and_compiled_by_openfst(tmp_path, monkeypatch):
    pytest.importorskip("pynini")
    if not shutil.which("fstcompile"):
        pytest.skip("OpenFst's programs are not installed")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "verb.txt").write_text(FIRST_IS_A_VERB)
    (tmp_path / "tags.syms").write_text("<eps> 0\nVERB 1\n* 2\n")
    command = "fstcompile --acceptor --isymbols=tags.syms --keep_isymbols verb.txt verb.fst"
    subprocess.run(command.split(), check=True)
    text, binary = (rows(tag("--constraint", name)) for name in ("verb.txt", "verb.fst"))
    assert text == binary and [row[3] for row in text if row[0] == "1"] == ["VERB"] * 3


def test_an_unmet_constraint_is_marked_and_the_run_goes_on(tmp_path):
    pytest.importorskip("pynini")
    (tmp_path / "two.txt").write_text("0 1 *\n1 2 *\n2\n")
    result = tag("--constraint", tmp_path / "two.txt", input="Il dort bien.\n\nOui.")
    assert result.exit_code == 0 and result.stdout.count("# constraint = unmet") == 1
    assert "line 1: no tags of 'Il dort bien .'" in result.stderr


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from([*'012*\t \n\n",-.', "NOUN", "VERB|*", "<eps>", "port", "1e9"])))
def test_any_dictionary_or_constraint_is_obeyed_or_refused(tmp_path_factory, pieces):
    pytest.importorskip("pynini")
    path = tmp_path_factory.getbasetemp() / "fuzzed.txt"
    path.write_text("".join(pieces))
    for option in ("dictionary", "constraint"):
        try:
            steered = harbour_tagger().using(**{option: path})
        except TagchainError as error:
            assert "fuzzed.txt" in str(error)
        else:
            assert len(steered.tag(["Le", "port"])) == 2


def test_explain_shows_the_same_as_a_table_as_json_and_as_a_drawing():
    def explained(*options):
        return run("explain", "-m", "fr", *options, "Il vend des pommes.").stdout

    [sentence] = json.loads(explained("--json"))
    chosen = [(word["form"], word["tag"]) for word in sentence["words"] if word["tag"]]
    assert chosen == Tagger.load("fr").tag(["Il", "vend", "des", "pommes", "."])
    assert "(de)" in explained() and "<s> PRON… VERB…" in explained()
    assert explained("--dot").count("penwidth") == len(chosen)
