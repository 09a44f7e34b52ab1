"""XML comes back as the same document. ElementTree, which shares none of our code, is the judge."""

import gzip
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harbour import PROSE, harbour_tagger, run
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tagchain.batch.job import Job
from tagchain.batch.stream import tag_files
from tagchain.corpus.reading import read
from tagchain.corpus.source import Source
from tagchain.corpus.tagged import load_corpora

TEI = "{http://www.tei-c.org/ns/1.0}"


def annotated(text, portion=Source.portion):
    Path("in.xml").write_bytes(text.encode())
    tag_files(Job(harbour_tagger(), Source("xml", portion=portion), "xml"), ["in.xml"], "out.xml")
    return Path("out.xml").read_bytes().decode()


def without_values(text):
    return re.sub(r' (lemma|pos|msd|norm)="[^"]*"', "", text)


def without_additions(text):
    """In these tests, an <s> or <w> of the input has the attribute n."""

    def events(element):
        name = element.tag.rpartition("}")[2]
        attributes = dict(element.attrib)
        is_added = name in ("s", "w", "pc") and "n" not in attributes
        for attribute in ("lemma", "pos", "msd", "norm") if name in ("w", "pc") else ():
            attributes.pop(attribute, None)
        yield from () if is_added else [(element.tag, attributes)]
        yield from element.text or ""
        for child in element:
            yield from events(child)
            yield from child.tail or ""
        yield from () if is_added else [("end", element.tag)]

    return list(events(ElementTree.fromstring(text.encode())))


def test_tei_gets_sentences_words_and_punctuation(tag):
    tag("tei.xml", "-o", "out.xml")
    output = Path("out.xml").read_text()
    assert re.sub("</?(s|w|pc)>", "", without_values(output)) == Path("tei.xml").read_text()
    first = ElementTree.fromstring(output).find(".//p/s")
    assert first.find("hi/w").attrib["lemma"] == "à+le"
    assert first.find("hi/w").attrib["pos"] == "ADP+DET"
    assert first.find("hi/w[2]").attrib == {"lemma": "port", "pos": "NOUN", "msd": "Number=Sing"}
    assert first.find("pc").attrib == {"lemma": ".", "pos": "PUNCT"}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<hi>L</hi>e port", "<s><w><hi>L</hi>e</w> <w>port</w></s>"),
        ("<hi>Le</hi> po<hi>rt</hi>", "<s><hi><w>Le</w></hi> <w>po<hi>rt</hi></w></s>"),
        (
            "<hi>Le po</hi>rt",
            '<s><hi><w>Le</w> <w part="I">po</w></hi><w part="F">rt</w></s>',
        ),
        (
            "<l>Le</l><l>port</l>",
            '<l><s part="I"><w>Le</w></s></l><l><s part="F"><w>port</w></s></l>',
        ),
        (
            "Le<note>va</note> port",
            "<s><w>Le</w><note><s><w>va</w></s></note> <w>port</w></s>",
        ),
        (
            "<choice><sic>Lé</sic><corr>Le</corr></choice> port",
            "<s><choice><sic>Lé</sic><corr><w>Le</w></corr></choice> <w>port</w></s>",
        ),
        ("<s>Le</s> <w>la porte</w>", "<s><w>Le</w></s> <s><w>la porte</w></s>"),
    ],
    ids=range(7),
)
def test_added_elements_nest_in_those_of_the_input(body, expected):
    output = without_values(annotated(f"<TEI>{body}</TEI>"))
    assert output.replace("pc>", "w>") == f"<TEI>{expected}</TEI>"


def test_what_the_input_says_of_a_word_is_kept():
    output = annotated("<TEI><s><w pos='ART'>Les</w> <w lemma='nef'>bateaux</w></s></TEI>")
    assert """<w pos='ART' lemma="le">""" in output
    assert """<w lemma='nef' pos="NOUN" msd="Number=Plur">""" in output


@pytest.mark.parametrize(
    "name", ["cdata", "doctype", "attr-gt", "pi", "prefixed", "latin1", "inword"]
)
def test_the_cases_come_back(tag, name):
    tag(f"{name}.xml", "-o", "out.xml")
    given = Path(f"{name}.xml").read_bytes()
    output = ElementTree.parse("out.xml").getroot()
    original = ElementTree.tostring(ElementTree.fromstring(given), "unicode")
    assert without_additions(Path("out.xml").read_text()) == without_additions(original)
    namespace = output.tag[: output.tag.find("}") + 1]
    assert output.find(f".//{namespace}s/{namespace}w") is not None


def test_in_xhtml_the_added_elements_are_in_tei_s_namespace():
    output = annotated('<html xmlns="http://www.w3.org/1999/xhtml"><p>Il <s>va</s>.</p></html>')
    assert [word.text for word in ElementTree.fromstring(output).iter(f"{TEI}w")] == ["Il", "va"]
    assert annotated(output) == output


