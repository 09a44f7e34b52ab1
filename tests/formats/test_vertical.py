from xml.etree import ElementTree

from tagchain.core.sentence import Multiword, Sentence
from tagchain.corpus.format import Layout
from tagchain.corpus.writing import render

AU = Sentence(
    ["à", "le", "R&D"],
    {"tag": ["ADP", "DET", "NOUN"], "lemma": ["à", "le", "R&D"]},
    [Multiword(0, 2, "au")],
)


def written(sentences, format="vertical", **layout):
    return "".join(render(sentences, format, Layout(**layout)))


def test_a_word_a_line():
    assert written([AU], columns=("word", "lemma")) == "à\tà\nle\tle\nR&D\tR&D\n\n"


def test_treetagger_keeps_tokens_and_reads_back(parsed):
    text = written([AU], "treetagger")
    assert text == "<s>\nau\tADP+DET\tà+le\nR&amp;D\tNOUN\tR&amp;D\n</s>\n"
    (sentence,) = parsed("a.tt", text)
    assert (sentence.forms, sentence.columns["tag"]) == (["au", "R&D"], ["ADP+DET", "NOUN"])


def test_extras_are_further_columns():
    sentence = Sentence(["quai"], {"tag": ["NOUN"], "confidence": ["0.9"]}, values={"rank": "1"})
    assert written([sentence]) == "quai\tNOUN\t0.9\t1\n\n"


def test_structure_lines_are_kept_and_a_line_with_a_tab_is_a_word(parsed):
    text = '<doc id="a">\n<s n="1">\n<formul>\tFO\n<g/>\n.\tYF\n</s>\n<s>\nOui\tUH\n</s>\n'
    sentences = parsed("a.vert", text)
    assert [sentence.forms for sentence in sentences] == [["<formul>", "."], ["Oui"]]
    assert [sentence.starts_document for sentence in sentences] == [True, False]
    assert written(sentences, escaped=False, sentence_marks=True) == text


def test_unmarked_sentences_end_at_punctuation_unless_told(parsed):
    text = (
        "<p>\n"
        + "\n".join(["«", "Dors", "!", "»", "Il", "dort", ".", "Fin"])
        + "\n</p>\n<p>\nSuite\n</p>\n"
    )
    found = [" ".join(sentence.forms) for sentence in parsed("a.vert", text)]
    assert found == ["« Dors ! »", "Il dort .", "Fin", "Suite"]
    assert len(parsed("a.vert", text, sentence_ends="marks")) == 2


def test_sentence_marks_nest_in_the_markup():
    sentences = [
        Sentence(["a", "b", "c"], markup=[(0, "<p>"), (0, "<b>"), (1, "</b>"), (2, "<i>")]),
        Sentence(["d", "<"], markup=[(1, "</i>"), (2, "</p>")]),
    ]
    text = written(sentences, columns=("form",), sentence_marks=True)
    assert "".join(text.split()) == "<p><s><b>a</b>b</s><i><s>c</s><s>d</s></i><s>&lt;</s></p>"
    assert "".join(ElementTree.fromstring(text).itertext()).split() == list("abcd<")
