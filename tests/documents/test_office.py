"""Word processors' files, books, PDF, subtitles, OCR output and feeds."""

import shutil
import subprocess
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from harbour import harbour_tagger

from tagchain.corpus import binary
from tagchain.corpus.reading import read
from tagchain.errors import InputError

CASES = {
    "letter.docx": ["The parcel came today."],
    "letter.odt": ["The parcel came today."],
    "letter.epub": ["The parcel came today."],
    "letter.pdf": ["The parcel came today."],
    "film.srt": ["Where did you put the spare key?"],
    "film.vtt": ["Mind the step."],
    "alto.xml": ["The market opens today."],
    "page.xml": ["The market opens at dawn."],
    "wordpress.xml": ["Bread", "We baked rye bread & buns."],
}
REPORT = """# The harbour

The *old* ferry[^1] crossed the b**a**y, as R&D said

- One gull
- Two gulls

| Name | Place |
|---|---|
| Mira | York |

[^1]: It is blue
"""


def repacked(name, **members):
    """A copy of an archive, with members added or replaced. `__` is a slash, and `_x` is .xml."""
    changes = {k.replace("__", "/").replace("_x", ".xml"): text for k, text in members.items()}
    with ZipFile(name) as old, ZipFile(f"new-{name}", "w", ZIP_DEFLATED) as new:
        for member, text in ({each: old.read(each) for each in old.namelist()} | changes).items():
            new.writestr(member, text)
    return f"new-{name}"


