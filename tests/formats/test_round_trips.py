"""Each writer has a reader that gives back all that its format has room for."""

import random

import pytest

from tagchain.core.chunks import token_forms
from tagchain.core.sentence import Multiword, Sentence
from tagchain.core.span_labels import Chunk, labels_for
from tagchain.corpus.format import Layout
from tagchain.corpus.writing import render

FORMS = ["a", "été", "#", "_", "<s>", "&amp;", '"', "1-2", "a/b", "京", "🙂", "\\", "a|b", "."]


def random_sentences(seed, contractions):
    generator, offset, sentences = random.Random(seed), 0, []
    for _ in range(40):
        sentence = Sentence([], starts=[], ends=[], spaces=[])
        for form in generator.choices(FORMS, k=generator.randint(1, 6)):
            if contractions and generator.random() < 0.2:
                sentence.multiwords.append(Multiword(len(sentence), len(sentence) + 2, form))
                sentence.forms.append("de")
            sentence.forms.append(form)
            sentence.starts.append(offset)
            sentence.ends.append(offset := offset + len(form))
            sentence.spaces.append(generator.choice(["", " ", " ", "\n "]))
        sentence.spaces[-1] = " "
        size = len(sentence)
        sentence.columns = {
            "xpos": (tags := generator.choices(["N", "A/B", "$", "<"], k=size)),
            "tag": tags,
            "lemma": generator.choices(FORMS, k=size),
            "chunk": labels_for([Chunk("GN", generator.randrange(size), size)], size),
        }
        sentences.append(sentence)
    return sentences


VIEWS = {
    "words": lambda sentence: sentence.forms,
    "tokens": token_forms,
    "spacing": lambda sentence: sentence.spaced(),
    "places": lambda sentence: (sentence.starts, sentence.ends, sentence.spaces),
    "tags": lambda sentence: sentence.columns.get("tag") or sentence.columns["xpos"],
    "lemmas": lambda sentence: sentence.columns["lemma"],
    "spans": lambda sentence: [(span[0], *span[-2:]) for span in sentence.spans],
}
COLUMNS = ("form", "tag", "lemma", "chunk")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("format", "contractions", "kept"),
    [
        ("conllu", True, "words tokens spacing tags lemmas spans"),
        ("jsonl", True, "words tokens places tags lemmas spans"),
        ("json", True, "words tokens places tags lemmas spans"),
        ("vertical", True, "words tags lemmas"),
        ("vertical", False, "spacing"),
        ("treetagger", True, "tokens"),
        ("treetagger", False, "words tags lemmas"),
        ("slash", True, "words tags"),
        ("tokens", True, "words"),
        ("bio", False, "words tags spans"),
        ("inline", False, "words spans"),
        ("easy", False, "words spans"),
    ],
)
def test_a_reader_inverts_its_writer(parsed, format, contractions, kept, seed):
    sentences = random_sentences(seed, contractions)
    columns = COLUMNS if format in ("vertical", "treetagger") else None
    text = render(sentences, format, Layout(columns, sentence_marks=True))
    found = parsed("again", text, format, columns=columns)
    for view in map(VIEWS.get, kept.split()):
        assert list(map(view, found)) == list(map(view, sentences))
