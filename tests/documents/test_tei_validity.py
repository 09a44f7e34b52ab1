"""A document that is valid against tei_all stays valid. Jing is the judge."""

import gzip
import random
import re
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest
from harbour import harbour_tagger

from tagchain.batch.job import Job
from tagchain.batch.stream import tag_files
from tagchain.corpus.markup import tei
from tagchain.corpus.reading import read

SCRIPT = Path(__file__).parents[2] / "scripts" / "tei_content_models.py"
TEXTS = ["Il va", " au port. ", "Le", "s ", " ", "!", "-", "\n", "marin ferme la ", "porte"]
PLAY = Path(__file__).with_name("cases") / "tei-play.xml"


@pytest.fixture
def schema(corpora):
    Path("tei_all.rng").write_bytes(
        gzip.decompress((corpora / "documents/tei_all.rng.gz").read_bytes())
    )
    return Path("tei_all.rng").read_text("utf-8")


def complaints(*files):
    if not shutil.which("jing"):
        pytest.skip("jing is not installed")
    done = subprocess.run(["jing", "tei_all.rng", *files], capture_output=True, text=True)
    assert done.returncode == 0 or done.stdout, done.stderr
    return done.stdout.splitlines()


def annotated(name):
    tag_files(Job(harbour_tagger(), output_format="xml"), [name], f"{name}.out")
    return f"{name}.out"


def random_element(name, contents, chance, depth):
    """Its children are allowed there, though perhaps not in that order or without attributes."""
    children = sorted(contents[name] - {"#text", "egXML"})
    # Most children would otherwise be the empty elements that are allowed everywhere.
    wordy = [child for child in children if "#text" in contents[child]] or children
    parts = []
    for _ in range(chance.randint(1, 4)):
        if "#text" in contents[name] and chance.random() < 0.6:
            parts.append(chance.choice(TEXTS))
        elif children and depth:
            child = chance.choice(chance.choice([wordy, children]))
            parts.append(random_element(child, contents, chance, depth - 1))
    return f"<{name}>{''.join(parts)}</{name}>"


def test_the_table_is_the_one_that_the_schema_gives(schema):
    table = Path(tei.__file__).with_name("tei_content_models.toml")
    assert runpy.run_path(SCRIPT)["table_of"](schema) == table.read_text("utf-8")


def test_valid_documents_stay_valid(schema, corpora):
    contents, chance = runpy.run_path(SCRIPT)["contents_of"](schema), random.Random(0)
    kinds = ["p", "p", "l", "ab", "sp", "bibl", "entryFree", "entry", "cit", "castList", "u", "lg"]
    drafts = [random_element(chance.choice(kinds), contents, chance, 3) for _ in range(800)]
    rows = [f"<div>{draft.replace(chr(10), '&#10;')}</div>\n" for draft in drafts]
    footer = tei.FOOTER.removeprefix("</p>\n")
    Path("drafts.xml").write_text(tei.HEADER + "".join(rows) + footer)
    faulty = {int(line.split(":")[1]) for line in complaints("drafts.xml")}
    numbered = enumerate(drafts, tei.HEADER.count("\n") + 1)
    valid = [f"<div>{draft}</div>\n" for line, draft in numbered if line not in faulty]
    assert len(set(re.findall(r"<(\w+)", "".join(valid)))) > 200
    Path("generated.xml").write_text(tei.HEADER + "".join(valid) + footer)
    Path("nanon.xml").write_bytes(
        gzip.decompress((corpora / "documents/nanon.xml.gz").read_bytes())
    )
    inputs = ["generated.xml", *map(str, Path().glob("tei-*.xml"))]
    outputs = list(map(annotated, inputs))
    tag_files(Job(harbour_tagger(), output_format="xml"), ["story.txt"], "new.xml")
    found = complaints(*inputs, *outputs, "new.xml", "nanon.xml", annotated("nanon.xml"))
    assert [line for line in found if "nanon" not in line] == []
    # ELTeC's header has elements of its own.
    before, after = ([line for line in found if f"{end}:" in line] for end in (".xml", ".out"))
    assert len(before) == len(after)
    assert Path(annotated(outputs[0])).read_text() == Path(outputs[0]).read_text()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("stage", '<w>go</w></s> <stage><s><w>aside</w></s></stage> <s part="F"><w>to</w>'),
        ("nested-stage", "<w>turns</w></s> <stage><s><w>very</w>"),
        ("castitem", '<role><s part="I"><w>Anna</w></s></role>'),
        ("bibl", '<author><s part="I"><w>Mira</w> <w>Holt</w></s></author>'),
        ("docdate", '<docDate><s part="F"><w>1900</w></s></docDate>'),
        ("cit", '<cit><quote><s part="I"><w>Go</w>'),
        ("entry", '<entry><form><orth><s part="I"><w>boat</w></s></orth></form>'),
        ("name-in-word", '<persName><w part="I">Holt</w></persName><w part="F">s</w>'),
        ("text-only", "<w><g>and</g></w>"),
        ("text-only", "<idno>B 12</idno>"),
        ("sourcedoc", "<line>The mill burned down.</line>"),
        ("ruby", "<rt>とうきょう</rt>"),
    ],
)
def test_annotation_goes_where_the_schema_allows(name, expected):
    output = Path(annotated(f"tei-{name}.xml")).read_text()
    assert expected in re.sub(r' (lemma|pos|msd|norm)="[^"]*"', "", output).replace("pc>", "w>")


def test_a_play_is_read_speech_by_speech():
    sentences = [" ".join(sentence.text.split()) for sentence in read(PLAY)]
    assert "Les bateaux dorment au port, et le marin ferme la porte." in sentences
    assert sentences.count("Le Marin.") == 2
    assert "Il sort." in sentences