def write_pdf(*pages, trailer=""):
    """Each page is a list of lines, as their height on the page, size and text."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        page = f"/Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects) + 2} 0 R"
        text = "".join(f"BT/F {size} Tf 50 {y} Td({line})Tj ET\n" for y, size, line in lines)
        text = text or "0 0 99 99 re f\n"
        objects += f"<<{page}/Resources{font}>>", f"<</Length {len(text)}>>stream\n{text}endstream"
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    Path("a.pdf").write_text(f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF\n")
    return "a.pdf"


@pytest.mark.parametrize("name", CASES)
def test_the_cases_are_read(prose, tag, name):
    assert prose(name) == CASES[name]
    assert f"# text = {CASES[name][-1]}\n" in tag(name)
    tag(name, "-o", "out.xml")
    assert prose("out.xml") == CASES[name]


@pytest.mark.skipif(not shutil.which("pandoc"), reason="pandoc is not installed")
@pytest.mark.parametrize("kind", ["docx", "odt", "epub"])
def test_what_pandoc_writes(prose, kind):
    command = ["pandoc", "--quiet", "-o", f"a.{kind}"]
    subprocess.run(command, input=REPORT, text=True, check=True)
    expected = [
        "The harbour",
        "The old ferry crossed the bay, as R&D said",
        "One gull",
        "Two gulls",
    ]
    assert sorted(prose(f"a.{kind}")) == sorted(
        [*expected, "Name", "Place", "Mira", "York", "It is blue"]
    )


def test_word_s_changes_fields_and_hidden_text_are_left_out(prose):
    def run(text, properties=""):
        return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>\n"

    box = f"<w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent>"
    body = (
        f"<w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>{run('The fer')}{run('ry ', '<w:b/>')}"
        f"<w:del><w:r><w:delText>sank</w:delText></w:r></w:del><w:ins>{run('left')}</w:ins>"
        f"<w:moveFrom>{run('moved')}</w:moveFrom>{run('secret', '<w:vanish/>')}"
        "<w:r><w:instrText> PAGE </w:instrText><w:tab/><w:t>mid</w:t><w:noBreakHyphen/></w:r>"
        + run("day", '<w:vanish w:val="0"/>')
        + f"<mc:Choice><wp:posOffset>9</wp:posOffset>{box}</mc:Choice>"
        + f"<mc:Fallback>{box}</mc:Fallback>"
    )
    name = repacked("letter.docx", word__document_x=f"<w:document><w:p>{body}</w:p></w:document>")
    assert prose(name) == ["The ferry left mid-day", "Boxed"]


def test_writer_s_comments_and_deletions_are_left_out(prose):
    body = (
        "<s:style s:name='H'><s:text-properties t:display='none'/></s:style>"
        "<t:tracked-changes><t:deletion><t:p>Gone</t:p></t:deletion></t:tracked-changes>"
        "<t:h>Title</t:h><t:p>The<t:s/>fer<o:annotation><t:p>Why?</t:p></o:annotation>ry<t:note>"
        "<t:note-citation>1</t:note-citation><t:note-body><t:p>Blue</t:p></t:note-body></t:note>"
        " <t:span t:style-name='H'>secretly</t:span> left</t:p>"
    )
    name = repacked("letter.odt", content_x=f"<o:text>{body}</o:text>")
    assert prose(name) == ["Title", "The ferry left", "Blue"]
    assert [sentence.line for sentence in read(name)] == [1, 2, 3]


def test_archives_that_cannot_be_read_are_refused(refusal, monkeypatch):
    Path("cut.docx").write_bytes(Path("letter.docx").read_bytes()[:500])
    shutil.copy("letter.odt", "other.docx")
    assert "cut.docx" in refusal("cut.docx") and "Word document" in refusal("other.docx")
    Path("locked.docx").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
    assert "encrypted" in refusal("locked.docx")
    manifest = {"META-INF__manifest_x": "<m><f><m:encryption-data m:checksum='a'/></f></m>"}
    assert "encrypted" in refusal(repacked("letter.odt", **manifest))
    listing = {"META-INF__encryption_x": "<e><CipherReference URI='c1.xhtml'/></e>"}
    assert "encrypted" in refusal(repacked("letter.epub", **listing))
    monkeypatch.setattr(binary, "MAX_UNPACKED_BYTES", 10_000)
    assert "limit" in refusal(repacked("letter.odt", content_x=f"<p>{' ' * 20_000}</p>"))


def test_a_sentence_of_a_pdf_runs_over_pages_and_past_their_heads():
    def page(number, *lines):
        return [(770, 9, f"The Harbour, {number}"), *lines, (30, 9, str(number))]

    name = write_pdf(
        page(
            1,
            (600, 18, "Boats"),
            (500, 11, "The old ferry"),
            (487, 11, "crossed"),
            (200, 8, "Blue"),
        ),
        page(2, (600, 11, "the bay"), (500, 11, "Gulls followed")),
        page(3, (600, 18, "Nets")),
    )
    found = [(" ".join(sentence.forms), sentence.line) for sentence in read(name)]
    assert found == [
        ("Boats", 1),
        ("The old ferry crossed the bay", 1),
        ("Blue", 2),
        ("Gulls followed", 2),
        ("Nets", 3),
    ]


def test_a_pdf_that_cannot_be_read_is_refused(refusal):
    assert "OCR" in refusal(write_pdf([], []))
    key = f"<{'ab' * 32}>"
    lock = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O{key}/U{key}>>"
    assert "encrypted" in refusal(write_pdf([(500, 11, "Text")], trailer=lock))
    Path("a.pdf").write_text("%PDF-1.4\nnothing")
    assert "a.pdf" in refusal("a.pdf")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.srt",
            "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}We are\n\n2\n"
            "00:00:02,000 --> 00:00:03,000 X1:9\n<i>12</i>\n\n3\n0:0:4,0 --> 0:0:5,0\n\nat sea.\n",
        ),
        (
            "a.vtt",
            "WEBVTT Title\n\nSTYLE\n::cue {}\n\nfirst\n00:01.000 --> 00:02.000\n<c.red>We</c>"
            "<00:00:01.500> are\n12\n\nNOTE no prose\n\n00:02.000 --> 00:03.000\n<v A>at sea.\n",
        ),
    ],
    ids=["srt", "vtt"],
)
def test_only_the_text_of_cues_is_read(prose, name, text, line_end):
    text = text.replace("\n", line_end)
    assert prose(name, text) == ["We are 12 at sea."]
    tokens = next(read(name)).tokens
    assert [text[each.start : each.end] for each in tokens] == [each.form for each in tokens]


def test_text_that_is_named_as_subtitles_is_refused(prose):
    with pytest.raises(InputError, match="--input-format text"):
        prose("a.srt", "Only words.\n")


def test_a_sentence_of_alto_runs_over_lines_and_pages():
    def block(*lines):
        strings = (line.replace("[", '<String CONTENT="').replace("]", '"/>') for line in lines)
        return (
            f"<TextBlock>{''.join(f'<TextLine>{each}</TextLine>' for each in strings)}</TextBlock>"
        )

    first = block("[Title]") + block("[R&amp;D][in][the][har]\n<HYP CONTENT='-'/>", "[bour]")
    second = f"<TopMargin>{block('[2]')}</TopMargin>{block('[ends]')}"
    text = f"<alto><Description>x</Description><Page>{first}</Page><Page>{second}</Page></alto>"
    Path("a.xml").write_text(text)
    title, sentence = read("a.xml", segmenter=harbour_tagger().pipeline.segmenter)
    assert title.forms == ["Title"] and sentence.forms[-2:] == ["harbour", "ends"]
    assert sentence.text.startswith("R&D in") and sentence.starts[-1] == text.index("ends")


def test_page_xml_is_read_at_one_level(prose):
    def said(*texts):
        return "".join(f"<TextEquiv><Unicode>{text}</Unicode></TextEquiv>" for text in texts)

    words = f"<Word>{said('by')}</Word><Word>{said('words')}</Word>"
    regions = (
        f"<TextLine>{words}{said('By line', 'Bv hne')}</TextLine>{said('Again')}",
        f"<TextLine>{words}</TextLine>{said('Again')}",
        f"<TextLine/>{said('By region')}",
    )
    body = "".join(f"<TextRegion>{region}</TextRegion>" for region in regions)
    body += f"<TextRegion type='page-number'>{said('7')}</TextRegion>"
    assert prose("a.xml", f"<PcGts>{body}</PcGts>") == ["By line", "by words", "By region"]


def test_a_feed_s_summary_does_not_repeat_its_post(prose):
    posts = (
        "<entry><id>1</id><summary>Short</summary><content>&lt;p&gt;Long&lt;/p&gt;</content></entry>"
        "<entry><summary>Alone</summary></entry>"
    )
    text = f'<feed xmlns="http://www.w3.org/2005/Atom">{posts}</feed>'
    assert prose("a.xml", text) == ["Long", "Alone"]
    assert next(read("a.xml")).starts == [text.index("Long")]
