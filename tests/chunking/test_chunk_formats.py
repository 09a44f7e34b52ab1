import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagchain.chunking.labels import chunks_of
from tagchain.core.chunks import token_forms
from tagchain.core.sentence import Multiword, Sentence
from tagchain.core.span_labels import Chunk, chunks_in, labels_for
from tagchain.corpus.reading import parse, read
from tagchain.corpus.registry import find_format
from tagchain.corpus.source import Source
from tagchain.corpus.writing import render
from tagchain.errors import InputError

FORMATS = ("easy", "inline", "bio", "conllu")
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def sample():
    labels = ["B-GN", "I-GN", "B-NV", "B-GP", "I-GP", "I-GP", "O"]
    first = Sentence(["L'", "élève", "va", "à", "le", "lycée", "."], {"chunk": labels})
    first.multiwords = [Multiword(3, 5, "au")]
    return [first, Sentence(["Tout à fait", ";", "R&D"], {"chunk": ["B-GR", "O", "B-GN"]})]


def content(sentences):
    return [(token_forms(sentence), chunks_of(sentence)) for sentence in sentences]


def text_of(sentences, format):
    return "".join(render(sentences, format))


def parsed(text, format):
    settle, source = find_format(format).settle, Source(format)
    return list(filter(None, parse([text], settle(text, source) if settle else source)))


def document(body, head=""):
    return f"{head}<DOCUMENT>\n<E id='E7'>\n{body}\n</E>\n</DOCUMENT>\n"


def test_inline_is_the_notation_of_the_paper():
    line = "<GN> L' élève </GN> <NV> va </NV> <GP> au lycée </GP> .\n"
    assert text_of(sample()[:1], "inline") == line
    assert content(
        parsed("<GN>L' élève</GN><NV>va</NV>\t<GP> au  lycée</GP>.", "inline")
    ) == content(sample()[:1])


def test_an_inside_label_that_continues_nothing_opens_a_chunk():
    assert chunks_in(["I-A", "I-B", "B-B", "I-B", "O", "I-B"]) == [
        ("A", 0, 1),
        ("B", 1, 2),
        ("B", 2, 4),
        ("B", 5, 6),
    ]


