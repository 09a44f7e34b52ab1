"""Lexicons are read as they come, and compile to a minimal transducer that says the same."""

import random

import numpy as np
import pytest

from tagchain.core.tagset import Tag
from tagchain.errors import InputError, ModelError
from tagchain.morphology.lexicon import Lexicon, read_lexicon
from tagchain.morphology.morphology import Category, Morphology
from tagchain.morphology.transducer import UNLISTED, Transducer
from tagchain.storage.section import Section

ENTRIES = [("dort", "V", "dormir"), ("dors", "V", "dormir"), ("chats", "N", "chat")]


def read(tmp_path, text):
    (tmp_path / "lexicon").write_bytes(text.encode())
    return read_lexicon(tmp_path / "lexicon")


def morphology_of(entries):
    return Morphology.of([Lexicon.of((f, Category(c, c), lemma) for f, c, lemma in entries)])


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{f}\t{c}\t{l}\n"),
        ("", "{f}\t{l}\t{c}\n"),
        ("", "{f}\t{c}\t{l}\t3s\n"),
        ("", "{f}\t12\t{c}\t{l}\n"),
        ("", "{l}\t{f}\t{c};PRS;3\n\n"),
        ("", "{f}\t{c} {l}\n"),
        ("", "{f} {c} {l}\n"),
        ("\ufeff", "{f},{c},{l}\r\n"),
        ("Lemma;POS;Word form\n", '"{l}";"{c}";"{f}"\n'),
        ("My words\t\t\n\t\t\nword\ttag\tlemma\n", "{f}\t{c}\t{l}\nword\ttag\tlemma\n"),
    ],
)
def test_columns_are_found_by_header_or_content(tmp_path, header, row):
    forms, categories, lemmas = read(
        tmp_path, header + "".join(row.format(f=f, c=c, l=lemma) for f, c, lemma in ENTRIES)
    )
    assert list(zip(forms, (c.coarse for c in categories), lemmas, strict=True)) == ENTRIES
    assert {category.tag for category in categories} == {None}


def test_a_treetagger_line_holds_several_entries(tmp_path):
    lexicon = read(tmp_path, "walks\tNNS walk\tVBZ\twalk\nran\tVBD run\n12\tCD @card@\n")
    assert list(lexicon.forms) == ["walks", "walks", "ran", "12"]
    assert [category.fine for category in lexicon.categories] == ["NNS", "VBZ", "VBD", "CD"]
    assert list(lexicon.lemmas) == ["walk", "walk", "run", ""]


def test_a_gloss_is_not_a_lemma(tmp_path):
    assert not any(read(tmp_path, "chats\tN\tpets\ndort\tV\tsleeps\n").lemmas)


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        ("ran\trun\tVERB\tVerbForm=Fin|Tense=Past\n", ("VERB", "_", "Tense=Past|VerbForm=Fin")),
        ("ran\trun\tVERB\tVBD\tTense=Past|*\n", ("VERB", "VBD", "Tense=Past|*")),
        ("ran\tVERB|Tense=Past\n", ("VERB", "_", "Tense=Past")),
    ],
)
def test_upos_and_feats_give_a_tag(tmp_path, text, tag):
    assert read(tmp_path, text).categories == [Category.of_tag(Tag(*tag))]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "holds no lexicon entry"),
        ("a\tN\nb\n", "line 2: a lexicon line needs"),
        ("a" * 201 + "\tN\n", "line 1: the form is longer"),
    ],
)
def test_a_bad_lexicon_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize("seed", range(10))
def test_the_transducer_is_right_and_minimal(seed):
    rng = random.Random(seed)
    words = ["".join(rng.choices("ab𓀀", k=rng.randint(1, 5))) for _ in range(120)]
    numbers = {word: rng.randrange(2) for word in words[:60]}
    transducer = Transducer.of(numbers)
    assert transducer.look_up(words).tolist() == [numbers.get(word, UNLISTED) for word in words]
    assert list(transducer) == sorted(numbers.items())
    prefixes = {word[:end] for word in numbers for end in range(6)}
    futures = {
        frozenset((w[len(p) :], n) for w, n in numbers.items() if w.startswith(p)) for p in prefixes
    }
    assert len(transducer.output) == len(futures)


def test_a_saved_dictionary_has_every_entry():
    entries = [*ENTRIES, ("suis", "V", "être"), ("suis", "V", "suivre"), ("et", "C", "")]
    loaded = Morphology.from_section(Section(morphology_of(entries).to_fields()))
    assert sorted((a.form, a.category.fine, a.lemma) for a in loaded) == sorted(entries)
    assert len(loaded) == 5


def test_capitals_stand_for_either_case_and_any_accent():
    listed = ["élève", "élevé", "état", "État", "coeur", "Saint-Étienne"]
    morphology = morphology_of([(form, form, form) for form in listed])
    asked = ["ELEVE", "ÉLÈVE", "Etat", "État", "eleve", "CŒUR", "Saint-Etienne", "12"]
    assert [[spelling for spelling, _ in found] for found in morphology.matches(asked)] == [
        ["élevé", "élève"],
        ["élève"],
        ["État", "état"],
        ["État", "état"],
        [],
        ["coeur"],
        ["Saint-Étienne"],
        [],
    ]
    exact, lower = (morphology.classes_of(["État", "Etat"], way) for way in ("exact", "lower"))
    assert UNLISTED == exact[1] == lower[1] != exact[0] != lower[0]
    sets, of_form = morphology.readings_of(["ELEVE", "x"])
    assert [sets[number] for number in of_form] == [(0, 1), ()]


def test_an_empty_dictionary_lists_nothing():
    empty = Morphology.from_section(Section(Morphology.of([]).to_fields()))
    assert empty.classes_of(["Word"]).tolist() == [UNLISTED]
    assert empty.readings_of([]).of_form.tolist() == []


@pytest.mark.parametrize("name", ["target", "letter", "output", "arcs"])
def test_a_damaged_transducer_is_refused(name):
    fields = morphology_of(ENTRIES).to_fields()
    arrays = fields["transducer"]
    arrays[name] = np.full_like(arrays[name], len(arrays["output"]) - 1 if name == "target" else 99)
    with pytest.raises(ModelError, match="damaged"):
        Morphology.from_section(Section(fields))


def test_another_encoding_is_refused_with_a_cure_that_works(tmp_path):
    (tmp_path / "old.tsv").write_bytes("a\tN\nété\tN\n".encode("cp1252"))
    with pytest.raises(InputError, match=r"line 2: is not utf-8; save it as UTF-8$"):
        read_lexicon(tmp_path / "old.tsv")


def test_a_remark_is_no_part_of_a_tag(tmp_path):
    lexicon = read(tmp_path, "form,upos,feats,remark\nran,VERB,Tense=Past,checked\n")
    assert [category.fine for category in lexicon.categories] == ["VERB|Tense=Past"]
