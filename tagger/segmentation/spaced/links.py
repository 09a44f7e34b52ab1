"""Spans that stay whole whatever the model: URLs, e-mail addresses and smileys."""

import re

import numpy as np

from tagchain.fst.arrays import Longs

# Every repeat is bounded, which keeps the search linear and a link under the longest word allowed.
# Combining accents count as letters.
_NAME = r"[\w\u0300-\u036f-]{1,63}+"
_DOMAINS = "com|org|net|edu|gov|info|io|eu|fr|uk"
_IN_URL = r"[^\s<>\"«»“”…\[\]()\u2600-\u27bf\U0001f000-\U0001faff]"
_BRACKETS = rf"(?:\({_IN_URL}{{0,99}}+\)|\[{_IN_URL}{{0,99}}+\])"
_REST = rf"{_IN_URL}{{0,5000}}(?:{_BRACKETS}{_IN_URL}{{0,400}}){{0,8}}"
_LAST = r"(?<![.,;:!?'’*])"
_LINK = re.compile(
    rf"""
      (?:[a-z][a-z0-9+]{{1,15}}+://|www\.{_NAME}\.(?=\w)) {_REST}{_LAST}
    | (?:mailto:)? \w[\w\u0300-\u036f.+%-]{{0,63}}+ @ {_NAME} (?:\.{_NAME}){{0,8}}
    | (?=\w) (?:{_NAME}\.){{1,4}} (?:{_DOMAINS}) (?:\.[a-z]{{2}})? (?:/{_REST}{_LAST}|\b)
    | [:;]-?[()DP](?![\w)])
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Trying _LINK everywhere would cost more than all the rest of the splitting.
_CLUE = re.compile(rf"[@:;.](?:(?<=@)|//|-?[()DPdp]|(?i:(?<=www\.)|(?:{_DOMAINS})\b))\S*")
_REACH_BEFORE_CLUE = 256


def find_links(text: str) -> Longs:
    """The start and the end of each link in turn, and last a start that is never reached."""
    bounds: list[int] = []
    searched = 0
    for clue in _CLUE.finditer(text):
        before = text[max(searched, clue.start() - _REACH_BEFORE_CLUE) : clue.start() + 1]
        start = clue.start() + 1 - len(before.rsplit(maxsplit=1)[-1])
        searched = clue.end()
        for link in _LINK.finditer(text, start, searched):
            bounds += link.span()
    return np.array([*bounds, len(text) + 1], np.int64)
