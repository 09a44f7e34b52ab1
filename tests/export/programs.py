"""OpenFst's own programs, and the commands that an export's README gives for them."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest


def shell(script, folder, *, phi=False, input=None):
    """The output of a script that must succeed. With `phi`, by an OpenFst with that matcher."""
    chosen = os.environ.get("TAGCHAIN_OPENFST_BIN") if phi else None
    path = os.pathsep.join(
        filter(None, (chosen, os.environ["PATH"], str(Path(sys.executable).parent)))
    )
    for program in set(re.findall(r"(?<![-.\w])(fst[a-z]+|far[a-z]+|ngram[a-z]+|dot) ", script)):
        if not shutil.which(program, path=path):
            pytest.skip(f"{program} is not installed")
    result = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        cwd=folder,
        env=os.environ | {"PATH": path},
        input=input,
        capture_output=True,
        encoding="utf-8",
    )
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def readme_blocks(folder):
    readme = (folder / "README.md").read_text("utf-8")
    return re.findall(r"^```sh\n(.*?)^```", readme, re.MULTILINE | re.DOTALL)


def paths_in(printed):
    """For each path that fstprint wrote, its (word, tag) pairs and its cost."""
    paths = []
    for text in filter(None, printed.split("\n\n")):
        *arcs, final = (line.split("\t") for line in text.strip("\n").split("\n"))
        cost = sum(float(weight) for arc in arcs for weight in arc[4:]) + sum(map(float, final[1:]))
        paths.append(([(unquote(arc[2]), unquote(arc[3])) for arc in arcs], cost))
    return paths


def lattice_paths(folder, *, phi=False):
    """The best path of each exported lattice, by the README's commands."""
    setup, _, each_lattice, *_ = readme_blocks(folder)
    return paths_in(shell(setup + each_lattice, folder, phi=phi))


def lexicon_paths(folder, sentences, *, phi=False):
    """The best path of sentence ∘ lexicon ∘ rules, by the README's commands."""
    setup, one_sentence, *_ = readme_blocks(folder)
    rest = one_sentence[one_sentence.index(" | fstcompile") :]
    commands = (f"python3 sentence.py {shlex.join(words)}{rest}echo\n" for words in sentences)
    return paths_in(shell(setup + "".join(commands), folder, phi=phi))


def fst_info(name, folder):
    lines = shell(f"fstinfo {name}", folder).splitlines()
    return dict(re.split(r"\s{2,}", line.strip(), maxsplit=1) for line in lines)


def assert_same_answers(paths, tagger, sentences):
    """The costs agree, and so do the tags."""
    exact = tagger.using(exact=True)
    expected = [[tag for _, tag in pairs] for pairs in exact.tag_sents(sentences)]
    assert [[tag for _, tag in pairs] for pairs, _ in paths] == expected
    costs = exact.decode(sentences).paths.cost.tolist()
    assert [cost for _, cost in paths] == pytest.approx(costs, abs=1e-3)
