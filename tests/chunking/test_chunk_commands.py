import io
import json
import pickle
from pathlib import Path

import pytest
from click.testing import CliRunner

from tagchain import Tagger
from tagchain.chunking.chunker import Chunker
from tagchain.chunking.labels import chunks_of
from tagchain.cli.main import main
from tagchain.core.chunks import token_forms
from tagchain.core.sentence import Sentence
from tagchain.corpus.reading import read
from tagchain.errors import InputError, ModelError
from tagchain.evaluation.chunks.documents import Document, read_documents
from tagchain.evaluation.chunks.scoring import Evaluation

TEXT = "Le chien du voisin aboie.\n"
INLINE = "<GN> Le chien </GN> <GP> du voisin </GP> <NV> aboie </NV> .\n"
XML = """<DOCUMENT><E id="E4"><Groupe type="GA"><F>Il</F></Groupe><F>rit</F><F>à cause_du</F>
<F>chat</F></E></DOCUMENT>"""
TAGGED = """# sent_id = a
1\tLa\tle\tDET\t_\t_\t_\t_\t_\tChunk=B-NV|Note
2\tferme\tferme\tADJ\t_\tGender=Fem\t_\t_\t_\tSpaceAfter=No

"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command, text=None):
    return CliRunner().invoke(main, command.split(), text, catch_exceptions=False)


def test_raw_text_gives_inline_notation_which_can_be_chunked_again():
    assert run("chunk", TEXT).stdout == INLINE
    assert run("chunk", INLINE.replace("GN>", "GA>")).stdout == INLINE
    assert run("chunk", "").stdout == ""


@pytest.mark.parametrize("name", ["out.xml", "out.inline", "out.bio", "out.conllu", "out.xml.gz"])
def test_each_output_reads_back_and_scores_in_full(name):
    Path("gold.inline").write_text(INLINE)
    assert run(f"chunk -o {name}", TEXT).exit_code == 0
    for files in (f"gold.inline {name}", f"{name} {name}"):
        strict = json.loads(run(f"score {files} --json").stdout)["systems"][name]["strict"]
        assert (strict["correct"], strict["f1"]) == (3, 1)


def test_easy_input_keeps_its_forms_and_ids_and_loses_its_chunks():
    Path("in.xml").write_text(XML, "utf-8")
    Path("out.txt").write_text(output := run("chunk in.xml").stdout, "utf-8")
    (sentence,) = read("out.txt", chunks=True)
    assert sentence.forms == ["Il", "rit", "à cause_du", "chat"]
    assert chunks_of(sentence) == [("NV", 0, 2), ("GP", 2, 4)]
    assert '<F id="E4F3">' in output
    assert run("chunk in.xml in.xml").stdout.count('<E id="E2">') == 1


def test_xml_on_standard_input_in_latin_1(monkeypatch):
    declared = '<?xml version="1.0" encoding="ISO-8859-1"?>' + XML
    stream = io.BufferedReader(io.BytesIO(declared.encode("latin-1")))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(stream))
    assert "à cause_du" in next(read("-", chunks=True)).forms


def test_tagged_conllu_keeps_its_tags_and_every_other_field():
    expected = TAGGED.replace("Chunk=B-NV|Note", "Note|Chunk=B-GN").replace(
        "=No\n", "=No|Chunk=I-GN\n"
    )
    assert run("chunk --output-format conllu", TAGGED).stdout == expected
    assert " ADJ " in run("chunk --explain", TAGGED).stdout
    assert " NOUN " in run("chunk --explain -m fr", TAGGED).stdout


def test_annotate_results_are_chunked_in_python(chunker):
    (sentence,) = chunker.chunk(Tagger.load("fr").annotate(TEXT))
    assert token_forms(sentence) == ["Le", "chien", "du", "voisin", "aboie", "."]
    assert sentence.columns["chunk"] == ["B-GN", "I-GN", "B-GP", "I-GP", "I-GP", "B-NV", "O"]
    copy = pickle.loads(pickle.dumps(chunker))
    assert chunks_of(copy.chunk([Sentence(token_forms(sentence))])[0]) == chunks_of(sentence)


def test_the_french_grammar_refuses_an_english_model_and_its_output(chunker):
    done = run("chunk -m en", TEXT)
    assert (done.exit_code, done.stdout) == (1, "")
    assert "grammar is for French, but the model is for another language" in done.stderr
    english = Tagger.load("en").annotate("The dog of the baker sleeps in the shade.")
    with pytest.raises(InputError, match="for French, but the text is tagged as another language"):
        chunker.chunk(english)


def test_a_model_without_feats_is_refused(chunker):
    probe = chunker.grammar.categories.probe
    sentence = Sentence([form for form, _ in probe], {"upos": [upos for _, upos in probe]})
    with pytest.raises(ModelError, match=r"needs UD's UPOS and FEATS.*--tagset upos\+feats"):
        Chunker(Tagger.train([sentence] * 10, tagset="upos"))


def test_a_copied_grammar_can_be_changed():
    assert run("chunk --copy-grammar mine").exit_code == 0
    cascade = Path("mine/cascade.py")
    cascade.write_text(cascade.read_text("utf-8") + 'RULES = []\nCHUNKS = {"V": finite}\n', "utf-8")
    assert run("chunk --grammar mine", TEXT).stdout == "Le chien du voisin <V> aboie </V> .\n"
    assert "already holds a grammar" in run("chunk --copy-grammar mine").stderr


@pytest.mark.parametrize("command", ["chunk a.inline -o a.inline", "score . . --report a.inline"])
def test_an_input_is_never_overwritten(command):
    Path("a.inline").write_text(INLINE)
    assert "is also an input" in run(command).stderr
    assert Path("a.inline").read_text() == INLINE


def test_folders_baseline_and_report():
    for name, line in {
        "gold/oral_1": INLINE,
        "gold/mail_1": "<GN> Merci </GN>",
        "ours/oral_1": INLINE,
        "ours/mail_1": "Merci",
    }.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(f"{name}.inline").write_text(line)
    rows = [
        line.split()
        for line in run("score gold ours --baseline --report r.html").stdout.splitlines()
    ]
    assert ["all", "ours", "4", "3", "100.00", "75.00", "85.71"] in [row[:7] for row in rows]
    assert {("mail", "baseline"), ("baseline", "ours")} <= {tuple(row[:2]) for row in rows}
    assert "mail_1.inline, line 1" in Path("r.html").read_text("utf-8")


@pytest.mark.parametrize(("folder_name", "target"), [("easy", 0.88), ("easy/guide", 0.93)])
def test_f1_on_the_reference_files(corpora, chunker, folder_name, target):
    reference = read_documents(corpora / folder_name)
    output = chunker.chunk(Sentence(s.forms) for file in reference for s in file.sentences)
    assert Evaluation(reference, {"s": [Document("s", output)]}).score("s").f1 >= target
