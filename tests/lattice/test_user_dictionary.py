"""A user's dictionary gives lemmas, and is read like any other table."""

import pytest

from tagchain.core.batch import Batch
from tagchain.core.columns import Column
from tagchain.core.tagset import Tag, Tagset
from tagchain.errors import InputError
from tagchain.tagging.user_dictionary import read_dictionary

TAGS = [Tag("NOUN", feats="Number=Sing"), Tag("NOUN", feats="Number=Plur"), Tag("VERB")]
TAGSET = Tagset("upos+feats", TAGS)


def read(tmp_path, text):
    (tmp_path / "words.tsv").write_bytes(text.encode())
    return read_dictionary(tmp_path / "words.tsv", TAGSET)


@pytest.mark.parametrize(
    "text",
    [
        "yeux\tNOUN|Number=Plur\tœil\n",
        "yeux\tœil\tNOUN|Number=Plur\n",
        "yeux NOUN|Number=Plur œil\n",
        "\ufeffLemma;Word;Tag;Note\r\nœil;yeux;NOUN|Number=Plur;checked\r\n",
        "form,lemma,upos,xpos,feats\nyeux,œil,NOUN,NC,Number=Plur\n",
        "word\tpos\tfeats\tlemma\nyeux\tNOUN\tNumber=Plur\tœil\n",
    ],
)
def test_the_lemma_is_found_by_header_or_content(tmp_path, text):
    dictionary = read(tmp_path, text)
    assert dictionary.entries == {"yeux": ((1,),)}
    assert dictionary.lemmas == {"yeux": [((1,), "œil")]}


@pytest.mark.parametrize("cells", ["NOUN\tVREB", "NOUN\tverb", "oeil", "NOUN\toeil\tother"])
def test_a_misspelled_tag_is_no_lemma(tmp_path, cells):
    with pytest.raises(InputError, match="line 1: the model has no tag"):
        read(tmp_path, f"yeux\t{cells}\n")


def test_a_word_and_a_lemma_like_it_need_no_tag(tmp_path):
    assert read(tmp_path, "dort\tdormir\n").lemmas == {"dort": [((0, 1, 2), "dormir")]}


def test_the_second_half_of_a_name_is_no_lemma(tmp_path):
    with pytest.raises(InputError, match="line 1: 'York' may be a lemma or the rest of the word"):
        read(tmp_path, "New York NOUN\n")


def test_a_lemma_goes_with_its_own_tags(tmp_path):
    dictionary = read(tmp_path, "word\ttag\tlemma\nvis\tVERB\tvivre\nvis\tNOUN\nfils\t\tfil\n")
    batch = Batch.of_words([["Vis", "vis", "vis", "Vis", "fils", "x"]])
    tags = Column(TAGSET.names, Column.of("aabaab").rows * -2 + 2)
    columns = dictionary.with_lemmas({"tag": tags, "lemma": Column.of("??????")}, batch)
    assert columns["lemma"].cells() == ["vivre", "vivre", "?", "?", "fil", "?"]
