"""OpenFst's shortest paths equal `tagchain tag --exact` on Sequoia's test sentences."""

import sys

import pynini
import pytest
from export.programs import readme_blocks, shell
from harbour import run

EACH = "for fst in work/each-*; do {} | fstshortestpath - $fst.best; done"


@pytest.fixture
def test_file(corpora):
    return corpora / "fr_sequoia" / "test.conllu.gz"


def tagged(model, file):
    options = ("--exact", "--output-format", "vertical", "--output-columns", "form,tag")
    sentences = run("tag", "-m", model, file, *options).stdout.strip().split("\n\n")
    assert len(sentences) == 456
    return [[tuple(row.split("\t")) for row in rows.split("\n")] for rows in sentences]


def assert_same_tags(folder, expected):
    best = (pynini.Fst.read(str(path)) for path in sorted(folder.glob("work/*.best")))
    found = [path.project("output").string(path.output_symbols()).split() for path in best]
    assert found == [[tag for _, tag in pairs] for pairs in expected]


def test_the_script_gives_the_exact_tags(tmp_path, test_file):
    model, training = tmp_path / "word.model", test_file.with_name("dev.conllu.gz")
    run("train", training, "--no-context", "-o", model)
    run("export", "-m", model, "-o", tmp_path / "out")
    expected = [[(w.replace(" ", "\u00a0"), tag) for w, tag in s] for s in tagged(model, test_file)]
    text = "".join(" ".join(word for word, _ in pairs) + "\n" for pairs in expected)
    sentences = shell(f"{sys.executable} out/tag.py", tmp_path, input=text).strip().split("\n\n")
    assert [[tuple(row.split("\t")) for row in s.split("\n")] for s in sentences] == expected


def test_lattices_and_failure_arcs(tmp_path, test_file):
    run("export", "-m", "fr", "-o", tmp_path, "--failure-arcs", "--lattices", test_file)
    script = readme_blocks(tmp_path)[0] + "farextract --filename_prefix=work/each- lattices.far\n"
    search = EACH.format("fstcompose $fst work/rules.phi")
    shell(script + search, tmp_path, phi=True)
    assert_same_tags(tmp_path, tagged("fr", test_file))
