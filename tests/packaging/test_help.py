import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tagchain.cli.main import COMMANDS

HEAVY = {"numba", "pynini", "pywrapfst", "sklearn", "matplotlib"}

LIST_MODULES = """
import sys
from tagchain.cli.main import main
main(sys.argv[1:], "tagchain", standalone_mode=False)
print(*sys.modules, file=sys.stderr)
"""

PRESS_TAB = """
eval "$(_TAGCHAIN_COMPLETE=bash_source tagchain)"
COMP_WORDS=(tagchain "$@") COMP_CWORD=$#
_tagchain_completion tagchain
echo "${COMPREPLY[@]}"
"""


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_gives_examples_and_imports_nothing_heavy(command, run_python):
    done = run_python(LIST_MODULES, *command.split(), "--help")
    assert done.returncode == 0, done.stderr
    assert f"tagchain {command}" in done.stdout.partition("Example")[2]
    assert HEAVY.isdisjoint(done.stderr.split())


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("bash"), reason="needs bash 4.4")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        (["t"], {"tag", "teach", "train", "treetagger"}),
        (["train", "--tags"], {"--tagset"}),
        (["train", "--tagset", "up"], {"upos", "upos+feats"}),
        (["tag", "--engine", ""], {"fast", "openfst"}),
    ],
)
def test_bash_completes_commands_options_and_choices(typed, offered):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    output = subprocess.check_output(
        ["bash", "-c", PRESS_TAB, "bash", *typed], env=os.environ | {"PATH": path}, text=True
    )
    assert set(output.split()) == offered
