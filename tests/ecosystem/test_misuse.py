"""A wrong argument gets a message, and never an answer to another question."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tagchain import TagchainError


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("complete", [["is", "to"]], "is a pair"),
        ("complete", ["we fish"], "not a string"),
        ("knows", ["boats"], r"knows\(\['boats'\]\)"),
        ("knows", [[None]], "must be a string"),
        ("tag", [None], "not NoneType"),
        ("tag", [b"we"], "not bytes"),
        ("tag_sents", [None], "list of sentences"),
        ("tag_batch", [[["we", "fish"]]], "a Sentence is needed"),
        ("decode", [None], "list of sentences"),
        ("assess", [3], "not int"),
        ("explain", [None], "not NoneType"),
        ("annotate", [b""], "decode it first"),
        ("annotate", [["we", "fish"]], "not list"),
        ("accuracy", [[["we", "to"]]], "is a pair"),
        ("accuracy", [[[("we", "PRP")]]], "none of these tags"),
        ("n_best", [["fish"] * 20_000, 10_000], "ask for at most 100,"),
    ],
    ids=range(16),
)
def test_a_wrong_argument_is_refused(toy_tagger, method, arguments, message):
    with pytest.raises(TagchainError, match=message):
        getattr(toy_tagger, method)(*arguments)


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_run_hands_over_its_text_unexpanded(tmp_path):
    (program := tmp_path / "bin" / "tagchain").parent.mkdir()
    program.write_text("#!/bin/sh\ncat\n")
    program.chmod(0o755)
    text = 'It costs $5, "$(VENV)" or `echo more` # isn\'t it \\n'
    command = ["make", "-s", "-o", tmp_path / ".installed", f"VENV={tmp_path}", f"TEXT={text}"]
    root = Path(__file__).parents[2]
    assert subprocess.check_output([*command, "run"], cwd=root, text=True) == text + "\n"
