import re
import subprocess
import sys
from html import unescape
from pathlib import Path

import pytest

from tagchain.corpus.writing import render

TEXT = "  L’eau\u00a0!\tElle  monte\r\nencore.\u2028Oui | non \\ 12 500.\n\n\n\nFin.\n\n\n"
XML = '<!-- a -->\n<doc\n n="1"><p>L&apos;<i>été</i> dure. <!-- a > b -->R&amp;D</p></doc>\n'
UNESCAPED = {"s": " ", "t": "\t", "r": "\r", "n": "\n", "p": "|", "\\": "\\"}


def rebuilt(conllu):
    def space(escaped):
        pattern = r"\\u(....)|\\(.)"
        return re.sub(pattern, lambda m: UNESCAPED.get(m[2]) or chr(int(m[1], 16)), escaped)

    text = ""
    for row in re.findall(r"^\d.*", conllu, re.MULTILINE):
        _, form, *_, items = row.split("\t")
        misc = dict(item.split("=", 1) for item in items.split("|"))
        text += space(misc.get("SpacesBefore", ""))
        assert misc["TokenRange"] == f"{len(text)}:{len(text) + len(form)}"
        text += form + ("" if "SpaceAfter" in misc else space(misc.get("SpacesAfter", " ")))
    return text


@pytest.mark.parametrize("format", ["text", "lines"])
def test_the_input_can_be_rebuilt_from_conllu_and_from_jsonl(parsed, format):
    sentences = parsed("a", TEXT, format)
    assert rebuilt("".join(render(sentences))) == TEXT
    assert rebuilt("".join(render(parsed("a.jsonl", "".join(render(sentences, "jsonl")))))) == TEXT


def test_the_output_passes_udvalidate(parsed, saved):
    path = saved("out.conllu", "".join(render(parsed("a.txt", TEXT) + parsed("a.xml", XML))))
    command = [Path(sys.executable).with_name("udvalidate"), "--lang", "fr", "--level", "1", path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_markup_is_set_aside_and_offsets_refer_to_the_file(parsed):
    sentences = parsed("a.xml", XML)
    assert [sentence.text for sentence in sentences] == ["L'été dure.", "R&D"]
    tokens = [token for sentence in sentences for token in sentence.tokens]
    assert [unescape(XML[token.start : token.end]) for token in tokens] == [t.form for t in tokens]
    assert '<doc n="1">' in [tag for _, tag in sentences[0].markup]


def test_markup_in_plain_text_must_be_asked_for(parsed):
    text = "Il dort <b>bien</b> ici"
    assert "b" in "".join(parsed("a.txt", text)[0].forms[2:4])
    assert parsed("a.txt", text, markup=True)[0].forms == ["Il", "dort", "bien", "ici"]
    lines = parsed("a.lines", "<p>Il dort. On\nlit<p>ici", markup=True)
    assert [sentence.text for sentence in lines] == ["Il dort. On", "lit ici"]
