import gzip
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harbour import HARBOUR, PROSE, run

TAGCHAIN = Path(sys.executable).with_name("tagchain")


def test_raw_text_from_standard_input_gives_conllu(model):
    output = run("tag", "-m", model, input=PROSE).stdout.removeprefix("# newpar\n")
    assert re.sub(r"\t[^\t]*$", "", output, flags=re.M) == re.sub(
        r"\t[^\t]*$", "", HARBOUR.read_text(), flags=re.M
    )
    assert "3-4\tau\t_\t_\t_\t_\t_\t_\t_\tTokenRange=6:8\n" in output


@pytest.mark.parametrize("search", [[], ["--exact"], ["--engine", "openfst"]])
def test_given_tags_do_not_leak_and_the_rest_comes_back(model, search):
    right = HARBOUR.read_text().replace("\t_\tNumber", "\tkept\tNumber")
    wrong = right.replace("NOUN", "VERB").replace("Plur", "Dual")
    assert run("tag", "-m", model, *search, input=wrong).stdout == right


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--input-format", "tokens"], "Il va au port ."),
        (["--input-format", "tokens", "--expand"], "Il va à le port ."),
        ([], "Il va à le port ."),
        (["--no-expand"], "Il va au port ."),
    ],
)
def test_contractions_are_the_users_choice(model, options, words):
    result = run("tag", "-m", model, "--output-format", "tokens", *options, input="Il va au port .")
    assert result.stdout == words + "\n"


def test_a_vertical_file_keeps_its_structure_and_columns(model, tmp_path):
    path = tmp_path / "in.vert"
    path.write_text("<doc>\n<s>\nLes\ta\t&amp;\nbateaux\tb\t<\n</s>\n</doc>\n")
    run("tag", "-m", model, path, "-o", tmp_path / "out.vert")
    expected = "<doc>\n<s>\nLes\ta\t&amp;\tDET|Number=Plur\nbateaux\tb\t<\tNOUN|Number=Plur\n</s>\n"
    assert (tmp_path / "out.vert").read_text() == expected + "</doc>\n"


def test_treetagger_output_is_well_formed_xml(model):
    text = '<text id="a"><p>Il va <hi>au port</hi>. Les bateaux dorment.</p></text>'
    options = ("--output-format", "treetagger", "--output-columns", "form,upos,lemma")
    root = ElementTree.fromstring(run("tag", "-m", model, *options, input=text).stdout)
    assert len(root.findall("p/s")) == 2
    assert root.find("p/s/hi").text == "\nau\tADP+DET\tà+le\nport\tNOUN\tport\n"


def test_several_inputs_are_numbered_on_and_named(model, tmp_path):
    for name in "ab":
        (tmp_path / name).write_text("Il va au port.")
    run("tag", "-m", model, tmp_path / "a", tmp_path / "b", "-o", tmp_path / "out.gz")
    output = gzip.decompress((tmp_path / "out.gz").read_bytes()).decode()
    assert f"# newdoc id = {tmp_path / 'b'}\n# newpar\n# sent_id = 2\n" in output


def test_empty_input_gives_empty_output(model):
    result = run("tag", "-m", model, input="")
    assert (result.exit_code, result.stdout) == (0, "")


def test_an_input_or_the_model_is_never_overwritten(model, tmp_path):
    path = tmp_path / "in.txt"
    path.write_text(PROSE)
    for output in (path, model):
        result = run("tag", "-m", model, path, "-o", output)
        assert result.exit_code == 1 and "also an input" in result.stderr
    assert path.read_text() == PROSE


def test_a_fault_late_in_the_input_leaves_the_earlier_output(model, tmp_path):
    (tmp_path / "in.conllu").write_text(HARBOUR.read_text() + "1\tcut")
    (tmp_path / "out").write_text("earlier")
    result = run("tag", "-m", model, tmp_path / "in.conllu", "-o", tmp_path / "out")
    assert result.exit_code == 1 and "in.conllu, line 27" in result.stderr
    assert (tmp_path / "out").read_text() == "earlier"


def test_a_sentence_of_50_000_words(model):
    result = run("tag", "-m", model, "--input-format", "tokens", input="le port " * 25_000)
    assert result.stdout.count("sent_id") == 1 and "\n50000\tport\t" in result.stdout


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_pipe_is_answered_while_open_and_left_in_silence(model, jobs):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        ["timeout", "300", TAGCHAIN, "tag", "-m", model, "-j", jobs], **pipes
    ) as tag:
        tag.stdin.write(b"Il va au port.\n\n")
        tag.stdin.flush()
        assert tag.stdout.readline() == b"# newpar\n"
        tag.stdout.close()
        tag.stdin.write(b"Les bateaux dorment.\n\n")
        tag.stdin.close()
        assert [line for line in tag.stderr if not line.startswith(b"Compiling")] == []


@pytest.mark.parametrize(
    ("name", "text", "format"),
    [("a.tsv", "R&D\tX\n", "treetagger"), ("a.xml", "<p>Il va. R&amp;D. Il va.</p>", "vertical")],
)
def test_words_among_markup_are_escaped(model, tmp_path, name, text, format):
    (tmp_path / name).write_text(text)
    output = run("tag", "-m", model, tmp_path / name, "--output-format", format).stdout
    assert "&" in "".join(ElementTree.fromstring(output).itertext())


@pytest.mark.parametrize("name", ["a.html", "a.xls", "a.xlsx.gz"])
def test_conllu_is_not_written_under_another_format_s_name(model, tmp_path, name):
    result = run("tag", "-m", model, "-o", tmp_path / name, input=PROSE)
    assert result.exit_code == 1 and "does not write" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_blank_line_starts_a_paragraph(model):
    output = run("tag", "-m", model, input=f"{PROSE}\r\n \r\n{PROSE}\n{PROSE}").stdout
    assert re.findall(r"# newpar\n# sent_id = (\d+)", output) == ["1", "4"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_endless_white_space_is_refused(model, jobs):
    result = run("tag", "-m", model, "-j", jobs, input="Il va" + " " * 20_000_000)
    assert result.exit_code == 1 and "standard input, line 1" in result.stderr


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_document_never_ends_in_space_after_no(model, tmp_path, jobs):
    (path := tmp_path / "a.txt").write_text("Il va au port.\n\nIl va.")
    output = run("tag", "-m", model, path, path, "-j", jobs).stdout
    assert re.findall(r"\.\t.*\t(.*)TokenRange", output) == ["SpacesAfter=\\n\\n|", ""] * 2
    assert output.count("SpaceAfter=No") == 4


def test_an_input_with_no_text_is_named(model, tmp_path):
    (tmp_path / "blank.vert").write_text("<doc>\n</doc>\n")
    (tmp_path / "full.txt").write_text(PROSE)
    result = run("tag", "-m", model, tmp_path / "blank.vert", tmp_path / "full.txt")
    assert re.findall(r"(\w+\.\w+) holds no text", result.stderr) == ["blank.vert"]
