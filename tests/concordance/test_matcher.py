"""Patterns against Python's `re`, on sentences whose words are single letters."""

import random
import re
from itertools import accumulate

import pytest

from tagchain.concordance import matcher
from tagchain.concordance.matcher import Matcher
from tagchain.concordance.pattern import parse_pattern
from tagchain.errors import InputError

# A word is a, b, c or A. Its lemma is in lower case.
WORDS = [
    ("[]", "."),
    ('"a"', "a"),
    ("'a' %c", "[aA]"),
    ('[word="b|c"]', "[bc]"),
    ('[lemma!="a"]', "[bc]"),
    ('[lemma="a" & word!="a"]', "A"),
    ('[word="c" | lemma="a" & !(word="A" | word="c")]', "[ac]"),
    ('[word=="."]', "[.]"),
    (r'"\p{Lu}"', "A"),
    ('"[[:lower:]]"', "[abc]"),
]
REPETITIONS = ["", "", "", "?", "*", "+", "{2}", "{1,3}", "{,2}", "{2,}"]


def random_pattern(chance, depth):
    choices = []
    for _ in range(chance.choice([1, 1, 2])):
        ours = theirs = ""
        for _ in range(chance.randint(1, 3)):
            nested = depth and chance.random() < 0.3
            item = (
                map("({})".format, random_pattern(chance, depth - 1))
                if nested
                else chance.choice(WORDS)
            )
            repetition = chance.choice(REPETITIONS)
            ours, theirs = (
                f"{so_far}{new}{repetition} "
                for so_far, new in zip((ours, theirs), item, strict=True)
            )
        choices.append((ours, theirs))
    return ["|".join(side) for side in zip(*choices, strict=True)]


def leftmost_longest(expression, sentence, offset):
    first = 0
    while first < len(sentence):
        ends = range(first + 1, len(sentence) + 1)
        end = max((end for end in ends if expression.fullmatch(sentence, first, end)), default=0)
        if end:
            yield offset + first, offset + end
        first = end or first + 1


def found(pattern, sentences):
    text, bounds = "".join(sentences), list(accumulate(map(len, sentences), initial=0))
    values = {"word": list(text), "lemma": list(text.lower())}
    return list(zip(*Matcher(parse_pattern(pattern)).matches(values, bounds), strict=True))


@pytest.mark.parametrize("remembered", [5, 1000])
def test_matches_are_the_leftmost_longest_that_re_accepts(remembered, monkeypatch):
    monkeypatch.setattr(matcher, "_REMEMBERED_ARCS", remembered)
    chance = random.Random(remembered)
    for _ in range(200):
        ours, theirs = random_pattern(chance, 1)
        sentences = ["".join(chance.choices("abcA", k=chance.randrange(7))) for _ in range(6)]
        expression, offsets = (
            re.compile(theirs, re.VERBOSE),
            accumulate(map(len, sentences), initial=0),
        )
        expected = [
            m
            for pair in zip(sentences, offsets, strict=False)
            for m in leftmost_longest(expression, *pair)
        ]
        assert found(ours, sentences) == expected, ours


def test_a_pattern_that_would_make_re_backtrack():
    assert found('(("a"+)+ "b") | "c"', ["a" * 50_000 + "c"]) == [(50_000, 50_001)]


@pytest.mark.parametrize(
    ("pattern", "problem"),
    [
        ("^", "expected a word"),
        ("^chat", "expected a word"),
        ('[upos="NOUN"^', "expected ]"),
        ("[upos=^NOUN]", "in quotes"),
        ('[upos ^"NOUN"]', "expected ="),
        ('[upos=^"NOUN]', "never closed"),
        ('"a^(b"', "not a regular expression"),
        ('"a" ^%x', "the flags are"),
        ("[]^{3,2}", "not below the least"),
        ("[]^{a}", "write a repetition"),
        ('("a" "b"^', "to close the group"),
        ('"a"+^+', "expected another word"),
        ("(" * 51 + "^" + "(" * 900, "nest more than"),
    ],
)
def test_a_fault_is_pointed_at(pattern, problem):
    place = pattern.index("^")
    with pytest.raises(
        InputError, match=f"at character {place + 1}: .*{re.escape(problem)}"
    ) as caught:
        parse_pattern(pattern.replace("^", ""))
    assert str(caught.value).splitlines()[-1] == " " * (2 + min(place, 40)) + "^"


def test_a_pattern_past_the_limit_is_refused():
    with pytest.raises(InputError, match="more than 1,000 words"):
        Matcher(parse_pattern("([]{999999999}){999999999}"))
