"""The prose that is read from XML, HTML and Markdown."""

from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harbour import harbour_tagger, run

from tagchain.corpus.markup import prose as gathering
from tagchain.corpus.raw import read_passages
from tagchain.corpus.reading import parse, read
from tagchain.corpus.source import Source
from tagchain.errors import InputError

CASES = {
    "inword.xml": ["Le bateau du XIXe siècle est magnifique.", "Il a aimé Mme Roux."],
    "cdata.xml": ["Il va au port.", "Elle dort."],
    "doctype.xml": ["Il lit Victor Hugo au port."],
    "attr-gt.xml": ["Il va au port."],
    "pi.xml": ["Il dort."],
    "prefixed.xml": ["Chapitre premier", "Il va au port", "Elle dort"],
    "latin1.xml": ["Il va déjà au port."],
    "h.html": ["Le chat dort ici é © 2020.", "Il lit."],
}
LOSSES = {
    "tei-sourcedoc.xml": "The mill burned down .",
    "tei-not-sign.xml": "The governor spoke about the harbour .",
    "tei-ruby.xml": "東 京 に 行 く 。",
    "implied-thead.html": "The first row is shown .",
    "implied-li.html": "The second item is shown .",
    "open-svg.html": "The shop opens at nine . It closes at six .",
    "ruby.html": "東 京 に 行 く 。",
    "charset-comment.html": "Le café est fermé .",
    "inline-code.md": "Call open before you use read .",
    "front-matter.md": "The first part is here . The second part is here .",
}


@pytest.mark.parametrize("name", LOSSES)
def test_all_the_prose_is_read_and_only_once(name):
    sentences = read(name, segmenter=harbour_tagger().pipeline.segmenter)
    assert " ".join(form for sentence in sentences for form in sentence.forms) == LOSSES[name]


def test_xml_with_no_prose_gets_a_message(model):
    assert "no text" in run("tag", "-m", model, "no-prose.xml").stderr.lower()


def test_a_transcription_of_the_source_is_read_if_there_is_no_other_text(prose):
    lines = "<surface><line>Il dort</line><line>ici.</line></surface>"
    assert prose("a.xml", f"<TEI><sourceDoc>{lines}</sourceDoc></TEI>") == ["Il dort ici."]


def test_inline_code_is_one_token_and_text_between_rules_is_no_front_matter():
    Path("a.md").write_text("Use `` a < `b` `` now\n\n---\nkey: kept\n---\n")
    assert [each.forms for each in read("a.md")] == [
        ["Use", "a < `b`", "now"],
        ["key", ":", "kept"],
    ]


@pytest.mark.parametrize("name", CASES)
def test_the_cases_are_read_as_their_parsers_read_them(prose, name):
    assert prose(name) == CASES[name]


@pytest.mark.parametrize("name", [name for name in CASES if name.endswith(".xml")])
def test_treetagger_output_is_well_formed_and_declares_its_encoding_truly(tag, name):
    output = tag(name, "--output-format", "treetagger", "--output-columns", "form")
    text = "".join(ElementTree.fromstring(output.encode()).itertext())
    assert "".join(text.split()) == "".join(CASES[name]).replace(" ", "")


@pytest.mark.parametrize(
    ("body", "sentences"),
    [
        ("<p>Il dort<note>Ou non.</note> ici.</p>", ["Il dort ici.", "Ou non."]),
        (
            "<p>Un<note>A<note><p>B</p></note> b</note>deux</p><p>C</p>",
            ["Un deux", "A b", "B", "C"],
        ),
        ("<p>Il <choice> <sic>drot</sic> <corr>dort</corr> </choice>.</p>", ["Il dort."]),
        ("<p><choice><expan>Sieur</expan><abbr>Sr</abbr></choice> Roux</p>", ["Sieur Roux"]),
        ("<p>Il <app><lem>lit</lem> <rdg>rit</rdg></app> ici</p>", ["Il lit ici"]),
        ("<p>Il <subst> <del>r</del> <add>l</add> </subst>it</p>", ["Il lit"]),
        ('<p>ba\n<pb break="no"/><fw>12</fw>\n<lb/>teau<lb/>bleu</p>', ["bateau bleu"]),
        ("<p>Il dort\n\n<pb/>\n\nici.</p>", ["Il dort ici."]),
        ("<lg><l>La mer</l><l>est grise.</l></lg>", ["La mer est grise."]),
        (
            "<sp><speaker>Léa</speaker><p>Viens<stage>bas</stage> ici</p></sp>",
            ["Léa", "Viens ici", "bas"],
        ),
        ("<p><s>Il dort. On lit.</s><s>Fin</s> Oui</p>", ["Il dort. On lit.", "Fin", "Oui"]),
        ("<p><forename>Léa</forename><surname>Roux</surname> dort</p>", ["Léa Roux dort"]),
        (
            '<p>Le port<ref target="#n1">1</ref>, les <name>Roux</name>s</p>',
            ["Le port 1, les Rouxs"],
        ),
        ("<p><expan>d<am>~</am><ex>omin</ex>us</expan></p>", ["dominus"]),
    ],
    ids=range(14),
)
def test_tei_is_read_as_the_guidelines_say(prose, body, sentences):
    header = "<teiHeader><title>Titre</title></teiHeader>"
    assert prose("a.xml", f"<TEI>{header}<text>{body}</text></TEI>") == sentences


