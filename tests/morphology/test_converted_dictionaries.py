"""The converters of the bundled models' dictionaries, on a few lines in each source's format."""

import gzip
import runpy
from pathlib import Path

import pytest

from tagchain.morphology.lexicon import read_lexicon
from tagchain.morphology.morphology import Morphology

SCRIPTS = Path(__file__).parents[2] / "scripts"


def write(path, rows):
    lines = (row.strip().replace(" ", "\t") + "\n" for row in rows.split(","))
    path.write_bytes(gzip.compress("".join(lines).encode()))


def converted(language, source, folder):
    """A function that gives the lemmas and tags of a form."""
    if not SCRIPTS.is_dir():
        pytest.skip("the scripts are not installed")
    script = runpy.run_path(str(SCRIPTS / f"{language}_dictionary.py"))
    script[f"write_{language}_dictionary"](source, folder / "table.tsv")
    morphology = Morphology.of([read_lexicon(folder / "table.tsv")])
    return lambda form: {(each.lemma, each.category.tag.name) for each in morphology.analyses(form)}


def test_lefff_gets_the_conventions_of_sequoia(tmp_path):
    rows = """fût v être T3s, saurez v savoir F2p, saurez v saurer P2p, _error nc nc m,
        cuit adj cuire Kms, cuites adj cuire Kfp, pris v prendre Kms, pris v prendre Kmp"""
    write(tmp_path / "lefff.gz", rows)
    analyses = converted("french", tmp_path / "lefff.gz", tmp_path)
    subjunctive = "Mood=Sub|Number=Sing|Person=3|Tense=Imp|VerbForm=Fin"
    assert analyses("fût") == {("être", f"{upos}|{subjunctive}") for upos in ("AUX", "VERB")}
    assert analyses("cuites") == {("cuit", "ADJ|Gender=Fem|Number=Plur|*")}
    assert analyses("pris") == {("prendre", "VERB|Gender=Masc|Tense=Past|VerbForm=Part|*")}
    assert {lemma for lemma, _ in analyses("saurez")} == {"savoir"}
    assert analyses("_error") == set()


def test_english_lexicons_get_the_conventions_of_ewt(tmp_path):
    write(tmp_path / "lemminflect.tsv.gz", "swum VERB swim, oxen NOUN ox, wetter ADJ wet")
    write(tmp_path / "agid.tsv.gz", "oxen NOUN ox, oxen NOUN oxen")
    write(tmp_path / "wordnet.tsv.gz", "wetter ADJ wetter")
    write(tmp_path / "unimorph.tsv.gz", "swum V;V.PTCP;PST swim, oxen V;NFIN oxen")
    analyses = converted("english", tmp_path, tmp_path)
    assert analyses("swum") == {("swim", "VERB|VBN|Tense=Past|VerbForm=Part|*")}
    assert analyses("oxen") == {("ox", "NOUN|NNS|*")}
    assert analyses("wetter") == {("wet", "ADJ|JJR|Degree=Cmp")}
