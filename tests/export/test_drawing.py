"""Graphviz itself reads the drawings, and shows the text that we meant."""

from xml.etree import ElementTree

import pytest
from export.programs import readme_blocks, shell
from harbour import run
from toy_language import ODD_WORDS, WORDS, toy_tagger

from tagchain.automata.drawing import draw_lattice
from tagchain.automata.export import export_model


def texts_of(svg):
    return list(ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text"))


def test_the_best_path_is_bold_and_words_stay_text(tmp_path):
    tagger, words = toy_tagger(), ["la", *ODD_WORDS, "<b>x</b>", "end\\", '"]; 9 -> 9 [a="']
    dot = draw_lattice(tagger.decode([["dort"], words]), tagger.model.tagset.names, 1)
    texts = texts_of(shell("dot -Tsvg", tmp_path, input=dot))
    bold = [text.text for text in texts if text.get("font-weight") == "bold"]
    shown = [
        (word, tag.rpartition(" / ")[0]) for word, tag in zip(bold[::2], bold[1::2], strict=True)
    ]
    assert shown == tagger.tag(words)


@pytest.mark.parametrize("words", [[], ["é" * 10_000, "a\x01\nb"]])
def test_extreme_sentences_are_drawn(tmp_path, words):
    dot = draw_lattice(toy_tagger().decode([words]), toy_tagger().model.tagset.names)
    assert texts_of(shell("dot -Tsvg", tmp_path, input=dot))


def test_a_small_model_is_drawn_whole(tmp_path):
    options = {"failure_arcs": True, "strict": 2, "lattices": [["la", "porte"]]}
    export_model(toy_tagger("counts", n=2), tmp_path, format="dot", **options)
    shell(*readme_blocks(tmp_path), tmp_path)
    drawn = {
        path.name: {text.text for text in texts_of(path.read_bytes())}
        for path in (tmp_path / "work").iterdir()
    }
    assert len(drawn) == 4
    assert set(WORDS) <= drawn["strict.dot.svg"]
    assert set(ODD_WORDS) <= {text.partition(" : ")[0] for text in drawn["lexicon.dot.svg"]}


def test_of_a_large_model_only_lattices_are_drawn(tmp_path, model, monkeypatch):
    monkeypatch.setattr("tagchain.defaults.MAX_DRAWN_ARCS", 5)
    command = ("export", "-m", model, "-o", tmp_path / "out", "--format", "dot")
    refused = run(*command)
    assert refused.exit_code == 1 and "--lattices" in refused.stderr
    assert not (tmp_path / "out").exists()
    assert "Left out" in run(*command, "--lattices", "-", input="la porte").stderr
    assert [path.name for path in (tmp_path / "out").glob("*.dot")] == ["lattice-00000001.dot"]
