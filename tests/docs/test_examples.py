"""Run each page's `console` and `pycon` examples in order, in a copy of docs/examples."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mirror import publish, serving

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
LENIENCE = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_commands(block):
    _, *pieces = COMMAND.split(block)
    for command, shown in zip(pieces[::2], pieces[1::2], strict=True):
        for program in re.findall(r"(?:^|\| )(fst\w+|far\w+|dot) ", command):
            if not shutil.which(program):
                pytest.skip(f"{program} is not installed")
        result = subprocess.run(["bash", "-c", command], capture_output=True, encoding="utf-8")
        assert result.returncode == 0, f"{command}\n{result.stderr}"
        matches = doctest.OutputChecker().check_output(
            shown.strip(), result.stdout.strip(), LENIENCE
        )
        assert matches or not shown.strip(), f"{command}\n{result.stdout}"


@pytest.fixture
def own_treebanks(tmp_path, monkeypatch):
    """`install` fetches a toy from loopback, and keeps clear of the user's own models."""
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    publish(tmp_path, ["train", "dev", "test"], name="de_gsd")
    with serving(tmp_path, monkeypatch):
        yield


@pytest.mark.usefixtures("own_treebanks")
@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_the_examples_give_what_the_page_shows(page, tmp_path, monkeypatch):
    pytest.importorskip("pynini")
    monkeypatch.chdir(shutil.copytree(ROOT / "docs" / "examples", tmp_path / "examples"))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {"__name__": "__main__"}
    for kind, block in BLOCK.findall(page.read_text("utf-8")):
        if kind == "console":
            run_commands(block)
        else:
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=LENIENCE)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
