"""OpenFst's shortest paths equal `tagchain tag --exact` on Sequoia's test sentences."""

import pynini
import pytest
from export.programs import readme_blocks, shell
from harbour import run

from tagchain.automata.symbols import symbol_of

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


def test_sentence_lexicon_and_minimised_rules(tmp_path, test_file):
    model, training = tmp_path / "word.model", test_file.with_name("dev.conllu.gz")
    run("train", training, "--no-context", "-o", model)
    # The lattices' words join words.syms, so that every sentence is one of known words.
    run("export", "-m", model, "-o", tmp_path, "--lattices", test_file)
    expected = tagged(model, test_file)
    lines = (" ".join(symbol_of(word) for word, _ in pairs) + "\n" for pairs in expected)
    (tmp_path / "sentences").write_text("".join(lines), "utf-8")
    script = """
        mkdir work
        fstminimize rules.fst | fstarcsort > work/rules.fst
        farcompilestrings --symbols=words.syms --generate_keys=3 sentences work/sentences.far
        farextract --filename_prefix=work/each- work/sentences.far
    """
    search = EACH.format("fstcompose $fst lexicon.fst | fstcompose - work/rules.fst")
    shell(script + search, tmp_path)
    assert_same_tags(tmp_path, expected)


def test_lattices_and_failure_arcs(tmp_path, test_file):
    run("export", "-m", "fr", "-o", tmp_path, "--failure-arcs", "--lattices", test_file)
    script = readme_blocks(tmp_path)[0] + "farextract --filename_prefix=work/each- lattices.far\n"
    search = EACH.format("fstcompose $fst work/rules.phi")
    shell(script + search, tmp_path, phi=True)
    assert_same_tags(tmp_path, tagged("fr", test_file))