def test_a_menu_has_a_word_for_each_link_and_hidden_text_has_none(prose):
    page = '<nav><a href="/">Accueil</a><a href="c">Contact</a></nav><p style="display: none">Non'
    assert prose("a.html", page) == ["Accueil Contact"]


def test_markdown_s_footnotes_are_prose_and_their_labels_are_not(prose):
    text = "- [x] Il lit[^a] ici\n\n[^a]: Ibid\n[^b]: b est\n    loin\n"
    assert prose("a.md", text) == ["Il lit ici", "Ibid", "b est loin"]
    tokens = [token for sentence in read("a.md") for token in sentence.tokens]
    assert [text[token.start : token.end] for token in tokens] == [t.form for t in tokens]
    assert tokens[4].start == text.index("b est")


def test_further_elements_can_be_skipped(tag):
    body = "<head>Titre</head><p>Il <choice><orig>estoit</orig><reg>était</reg></choice></p>"
    options = "--skip", "head", "--skip", "tei:reg", "--output-format", "tokens"
    assert tag(*options, input=f"<TEI>{body}</TEI>") == "Il estoit\n"


def test_unknown_elements_are_fields_among_elements_and_inline_among_text(prose):
    text = "<avis><sujet>Le port</sujet><corps>Il est <gras>très</gras> loin</corps></avis>"
    assert prose("a.xml", text) == ["Le port", "Il est très loin"]


@pytest.mark.parametrize("word", ["{}", "<w>{}</w>"])
@pytest.mark.parametrize("hyphen", "-¬")
def test_a_word_that_a_line_break_hyphenates_is_whole(word, hyphen):
    broken = word.format(f'gouver{hyphen}\n<lb break="no"/>nement'), word.format("A-<lb/>4")
    Path("a.xml").write_text(f"<TEI><p>Le {broken[0]} {broken[1]}</p></TEI>")
    forms = next(read("a.xml", segmenter=harbour_tagger().pipeline.segmenter)).forms
    assert forms[:2] == ["Le", "gouvernement"] and "".join(forms[2:]) == "A-4"


def test_a_not_sign_that_is_a_word_s_whole_text_stays():
    Path("a.xml").write_text("<TEI><p><w>a</w><pc>¬</pc><lb/><w>b</w></p></TEI>")
    assert next(read("a.xml")).forms == ["a", "¬", "b"]


def test_the_words_of_the_input_are_tokens():
    Path("a.xml").write_text("<p><w>parce\n que</w> <w>12</w> 500 <w>Il</w><w>dort.</w></p>")
    assert next(read("a.xml")).forms == ["parce que", "12", "500", "Il", "dort."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<p>Il dort.\n<hi></p>", "line 2: is not well-formed XML .mismatched tag"),
        ("<p>Il dort.</p>\n<!-- et puis", "line 2: is not well-formed"),
        (
            '<!DOCTYPE p [<!ENTITY e SYSTEM "amp.txt">]>\n<p>&e;</p>',
            "line 2: .* nothing is fetched",
        ),
        ('<!DOCTYPE p SYSTEM "p.dtd">\n<p>&eacute;\n&mine;</p>', "line 3: &mine; is not declared"),
        (
            f'<!DOCTYPE p [<!ENTITY e0 "{"ha " * 99}">'
            + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 9}">' for n in range(9))
            + "]>\n<p>&e9;</p>",
            "line 2: its entities make it",
        ),
        ("<p>" * 2000 + "</p>" * 2000, "nest more than"),
    ],
    ids=range(6),
)
def test_bad_xml_is_refused_with_its_line(prose, text, message):
    with pytest.raises(InputError, match=message):
        prose("a.xml", text)


