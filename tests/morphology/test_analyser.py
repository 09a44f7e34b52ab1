"""OpenFst's programs analyse and generate with the exported dictionary."""

import shutil
import subprocess
from urllib.parse import unquote

import pytest

from tagchain.automata.morphology import analyser
from tagchain.automata.symbols import symbol_of
from tagchain.fst.openfst import build_fst
from tagchain.morphology.lexicon import Lexicon
from tagchain.morphology.morphology import Category, Morphology

pytest.importorskip("pynini")
pytestmark = pytest.mark.skipif(not shutil.which("fstcompose"), reason="needs OpenFst's programs")

ENTRIES = [
    ("suis", "V", "être"),
    ("suis", "V", "suivre"),
    ("sui", "X", "sui"),
    ("porte", "N s", "porte"),
    ("porte", "V", "porter"),
    ("portes", "V", "porter"),
    ("sortes", "V", "sortir"),
    ("a b", "+", "a+"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("analyser")
    lexicon = Lexicon.of((form, Category(tag, tag), lemma) for form, tag, lemma in ENTRIES)
    automaton, labels = analyser(Morphology.of([lexicon]))
    build_fst(*automaton).write(str(folder / "morphology.fst"))
    (folder / "syms").write_text("".join(f"{s}\t{n}\n" for s, n in labels.items()), "utf-8")
    return folder


def pairs(folder, script, symbols=()):
    """The input and output of every path of the acyclic FST that a script writes."""
    lines = [f"{n} {n + 1} {symbol_of(symbol)}\n" for n, symbol in enumerate(symbols)]
    printed = subprocess.run(
        ["bash", "-o", "pipefail", "-c", f"{script} | fstprint --isymbols=syms --osymbols=syms"],
        input="".join(lines) + f"{len(lines)}\n",
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    rows = [line.replace("<eps>", "").split("\t") for line in printed.stdout.splitlines()]

    def paths(state):
        for _, *arc in (row for row in rows if row[0] == state):
            if not arc:
                yield "", ""
            for read, written in paths(arc[0]) if arc else ():
                yield unquote(arc[1]) + read, unquote(arc[2]) + written

    return sorted(paths(rows[0][0])) if rows else []


def test_it_holds_every_entry_and_no_other(folder):
    expected = sorted((form, f"{lemma}+{tag}") for form, tag, lemma in ENTRIES)
    assert pairs(folder, "cat morphology.fst") == expected


def test_it_analyses_and_once_inverted_generates(folder):
    compose = "fstcompile --acceptor --isymbols=syms | fstcompose - "
    analyses = pairs(folder, compose + "morphology.fst", "suis")
    assert analyses == [("suis", "suivre+V"), ("suis", "être+V")]
    assert pairs(folder, compose + "morphology.fst", "port") == []
    forms = pairs(folder, compose + "<(fstinvert morphology.fst)", [*"porter", "+V"])
    assert forms == [("porter+V", "porte"), ("porter+V", "portes")]