SAVED_AS = {
    "plain": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
    "trailing blanks": lambda text: text.replace("\n", " \n").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("format", FORMATS)
def test_every_format_reads_back_however_it_is_saved_and_named(tmp_path, format, saved):
    for name in ("chunks.txt", "chunks.xml", "chunks.tsv"):
        (tmp_path / name).write_bytes(SAVED_AS[saved](text_of(sample(), format)))
        assert content(read(tmp_path / name, chunks=True)) == content(sample())


@pytest.mark.parametrize(
    "text",
    [
        "Il PRON B-NV\ndort VERB I-NV\n. PUNCT O\n",
        "Il\tB-NV\ndort\tI-NV\n.\tO\n\n\n",
        "word\tpos\tchunk\nIl\tPRON\tB-NV\ndort\tVERB\tI-NV\n.\tPUNCT\tO\n",
        "mot;étiquette;groupe\nIl;PRON;B-NV\ndort;VERB;I-NV\n.;PUNCT;O\n;;\n",
        '"Il","PRON","B-NV"\n"dort","VERB","I-NV"\n".","PUNCT","O"\n',
    ],
)
def test_bio_from_editors_and_spreadsheets(tmp_path, text):
    (tmp_path / "a.csv").write_text(text, "utf-8")
    assert content(read(tmp_path / "a.csv", chunks=True)) == [(["Il", "dort", "."], [("NV", 0, 2)])]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_xml_is_read_in_the_encoding_that_it_declares(tmp_path, pack):
    text = document("<F>été</F>", '<?xml version="1.0" encoding="ISO-8859-1"?>\n')
    (tmp_path / "a.xml").write_bytes(pack(text.encode("latin-1")))
    assert content(read(tmp_path / "a.xml", chunks=True)) == [(["été"], [])]


def test_undeclared_latin_1_names_the_option(tmp_path):
    (tmp_path / "a.xml").write_bytes(document("<F>été</F>").encode("latin-1"))
    with pytest.raises(InputError, match=r"a\.xml, line 3.*--encoding"):
        list(read(tmp_path / "a.xml", chunks=True))
    assert next(read(tmp_path / "a.xml", encoding="latin1", chunks=True)).forms == ["été"]


def test_relations_and_the_dtd_are_passed_over_and_sentence_ids_kept(tmp_path):
    (tmp_path / "easy.dtd").write_text("<!ENTITY broken")
    relation = '<relation xlink:type="extended" id="E7R1"><sujet xlink:href="E7F1"/></relation>'
    body = (
        '<constituants><Groupe type="NV"><F> Il </F><F>dort</F></Groupe></constituants>'
        f"<relations>{relation * 2}</relations>"
    )
    head = f'<!DOCTYPE DOCUMENT SYSTEM "{tmp_path}/easy.dtd">\n'
    sentences = parsed(document(body, head), "easy")
    assert content(sentences) == [(["Il", "dort"], [("NV", 0, 2)])]
    assert '<Groupe type="NV" id="E7G1">\n<F id="E7F1">Il</F>' in text_of(sentences, "easy")


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("easy", document("<F>&a;</F>", '<!DOCTYPE DOCUMENT [<!ENTITY a "b">]>'), "line 1.*entity"),
        ("easy", document("<F>&eacute;</F>", '<!DOCTYPE DOCUMENT SYSTEM "e">'), "line 3.*eacute"),
        ("easy", document("<F>a</F>")[:-12], "not well-formed"),
        ("easy", document("<F></F>"), "line 3.*empty form"),
        ("easy", document("chat"), "line 3.*outside any form"),
        ("easy", document("<Groupe><F>a</F></Groupe>"), "line 3.*type"),
        ("easy", document("<Groupe type='GP'><Groupe type='GN'/></Groupe>"), "inside <Groupe>"),
        ("easy", "<html><p>chat</p></html>", "<html> as its root"),
        ("inline", "a\n<GN> le <GA> beau </GA> chat </GN>", "line 2.*<GN> is not closed"),
        ("inline", "<GN> le chat", "<GN> is not closed"),
        ("inline", "le chat </GN>", "closes nothing"),
        ("bio", "le\tDET\tB-GN\nchat\tI-GN\n", "line 2.*2 of 3 columns"),
        ("bio", "le\tB-GN\nchat\tGN\n", "line 2.*'GN', which is no label"),
    ],
)
def test_faults_are_named_with_their_line(format, text, message):
    with pytest.raises(InputError, match=message):
        parsed(text, format)


def test_a_character_that_xml_cannot_hold_is_refused():
    with pytest.raises(InputError, match=r"U\+0001"):
        text_of([Sentence(["a\x01"])], "easy")


@pytest.mark.parametrize("format", FORMATS[:3])
def test_an_empty_file_has_no_sentences(format):
    assert parsed("", format) == parsed(text_of([], format), format) == []


BITS = [
    "<GN>",
    "</GN>",
    "&#60;",
    "&amp;",
    "&",
    "<",
    ">",
    "é",
    "1",
    "a",
    " ",
    "'",
    '"',
    "_",
    "#",
    "O",
]
forms = (
    st.lists(st.sampled_from(BITS), min_size=1, max_size=4).map("".join).map(str.strip).filter(bool)
)


@pytest.mark.parametrize("format", FORMATS)
@quick
@given(rows=st.lists(st.tuples(forms, st.sampled_from(["O", "B-GN", "I-GN", "B-PV"])), min_size=1))
def test_no_form_is_reserved(format, rows):
    words, labels = map(list, zip(*rows, strict=True))
    sentences = [Sentence(words, {"chunk": labels_for(chunks_in(labels), len(labels))})]
    assert content(parsed(text_of(sentences, format), format)) == content(sentences)


@pytest.mark.parametrize("format", FORMATS[:3])
@quick
@given(
    st.lists(
        st.tuples(
            st.integers(0, 500),
            st.integers(0, 9),
            st.sampled_from([*BITS, "\n", "\t"]) | st.text(max_size=3),
        )
    )
)
def test_a_damaged_file_is_read_or_refused(format, edits):
    text = text_of(sample(), format)
    for place, length, new in edits:
        place %= len(text) + 1
        text = text[:place] + new + text[place + length :]
    try:
        sentences = parsed(text, format)
    except InputError as error:
        assert str(error).startswith("input, line ")
    else:
        for words, chunks in content(sentences):
            assert all(words)
            assert all(Chunk(*chunk).first < chunk.end <= len(words) for chunk in chunks)
