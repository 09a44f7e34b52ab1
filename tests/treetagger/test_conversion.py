"""`tag --tags`, with TreeTagger's tables and with a user's own."""

import pytest
from harbour import HARBOUR, harbour_tagger, run

from tagchain import Tagger
from tagchain.core.batch import Batch
from tagchain.core.sentence import Sentence
from tagchain.treetagger.conversion import Conversion

# The published lists: Stein's for French, and Penn's with TreeTagger's changes for English.
PUBLISHED = {
    "fr": "ABR ADJ ADV DET:ART DET:POS INT KON NAM NOM NUM PRO PRO:DEM PRO:IND PRO:PER PRO:POS "
    "PRO:REL PRP PRP:det PUN PUN:cit SENT SYM VER:cond VER:futu VER:impe VER:impf VER:infi "
    "VER:pper VER:ppre VER:pres VER:simp VER:subi VER:subp",
    "en": "CC CD DT EX FW IN IN/that JJ JJR JJS LS MD NN NNS NP NPS PDT POS PP PP$ RB RBR RBS RP "
    "SENT SYM TO UH WDT WP WP$ WRB `` '' ( ) , : $ # "
    + " ".join(stem + end for stem in ("VB", "VH", "VV") for end in ("", *"DGNPZ")),
}


def rows(*arguments, text):
    result = run("tag", *arguments, "--output-format", "treetagger", input=text)
    assert result.exit_code == 0, result.output
    return [line.replace("\t", " ") for line in result.stdout.splitlines() if "\t" in line]


@pytest.mark.parametrize("name", PUBLISHED)
def test_every_tag_of_a_bundled_model_becomes_a_published_one(name):
    model = Tagger.load(name).model
    sentence = Sentence(["x"] * len(model.tagset), dict(model.tagset.columns))
    batch = Conversion.load("treetagger", model).apply(Batch.of_sentences([sentence]).finished())
    assert set(batch.column("tag").cells()) <= set(PUBLISHED[name].split())


@pytest.mark.parametrize("format", ["text", "tokens"])
def test_french_habits(format):
    text = "Je sais qu' elle viendra du port aux 12 bateaux .\n"
    text = text.replace("' ", "'") if format == "text" else text
    assert rows("-m", "fr", "--tags", "treetagger", "--input-format", format, text=text) == [
        "Je PRO:PER je",
        "sais VER:pres savoir",
        "qu' KON que",
        "elle PRO:PER elle",
        "viendra VER:futu venir",
        "du PRP:det du",
        "port NOM port",
        "aux PRP:det au",
        "12 NUM @card@",
        "bateaux NOM bateau",
        ". SENT .",
    ]


def test_english_verbs_fall_in_three_classes():
    found = rows("-m", "en", "--tags", "treetagger", text="I know that she has been running.")
    assert [row.split()[1] for row in found] == [
        "PP",
        "VVP",
        "IN/that",
        "PP",
        "VHZ",
        "VBN",
        "VVG",
        "SENT",
    ]


@pytest.fixture
def model(tmp_path):
    harbour_tagger().save(tmp_path / "harbour.model")
    return tmp_path / "harbour.model"


@pytest.fixture
def table(tmp_path):
    def save(text):
        (tmp_path / "table.txt").write_bytes(text.encode("utf-8-sig"))
        return tmp_path / "table.txt"

    return save


def test_the_first_rule_that_fits_is_used(model, table):
    rules = "# mine\r\nADP+DET -> P+D $word\r\nNOUN word=p.* -> N1 x\r\n"
    rules += "NOUN\tN\r\ntag=.* -> $upos\r\n"
    found = rows("-m", model, "--tags", table(rules), text="Il va au port. Les bateaux dorment.")
    assert found[2:4] == ["au P+D au", "port N1 x"]
    assert [row.split()[1] for row in found[4:]] == ["PUNCT", "DET", "N", "VERB", "PUNCT"]


def test_words_that_heads_refer_to_are_not_merged(model, table):
    lines = [line.split("\t") for line in HARBOUR.read_text().splitlines()]
    for fields in lines:
        if fields[0].isdigit():
            fields[6] = "0"
    parsed = "".join("\t".join(fields) + "\n" for fields in lines)
    output = run("tag", "-m", model, "--tags", table("ADP+DET PD\ntag=.* W\n"), input=parsed).stdout
    assert [line.split("\t")[0] for line in output.splitlines()] == [row[0] for row in lines]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("PRON P\n", "has no rule for the tag VERB"),
        ("PRON P\nVERB ->\n", "table.txt, line 2: needs conditions"),
        ("word=( -> X\n", "line 1: '(' is not a regular expression"),
    ],
)
def test_a_table_that_will_not_do_is_refused(model, table, tmp_path, rules, message):
    result = run("tag", "-m", model, "--tags", table(rules), "-o", tmp_path / "o", input="Il va.")
    assert result.exit_code == 1 and message in result.stderr
    assert not (tmp_path / "o").exists()


def test_a_model_of_no_known_language_needs_a_table(model):
    assert "--tags FILE" in run("tag", "-m", model, "--tags", "treetagger", input="Il va.").stderr
