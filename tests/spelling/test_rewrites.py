"""The search through rewrites and a list of words, against writing out every rewriting."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagchain.errors import InputError, ModelError
from tagchain.morphology.transducer import Transducer
from tagchain.spelling.rewrites import ACCENTS, CHAT, OLD, Composition, Rewrite, without_accents
from tagchain.spelling.spelling import Spelling
from tagchain.storage.section import Section

REWRITES = [
    Rewrite("ab", "e", 1, OLD),
    Rewrite("b$", "", 2, OLD),
    Rewrite("^a", "ba", 1.5, CHAT),
    Rewrite("e", "ab", 2, 0),
]
LETTERS = ["".join(each) for size in (1, 2, 3, 4) for each in product("abeé", repeat=size)]


def rewritings(rest, habits):
    """Every way to copy and rewrite a text, with its cost."""
    if not rest:
        yield "", 0
        return
    steps = [(rest[0], rest[0].strip("^$"), 0)]
    steps += [each[:3] for each in REWRITES if not each.habit & ~habits]
    for written, standard, cost in steps:
        if rest.startswith(written):
            for ending, more in rewritings(rest[len(written) :], habits):
                yield standard + ending, cost + more


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    words=st.sets(st.sampled_from(LETTERS), min_size=30, max_size=60),
    form=st.sampled_from([each for each in LETTERS if max(map(each.count, each)) < 3]),
    habits=st.sampled_from([0, ACCENTS, OLD, CHAT | OLD, ACCENTS | OLD | CHAT]),
)
def test_the_search_finds_each_rewriting_that_is_a_word(words, form, habits):
    expected = set()
    for (text, cost), word in product(rewritings(f"^{form}$", habits), words):
        pairs = [(a, b) for a, b in zip(text, word, strict=False) if a != b]
        fits = len(text) == len(word) and all(a == without_accents(b) for a, b in pairs)
        if fits and (habits & ACCENTS or not pairs) and cost <= 4:
            expected.add((word, round(cost + len(pairs) / 10, 1)))
    found = Composition(REWRITES, Transducer.of(dict.fromkeys(words, 0))).paths(
        [form], [habits], [4.4]
    )
    assert {(each.spelling, each.cost) for each in found} == expected


def test_a_stretched_letter_stands_for_one_or_two_in_any_case():
    words = Transducer.of(dict.fromkeys(["god", "good", "God", "goods"], 0))
    found = Composition([], words).paths(["GOOOOD", "good"], [CHAT, CHAT], [2, 2])
    assert {each[:2] for each in found} == {(0, "god"), (0, "good"), (0, "God"), (1, "good")}


@pytest.mark.parametrize("group", ['habit = "new"\ncost = 1\nwords = "a>b"', 'words = "ab"', "="])
def test_a_bad_file_is_refused(tmp_path, group):
    (tmp_path / "x.toml").write_text(f"[[rewrites]]\n{group}")
    with pytest.raises(InputError, match=r"x\.toml"):
        Spelling.read(tmp_path / "x.toml")


@pytest.mark.parametrize(("name", "value"), [("written", [""] * 4), ("context", None)])
def test_a_damaged_spelling_is_refused(name, value):
    with pytest.raises(ModelError, match=name):
        Spelling.from_section(Section(Spelling(REWRITES).to_fields() | {name: value}))
