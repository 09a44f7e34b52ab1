"""`explain` and `export --lattices` show the search that `tag` makes of raw text."""

import json

import pytest
from harbour import harbour_tagger, run

MARKED, PLAIN = (
    "Le marin _ferme_ la porte. Il va *au* port.",
    "Le marin ferme la porte. Il va au port.",
)


@pytest.fixture
def written(tmp_path):
    harbour_tagger().save(tmp_path / "harbour.model")
    for name, text in {"marked": MARKED, "plain": PLAIN}.items():
        (tmp_path / f"{name}.txt").write_text(text)
        (tmp_path / f"{name}.html").write_text(f"<html><body><p>{text}</p></body></html>")
    return tmp_path


@pytest.mark.parametrize("suffix", ["txt", "html"])
def test_explain_looks_past_marks_of_italics(written, suffix):
    marked, plain = (
        json.loads(run("explain", "-m", written / "harbour.model", "--json", path).stdout)
        for path in (written / f"marked.{suffix}", written / f"plain.{suffix}")
    )
    assert len(plain) == 2 and marked == plain


def test_so_do_exported_lattices(written):
    def lattices(name):
        options = "--format", "text", "--lattices", written / f"{name}.txt"
        run("export", "-m", written / "harbour.model", "-o", written / name, *options)
        return [path.read_text() for path in sorted((written / name).glob("lattice-*"))]

    assert len(plain := lattices("plain")) == 2 and lattices("marked") == plain
