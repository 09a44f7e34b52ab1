"""Lemmas from a dictionary in categories of its own, from context, and from corrections."""

from dataclasses import replace

import pytest

from tagchain.core.batch import Batch
from tagchain.core.columns import Column
from tagchain.core.tagset import Tag
from tagchain.core.vocabulary import Vocabulary
from tagchain.lemmas.lemmatiser import Lemmatiser
from tagchain.lemmas.training import train_lemmatiser
from tagchain.morphology.lexicon import Lexicon
from tagchain.morphology.morphology import Category, Morphology
from tagchain.storage.section import Section

LEXICON = """
    parle v:P parler; chante v:P chanter; joue v:P jouer; joue n joue; dort v:P dormir
    parla v:J parler; chanta v:J chanter; vit v:P vivre; vit v:J voir; porte v:P porter
    porte n porte; portes n porte; joues n joue; écoles n école; yeux n oeil; oeil n oeil
    aimée a aimer; lavée a laver; cuite a cuire; salée a saler; bouillir v:W bouillir
    finir v:W finir; coeurs n coeur; rues n rue; salé a saler
"""
TREEBANK = """
    parle VERB|Pres parler; chante VERB|Pres chanter; joue VERB|Pres jouer; joues NOUN joue
    parla VERB|Past parler; chanta VERB|Past chanter; oeil NOUN œil; rues NOUN rue; Rues NOUN rue
    aimée ADJ aimé; lavée ADJ lavé; cuite ADJ cuit; finir VERB|Inf finir
    riait VERB|Imp rier; criait VERB|Imp crier; sentait VERB|Imp sentir; pliait VERB|Imp plier
"""
ENGLISH = """
    it PRON it, is AUX be, red ADJ red; he PRON he, is AUX be, old ADJ old
    it PRON it, 's AUX be, big ADJ big; he PRON he, 's AUX be, sad ADJ sad
    it PRON it, has AUX have, gone PTCP go; he PRON he, has AUX have, won PTCP win
    it PRON it, 's AUX have, sunk PTCP sink
"""


def rows(text):
    return [row for row in text.replace("\n", ";").split(";") if row.strip()]


def sentences(text):
    return [[tuple(word.split()) for word in row.split(",")] for row in rows(text)]


def saved(lemmatiser):
    return Lemmatiser.from_section(Section(lemmatiser.to_fields()))


def lemmas_in_context(lemmatiser, text):
    words = sentences(text)
    batch = Batch.of_words([[form for form, _ in sentence] for sentence in words])
    tags = Column.of(tag for sentence in words for _, tag in sentence)
    return lemmatiser.column(
        replace(batch, columns={"tag": tags}), Morphology.of([]), Vocabulary()
    ).cells()


@pytest.fixture(scope="module")
def morphology():
    entries = map(str.split, rows(LEXICON))
    return Morphology.of([Lexicon.of((f, Category(c[0], c), lemma) for f, c, lemma in entries)])


@pytest.fixture(scope="module")
def french(morphology):
    return saved(train_lemmatiser(sentences(TREEBANK), morphology))


@pytest.fixture(scope="module")
def english():
    return saved(train_lemmatiser(sentences(ENGLISH) * 5))


@pytest.mark.parametrize(
    ("form", "tag", "lemma"),
    [
        ("dort", "VERB|Pres", "dormir"),
        ("porte", "VERB|Pres", "porter"),
        ("porte", "NOUN", "porte"),
        ("vit", "VERB|Pres", "vivre"),
        ("vit", "VERB|Past", "voir"),
        ("vit", "VERB|Past|Unseen", "voir"),
        ("ECOLES", "NOUN", "école"),
        ("cœurs", "NOUN", "coeur"),  # the dictionary's spelling, however the form is written
        ("yeux", "NOUN", "œil"),  # the treebank's spelling
        ("salée", "ADJ", "salé"),  # the treebank's convention
        ("bouillait", "VERB|Imp", "bouillir"),  # a guess that the dictionary has
        ("demi-bouillait", "VERB|Imp", "demi-bouillir"),
        ("triait", "VERB|Imp", "trier"),
    ],
)
def test_a_dictionary_is_mapped_to_the_treebank(french, morphology, form, tag, lemma):
    assert french.lemmatise([form], [tag], morphology) == [lemma]


def test_a_dictionary_in_universal_tags_needs_no_lemma_in_the_treebank():
    tags = [Category.of_tag(Tag("VERB", feats=f"Tense={tense}")) for tense in ("Pres", "Past")]
    morphology = Morphology.of([Lexicon(["vit", "vit"], tags, ["vivre", "voir"])])
    lemmatiser = train_lemmatiser([[("vit", "VERB", "_")]], morphology)
    found = lemmatiser.lemmatise(["vit"] * 2, ["VERB|Tense=Past", "VERB|Tense=Pres"], morphology)
    assert found == ["voir", "vivre"]


def test_context_chooses_and_stops_at_the_end_of_a_sentence(english):
    found = lemmas_in_context(english, "’S AUX, not PART, eaten PTCP; 's AUX; eaten PTCP")
    assert (found[0], found[3]) == ("have", "be")


def test_an_auxiliary_follows_its_verb_rather_than_its_tag():
    seen = """
        he PRON he, 'd AUX|MD would, go VERB|VB go; he PRON he, 'd AUX|VBD have, won VERB|VBN win
        we PRON we, 'd AUX|MD would, eat VERB|VB eat
    """
    lemmatiser = saved(train_lemmatiser(sentences(seen) * 40))
    found = lemmas_in_context(lemmatiser, "'d AUX|MD, sung VERB|VBN; 'd AUX|MD, sing VERB|VB")
    assert found[::2] == ["have", "would"]


def test_a_correction_wins_over_treebank_and_dictionary(french, morphology):
    examples = sentences("dort VERB|Pres roupiller; oeil NOUN oeil; vit VERB|Pres vivre")
    corrected = saved(french.with_examples(examples, morphology))
    forms, tags = ["Dort", "oeil", "vit"], ["VERB|Past", "NOUN", "VERB|Past"]
    assert corrected.lemmatise(forms, tags, morphology) == ["roupiller", "oeil", "voir"]
    assert french.lemmatise(["dort"], ["VERB|Pres"], morphology) == ["dormir"]


def test_a_correction_in_context_leaves_other_contexts_alone(english):
    corrected = saved(english.with_examples(sentences("it PRON it, 's AUX be, done PTCP do")))
    found = lemmas_in_context(corrected, "it PRON, 's AUX, done PTCP; it PRON, 's AUX, won PTCP")
    assert (found[1], found[4]) == ("be", "have")