LEAVES = [
    *("Il", "va", "au", "po", "rt", "é", "Le ", ". ", "!", " ", " ", "\n", "\r\n\r\n", "12 500"),
    *("-", "&amp;", "&#233;", "&two;", "&rich;", "&none;", "<![CDATA[a <b. C]]>", "\u00a0"),
    *("<lb/>", '<lb break="no"/>', "<!-- <p> -->", "<?pi > ?>", "<gap/>"),
    *('<w n="1" pos="X">va</w>', '<pc n="1">-</pc>', "<![CDATA[<w>a</w>]]>", "<!--<w>a</w>-->"),
]
ELEMENTS = [
    *("hi", "hi", "hi rend='a>b'", "p", "l", "note", "del", "choice", "corr", "other"),
    *("stage", "idno", "persName", "cit"),
    *("s n='1'", "w n='1'", "w n='1' part='F'", "s n='1' part='F'"),
]
DOCTYPE = (
    '<!DOCTYPE x [<!ENTITY two "le port"><!ENTITY rich "a <hi>b</hi><lb/>"><!ENTITY none "">]>'
)
CONTENT = st.recursive(
    st.lists(st.sampled_from(LEAVES), max_size=4).map("".join),
    lambda inner: st.lists(
        inner
        | st.builds(
            lambda e, text: f"<{e}>{text}</{e.split()[0]}>", st.sampled_from(ELEMENTS), inner
        ),
        min_size=2,
        max_size=4,
    ).map("".join),
    max_leaves=12,
)


@settings(
    derandomize=True,
    deadline=None,
    max_examples=200,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],
)
@given(CONTENT, st.sampled_from(["TEI", "doc"]), st.sampled_from([10, Source.portion]))
def test_nothing_is_lost_and_a_second_run_changes_nothing(content, root, portion):
    text = f"{DOCTYPE}\n<{root}>{content}</{root}>"
    output = annotated(text, portion)
    letters = "".join(token.form for sentence in read("in.xml") for token in sentence.tokens)
    assert without_additions(output) == without_additions(text)
    assert annotated(output, portion) == output
    again = "".join(token.form for sentence in read("out.xml") for token in sentence.tokens)
    assert sorted(filter(str.isalnum, again)) == sorted(filter(str.isalnum, letters))


def test_a_novel_comes_back_byte_for_byte(corpora):
    text = gzip.decompress((corpora / "documents/nanon.xml.gz").read_bytes()).decode()
    output = annotated(text)
    assert re.sub(r"</?(s|w|pc)( [^<>]*)?>", "", output) == text
    root = ElementTree.fromstring(output.encode())
    assert root.find(f"{TEI}teiHeader//{TEI}w") is None
    tokens = [each for each in root.iter() if each.tag in (f"{TEI}w", f"{TEI}pc")]
    marked = "".join(text for token in tokens for text in token.itertext())
    body = "".join(root.find(f"{TEI}text").itertext())
    assert "".join(marked.split()) == "".join(body.split())
    assert annotated(output) == output


@pytest.mark.parametrize(("text", "paragraphs"), [(f"{PROSE}\n\nR&D <3", 2), ("", 1)])
def test_other_input_gives_a_new_tei_document(tag, text, paragraphs):
    tag("-o", "new.xml", input=text)
    body = ElementTree.parse("new.xml").find(f"{TEI}text/{TEI}body")
    assert len(body.findall(f"{TEI}p")) == paragraphs
    assert "".join(body.itertext()).split() == text.split()
    assert annotated(output := Path("new.xml").read_text()) == output


@pytest.mark.parametrize("suffix", ["txt", "xml"])
def test_our_own_xml_reads_back_to_the_same_words_and_tags(tag, suffix):
    def words(name):
        return [
            (each.multiwords, [(w.form, w.lemma, w.upos, w.feats) for w in each.words])
            for each in load_corpora([name])[0][0].sentences
        ]

    text = f"{PROSE} Au port, 1+1 va au C++." * 3
    marked = text.replace("bateaux", "<persName>bateau</persName>x").replace("la ", "la<stage/> ")
    Path(f"in.{suffix}").write_text(text if suffix == "txt" else f"<TEI><p>{marked}</p></TEI>")
    tag(f"in.{suffix}", "-o", "own.xml")
    tag(f"in.{suffix}", "-o", "own.conllu")
    assert words("own.xml") == words("own.conllu")
    assert tag("own.xml", "--keep-tags") == tag("own.xml")
    found = (
        run("find", '[upos="ADP"]', f"own.{end}", "--count", "word") for end in ("xml", "conllu")
    )
    assert next(found).stdout == next(found).stdout != ""
    assert run("train", "own.xml", "-o", "own.model", "-n", 2).exit_code == 0
    assert run("evaluate", "-m", "own.model", "own.xml").exit_code == 0
    assert run("audit", "own.xml").exit_code == 0


def test_a_word_that_a_line_end_breaks_reads_back_as_it_was_tagged(tag):
    Path("a.xml").write_text("<TEI><p>Les ba-\n<lb/>teaux dor¬<lb/>ment en A-<lb/>4</p></TEI>")
    tag("a.xml", "-o", "own.xml")
    forms = [form for sentence in read("own.xml") for form in sentence.forms]
    assert forms == tag("a.xml", "--output-format", "tokens").split()
    assert forms[1:3] == ["bateaux", "dorment"]


def test_tags_that_are_not_upos_read_back_as_plain_tags():
    Path("a.xml").write_text("<TEI><s><w pos='PPS+BEZ'>he's</w> <w pos='RB'>here</w></s></TEI>")
    assert next(read("a.xml")).columns == {"tag": ["PPS+BEZ", "RB"]}


def test_easy_stays_easy(tag):
    Path("easy.xml").write_text("<DOCUMENT><E id='E1'><F>Il</F></E></DOCUMENT>")
    tag("easy.xml", "-o", "out.xml")
    assert ElementTree.parse("out.xml").find("E/F").text == "Il"


def test_two_documents_cannot_share_an_output(tag, refusal):
    assert "-o FOLDER/" in refusal("tei.xml", "pi.xml", "-o", "both.xml")
    tag("tei.xml", "pi.xml", "-o", "out/", "--output-format", "xml")
    assert "<?pi a > b ?><p><s>" in Path("out/pi.xml").read_text()