def test_html_is_read_as_a_browser_shows_it(prose):
    text = (
        "<!DOCTYPE html><title>Le port</title><style>p>a{}</style><script>a<b</script>"
        "<ul><li>Un<li>D<b>eu</b>x <s>ou</s>\n\ntrois</ul></i><p hidden>Rien<p>1 < 2<![if x]>"
        "<table><tr><td>Ici<td>Caf&eacutes</table>Fin<br>\n<br>Suite"
    )
    expected = ["Le port", "Un", "Deux ou trois", "1 < 2", "Ici", "Cafés", "Fin", "Suite"]
    assert prose("a.html", text) == expected
    with pytest.raises(InputError, match=r"line 2: .* is not closed"):
        prose("a.html", "<p>Il dort.\n<!-- et puis")


def test_html_is_read_in_the_encoding_that_it_declares(prose):
    Path("a.html").write_bytes('<html>\n<meta charset="windows-1252"><p>L’été'.encode("cp1252"))
    assert prose("a.html") == ["L’été"]


def test_an_encoding_that_is_given_overrides_the_declared_one(prose):
    text = '<?xml version="1.0" encoding="ISO-8859-1"?><p>été</p>'
    assert prose("a.xml", text, encoding="utf-8") == ["été"]


MARKDOWN = """---
title: Rien
---
# Le port
Il **do**rt `x = 1` sur [le quai](http://a.fr/quai "quai")
du quai &amp; lit \\*.

```python
print("rien")
```
- Un point
- Deux ![image](a.png)

| Nom | Lieu |
|---|---|
| Léa | Brest |

<p>Du <b>HTML</b></p>
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_markdown_leaves_out_blocks_of_code_and_links(prose, line_end):
    assert prose("a.md", MARKDOWN.replace("\n", line_end)) == [
        *("Le port", "Il dort x = 1 sur le quai du quai & lit *.", "Un point", "Deux"),
        *("Nom", "Lieu", "Léa", "Brest", "Du HTML"),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.xml",
            "<TEI>\r\n<p>L&#x27;été<note>Où\r\nça</note> <![CDATA[R&D]]></p>\r\n<p>Fin</p></TEI>",
        ),
        ("a.html", "<p>L&#x27;été\n  <i>dure</i>\n<p>R&amp;D\n<p>Fin"),
        ("a.md", "# Été\n[quai](quai) quai\n\n|a|\n|-|\n|b \\| c d|\n\n> Fin"),
    ],
    ids=range(3),
)
def test_offsets_and_lines_are_those_of_the_file(name, text):
    Path(name).write_bytes(text.encode())
    for sentence in read(name):
        assert [unescape(text[t.start : t.end]) for t in sentence.tokens] == sentence.forms
        assert sentence.line == text.count("\n", 0, sentence.starts[0]) + 1
    assert sentence.starts == [text.index("Fin")]


@pytest.mark.parametrize("name", [*CASES, "tei.xml"])
def test_the_result_does_not_depend_on_how_the_text_arrives(name):
    text = Path(name).read_text("latin-1" if "latin" in name else "utf-8")
    source = Source(name.partition(".")[2])
    assert list(parse(text, source)) == list(parse([text], source))


@pytest.mark.parametrize("format", ["xml", "html"])
@pytest.mark.parametrize("unit", ["<p>Il dort ici.</p>", "Il dort ici. ", "<script>a</script>"])
def test_a_large_document_comes_in_small_portions(monkeypatch, format, unit):
    monkeypatch.setattr(gathering, "LONGEST_PARAGRAPH", 300)
    pieces = ["<doc>", *[unit * 5] * 200, "</doc>"]
    portions = list(read_passages(pieces, Source(format, portion=200)))
    written = [portion.tree.text[portion.start :] for portion in portions]
    assert format == "html" or "".join(written) == "".join(pieces)
    assert max(map(len, written)) < 1500
    assert all(portion.text.strip()[-1:] in "." for portion in portions)


def test_a_hidden_element_stays_hidden_over_several_portions():
    page = f"<p>Oui<section hidden>{'<div><div>Non</div>non</div>' * 40}</section><p>Fin"
    portions = read_passages([page], Source("html", portion=50))
    assert "".join(portion.text for portion in portions).split() == ["Oui", "Fin"]


@pytest.mark.parametrize("name", ["lt.txt", "frag.txt"])
def test_a_text_file_loses_no_word_and_its_markup_gets_a_message(model, name):
    result = run("tag", "-m", model, name, "--output-format", "tokens", "--no-expand")
    assert "".join(result.stdout.split()) == "".join(Path(name).read_text().split())
    assert "--markup" in result.stderr


def test_text_on_standard_input_is_not_markup_for_starting_with_a_tag(tag):
    assert " and " in tag("--output-format", "tokens", input=Path("lt.txt").read_text())
