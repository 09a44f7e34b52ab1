"""Schemes of span labels, against seqeval and against enumeration."""

import random
from itertools import pairwise, product

import numpy as np
import pytest
from seqeval.metrics.sequence_labeling import get_entities

from tagchain.core.sentence import Multiword, Sentence
from tagchain.core.span_labels import Span, chunks_in
from tagchain.core.spans import (
    Scheme,
    impossible_pairs,
    move_labels_to_tag,
    recognise_scheme,
    relabel,
)
from tagchain.corpus.reading import read
from tagchain.corpus.writing import render
from tagchain.errors import ModelError
from tagchain.storage.section import Section

BIOES = [f"{prefix}-{name}" for name in ("LOC", "creative-work") for prefix in "BIES"] + ["O"]
EXAMPLES = {
    "BIO": "B-X I-X I-X B-X O B-X B-Y I-Y",
    "IOB1": "I-X I-X I-X B-X O I-X I-Y I-Y",
    "BIOES": "B-X I-X E-X S-X O S-X B-Y E-Y",
    "BILOU": "B-X I-X L-X U-X O U-X B-Y L-Y",
}


def random_sentences():
    chance = random.Random(0)
    return [chance.choices(BIOES, k=chance.randrange(7)) for _ in range(400)]


@pytest.mark.parametrize("scheme", EXAMPLES)
def test_each_scheme_is_recognised_and_written_from_any_other(scheme):
    assert recognise_scheme([EXAMPLES[scheme].split()]) == Scheme(scheme)
    for example in EXAMPLES.values():
        assert relabel(example.split(), scheme) == EXAMPLES[scheme].split()


@pytest.mark.parametrize("labels", ["NOUN VERB", "O O", "B-X NOUN", "I-X E-X", "_", ""])
def test_other_tags_have_no_scheme(labels):
    assert recognise_scheme([labels.split()]) is None


def test_a_slip_does_not_change_the_scheme():
    assert recognise_scheme([["B-X", "O", "I-X"], ["B-X", "_", "I-X"]]) == Scheme("BIO")


def test_any_sequence_is_read_as_seqeval_reads_it():
    for labels in random_sentences():
        assert [(n, first, end - 1) for n, first, end in chunks_in(labels)] == get_entities(labels)


@pytest.mark.parametrize("scheme", EXAMPLES)
def test_a_batch_is_written_as_its_sentences_are(scheme):
    sentences = random_sentences()
    tags = np.array([BIOES.index(label) for labels in sentences for label in labels], np.int32)
    columns = Scheme(scheme).columns(BIOES, tags, np.cumsum([0, *map(len, sentences)]))
    for name, written in ("tag", scheme), ("chunk", "BIO"):
        assert columns[name].cells() == [x for each in sentences for x in relabel(each, written)]


def test_the_possible_sequences_are_those_that_spell_spans():
    impossible, mark = impossible_pairs(BIOES), len(BIOES)
    for tags in product(range(mark), repeat=3):
        labels = [BIOES[tag] for tag in tags]
        forbidden = any(impossible[pair] for pair in pairwise([mark, *tags, mark]))
        assert forbidden == (relabel(labels) != labels)


def test_a_scheme_is_saved_and_needs_bioes_tags():
    section = Section(Scheme("IOB1").to_fields())
    assert Scheme.from_section(section, BIOES) == Scheme("IOB1")
    with pytest.raises(ModelError, match="damaged"):
        Scheme.from_section(section, ["NOUN"])


def test_a_span_has_the_offsets_of_its_tokens():
    sentence = Sentence(
        ["à", "Pont", "de", "le", "Gard"],
        {"chunk": ["O", "B-LOC", "I-LOC", "I-LOC", "I-LOC"]},
        [Multiword(2, 4, "du")],
        starts=[0, 2, 8, 11],
        ends=[1, 6, 10, 15],
        spaces=[" ", "  ", " ", ""],
    )
    assert sentence.spans == [Span("LOC", "Pont  du Gard", 2, 15, 1, 5)]


@pytest.mark.parametrize("text", ["Ada\tS-PER\n\n", "Ada\tNNP\tI-NP\tI-PER\nran\tVBD\tI-VP\tO\n\n"])
def test_bio_keeps_its_columns_and_its_scheme(tmp_path, text):
    (tmp_path / "names.bio").write_text(text)
    (sentence,) = read(tmp_path / "names.bio")
    move_labels_to_tag(sentence)
    assert "".join(render([sentence], "bio")) == text
