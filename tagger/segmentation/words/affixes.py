"""Clitics that are written as part of their host, as in Arabic, or in Spanish `decírselo`.

Affixes.guesses   every way to take clitics off a token; the tagger chooses among them
learn_affixes     those that the rare multiword tokens of a treebank show
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import NamedTuple

HOST = "\v"
"""In the name of a guessed reading, it follows a tab for each word that precedes the host."""
_SHORTEST_STEM = 2
RARE = 3
"""Tokens seen this often or less show what tokens never seen are like."""
_FEWEST_HOSTS = 3
_LEAST_SHARE, _LEAST_SHARE_BESIDE_LETTER = 0.05, 0.15
_FEWEST_SPLITS = 0.01
"""Where a smaller share of the rare tokens has a clitic, those that do are misspellings."""


class Affix(NamedTuple):
    written: str
    words: str  # with tabs between
    name: str  # affixes of one name share their weights
    tail: str = ""  # what the host gets back in its place
    beside: str = ""  # the letters of the host that it may touch; empty for any


_NONE = Affix("", "", "")


@dataclass(frozen=True)
class Affixes:
    prefixes: list[Affix] = field(default_factory=list)
    suffixes: list[Affix] = field(default_factory=list)
    added_accents: str = ""  # combining marks that a host has only while it has a suffix

    def guesses(self, token: str, folded: str) -> list[tuple[str, tuple[str, ...]]]:
        """The name and words of each reading, the whole token first; none if no affix fits."""
        starts, ends, longest = self._tables
        sizes = range(1, min(longest, len(folded) - _SHORTEST_STEM) + 1)
        prefixes = [p for n in sizes for p in starts.get(folded[:n], ()) if _fits(p, folded[n])]
        suffixes = [s for n in sizes for s in ends.get(folded[-n:], ()) if _fits(s, folded[~n])]
        if not (prefixes or suffixes):
            return []
        spelt = token if len(token) == len(folded) else folded
        readings: dict[tuple[str, ...], str] = {}
        for prefix, suffix in product([_NONE, *prefixes], [_NONE, *suffixes]):
            host = spelt[len(prefix.written) : len(spelt) - len(suffix.written)]
            if len(host) < _SHORTEST_STEM:
                continue
            if suffix.written and self.added_accents:
                host = _without(host, self.added_accents)
            words = [*prefix.words.split(), host + suffix.tail, *suffix.words.split()]
            if token.isupper():
                words = list(map(str.upper, words))
            elif token[0].isupper():
                words[0] = words[0][0].upper() + words[0][1:]
            readings.setdefault(tuple(words) if words[1:] else (token,), _name(prefix, suffix))
        return [(name, words) for words, name in readings.items()]

    def names(self) -> list[str]:
        if not (self.prefixes or self.suffixes):
            return []
        pairs = product([_NONE, *self.prefixes], [_NONE, *self.suffixes])
        return sorted({_name(prefix, suffix) for prefix, suffix in pairs})

    @cached_property
    def _tables(self) -> tuple[dict[str, list[Affix]], dict[str, list[Affix]], int]:
        starts: dict[str, list[Affix]] = {}
        ends: dict[str, list[Affix]] = {}
        for table, affixes in ((starts, self.prefixes), (ends, self.suffixes)):
            for affix in affixes:
                table.setdefault(affix.written, []).append(affix)
        return starts, ends, max(map(len, (*starts, *ends)), default=0)


def _fits(affix: Affix, letter: str) -> bool:
    return not affix.beside or letter in affix.beside


def _name(prefix: Affix, suffix: Affix) -> str:
    """The templates read a name's kind before its hyphen, so it must have no other."""
    before = "\t" * len(prefix.words.split())
    return "host-" + f"{prefix.name}{before}{HOST}{suffix.name}.".replace("-", "=")


def _without(text: str, marks: str) -> str:
    parts = unicodedata.normalize("NFD", text)
    return unicodedata.normalize("NFC", "".join(part for part in parts if part not in marks))


