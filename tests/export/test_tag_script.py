"""An export's tag.py, run as its user would."""

import shutil
import subprocess
import sys

import pytest
from toy_language import SENTENCES, TRAINING, toy_tagger

from tagchain import Tagger
from tagchain.automata.export import export_model


def script(folder, text, *options):
    command = [sys.executable, "-I", folder / "tag.py", *options]
    result = subprocess.run(command, input=text, capture_output=True)
    assert bool(result.returncode) == bool(result.stderr) and b"Traceback" not in result.stderr
    return (result.stderr or result.stdout).decode()


@pytest.mark.parametrize("weights", ["learned", "strict"])
def test_it_gives_the_tags_of_the_exact_search(tmp_path, weights):
    tagger = toy_tagger(weights, context=weights == "learned")
    export_model(tagger, tmp_path)
    sentences = [[word.replace(" ", "\u00a0") for word in words] for words in SENTENCES]
    sentences.append(["Zorglub", "<eps>", "l’", "%20", "🙂"])
    text = "\ufeff" + "\r\n\r\n  \n".join(map("  ".join, sentences))
    tagged = tagger.using(context=False, exact=True).tag_sents(sentences)
    expected = "".join("".join(f"{word}\t{tag}\n" for word, tag in s) + "\n" for s in tagged)
    assert script(tmp_path, text.encode()) == expected


def test_a_lemma_is_the_one_that_suits_the_tag(tmp_path):
    entries = ["la\tDET\tle", "porte\tNOUN\tporte", "porte\tVERB\tporter", "dort\tVERB\tdormir"]
    (tmp_path / "words.tsv").write_text("\n".join(entries))
    tagger = Tagger.train(TRAINING, 3, context=False, lexicon=tmp_path / "words.tsv")
    export_model(tagger, tmp_path / "out")
    lines = script(tmp_path / "out", b"La porte porte la zorg", "--lemmas").strip().split("\n")
    assert [line.split("\t")[2] for line in lines] == ["le", "porte", "porter", "le", "_"]


def test_what_is_wrong_is_named(tmp_path):
    folder = tmp_path / "export"
    export_model(toy_tagger(), folder)
    export_model(toy_tagger(n=2), tmp_path / "other")
    assert "line 2 is not UTF-8" in script(folder, "la\nété".encode("latin-1"))
    assert "no dictionary" in script(folder, b"la", "--lemmas")
    shutil.copy(tmp_path / "other" / "rules.fst", folder)
    assert "rules.fst is not of this export" in script(folder, b"la")
    (folder / "words.syms").unlink()
    assert "words.syms is missing" in script(folder, b"la")
