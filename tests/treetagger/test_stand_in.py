"""The folder of `tagchain treetagger`, used as TreeTagger's clients use it."""

import os
import subprocess
import warnings

import pytest
from harbour import run

from tagchain.treetagger.installation import open_parameters
from tagchain.treetagger.stand_in import Options

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the programs are shell scripts")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("a b") / "it's here"
    assert run("treetagger", path).exit_code == 0
    return path


@pytest.fixture(scope="module")
def french(folder):
    return open_parameters(folder / "lib/french.par")


def answers(stand_in, pieces, **options):
    return [part.decode() for part in stand_in.tag_tokens(pieces, "input", Options(**options))]


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        (
            "fr",
            {
                "Elle vient du port.": "Elle/PRO:PER/elle vient/VER:pres/venir du/PRP:det/du "
                "port/NOM/port ./SENT/.",
                "Je l'ai vu": "Je/PRO:PER/je l'/PRO:PER/le ai/VER:pres/avoir vu/VER:pper/voir",
            },
        ),
        ("en", {"Mr. Ash doesn't run": "Mr./NP/Mr. Ash/NP/Ash does/VVZ/do n't/RB/n't run/VV/run"}),
    ],
)
def test_treetaggerwrapper_takes_it_for_treetagger(folder, language, texts):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            import treetaggerwrapper
        except (ImportError, AttributeError) as error:  # it does not import from Python 3.12 on
            pytest.skip(str(error))
    client = treetaggerwrapper.TreeTagger(TAGLANG=language, TAGDIR=str(folder))
    for text, expected in [*texts.items()] * 2:
        found = treetaggerwrapper.make_tags(client.tag_text(text))
        assert " ".join(map("/".join, found)) == expected
    process = client.tagpopen
    process.stdin.close()
    assert process.wait() == 0


def test_tokens_come_back_one_for_one_between_their_sgml_lines(french):
    lines = ["<doc>", "Il", "<i>", "va", "</i>", "aux", "12 500", "&amp;", "<", "a+b", "</doc>"]
    text = "\r\n".join([*lines[:4], "", *lines[4:]])
    found = "".join(answers(french, [text], token=True, lemma=True, sgml=True)).splitlines()
    assert [line.split("\t")[0] for line in found] == lines
    assert [line.count("\t") for line in found] == [0, 2, 0, 2, 0, 2, 2, 2, 2, 2, 0]
    assert len("".join(answers(french, [text])).split()) == len(lines)


def test_a_pause_is_answered_only_where_a_sentence_may_end(french):
    pieces = ["Il\nla\n", "", "ferme\n.\n", "", "Oui\n"]
    first, second = (answers(french, [text]) for text in ("Il\nla\nferme\n.\n", "Oui\n"))
    assert answers(french, pieces) == first + second


def test_tags_that_the_input_gives_restrict_a_token(french):
    text = "Il\tNOM x\tPRO:PER y\ndort\tNOM sommeil\n"
    assert answers(french, [text], lemma=True, pt_with_lemma=True) == ["PRO:PER\ty\nNOM\tsommeil\n"]


def test_the_scripts_split_raw_text_and_keep_its_tags(folder):
    text = '<p n="1">She <hi>has\nleft</hi></p> We ran. <end/>'
    output = subprocess.check_output([folder / "cmd/tree-tagger-english"], input=text, text=True)
    assert output.replace("\t", "/").split("\n") == [
        *('<p n="1">', "She/PP/she", "<hi>", "has/VBZ/have", "left/VBN/leave", "</hi>", "</p>"),
        *("We/PP/we", "ran/VBD/run", "./SENT/.", "<end/>", ""),
    ]


def test_an_option_that_cannot_be_honoured_is_refused_by_name(folder):
    command = [folder / "bin/tree-tagger", folder / "lib/french.par", "-threshold", "0.1"]
    done = subprocess.run(command, input="Il\n", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "") and "-threshold is not" in done.stderr


def test_only_a_folder_of_our_own_is_written_again(folder, tmp_path):
    assert run("treetagger", folder, "-m", "fr").exit_code == 0
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/tree-tagger").write_text("the real one")
    assert "holds other files" in run("treetagger", tmp_path).stderr
    assert [path.name for path in tmp_path.rglob("*")] == ["bin", "tree-tagger"]
    assert (tmp_path / "bin/tree-tagger").read_text() == "the real one"