def learn_affixes(rare: Mapping[str, list[tuple[str, ...]]]) -> Affixes:
    """From the ways in which each rare token is split, or left whole."""
    # For each side, and each affix as (written, words, tail), the letters of its hosts beside it.
    sides: list[defaultdict[tuple[str, str, str], list[str]]] = [defaultdict(list) for _ in "ps"]
    accents: Counter[str] = Counter()
    for token, splits in rare.items():
        for host, start, end, words in _alignments(token, splits):
            stem = token[start:end]
            if start:
                sides[0][token[:start], "\t".join(words[:host]), ""].append(stem[0])
            if end < len(token):
                tail = words[host][len(stem) :]
                sides[1][token[end:], "\t".join(words[host + 1 :]), tail].append(stem[-1])
                kept = _marks(words[host])
                accents.update({mark: -1 if mark in kept else 1 for mark in _marks(stem)})
    prefixes = _productive(sides[0], list(rare), 1)
    suffixes = _productive(sides[1], [token[::-1] for token in rare], -1)
    hosts = sum(
        len(side.get((affix.written, affix.words, affix.tail), ()))
        for side, affixes in zip(sides, (prefixes, suffixes), strict=True)
        for affix in affixes
    )
    if hosts < _FEWEST_SPLITS * len(rare):
        return Affixes()
    return Affixes(prefixes, suffixes, "".join(sorted(+accents)))


def _marks(text: str) -> set[str]:
    return {part for part in unicodedata.normalize("NFD", text) if "\u0300" <= part <= "\u036f"}


def _alignments(
    token: str, splits: list[tuple[str, ...]]
) -> Iterator[tuple[int, int, int, tuple[str, ...]]]:
    """For each split: which word is the host, where its stem is in the token, and the words."""

    def bare(text: str) -> str:
        return "".join(unicodedata.normalize("NFD", letter)[0] for letter in text)

    for words in (words for words in splits if words[1:] and " " not in "".join(words)):
        host = words.index(max(words, key=len))
        for size in range(len(words[host]), max(_SHORTEST_STEM, len(words[host]) - 2) - 1, -1):
            start = bare(token).find(bare(words[host][:size]), host > 0)
            ends_early, is_last = start + size < len(token), host == len(words) - 1
            if start >= 0 and (start > 0) == (host > 0) and ends_early != is_last:
                if ends_early or size == len(words[host]):
                    yield host, start, start + size, words
                break


def _productive(
    seen: Mapping[tuple[str, str, str], list[str]], tokens: list[str], direction: int
) -> list[Affix]:
    """The affixes that a fair share of the tokens so spelt have, and the stacks that they make.

    The tokens are spelt from the affixes' side, which `direction` gives.
    """
    longest = max((len(written) for written, _, _ in seen), default=0) + 1
    spelt = Counter(t[:size] for t in tokens for size in range(1, min(len(t), longest + 1)))
    found = {}
    for (written, words, tail), letters in sorted(seen.items()):
        outer, beside = written[::direction], Counter(letters)
        likely = "".join(
            letter
            for letter, count in sorted(beside.items())
            if count >= max(2, _LEAST_SHARE_BESIDE_LETTER * spelt[outer + letter])
        )
        anywhere = len(letters) >= _LEAST_SHARE * spelt[outer]
        if len(letters) >= _FEWEST_HOSTS and (anywhere or likely):
            affix = Affix(written, words, written + tail, tail, "" if anywhere else likely)
            found[written, words, tail] = affix
    singles = [affix for affix in found.values() if "\t" not in affix.words and not affix.tail]
    firsts = {words.split("\t")[0] for _, words, _ in seen if "\t" in words}
    for first, second in product(singles, singles) if firsts else ():
        # The order of prefixes is much stricter than that of pronouns after a verb.
        if first != second and (direction < 0 or first.words in firsts):
            inner = first if direction < 0 else second
            key = first.written + second.written, f"{first.words}\t{second.words}", ""
            found.setdefault(key, inner._replace(written=key[0], words=key[1]))
    return list(found.values())
