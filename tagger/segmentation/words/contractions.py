"""Tokens that may stand for several words, such as French `du` or English `don't`.

Contractions         the readings of a token, by the token itself or by its ending
learn_contractions   those that the multiword tokens of treebanks show
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import accumulate, pairwise

from ...core.normalisation import normalise, normalised
from ...core.sentence import Sentence
from ...storage.section import Fields, Section, component
from ..conventions import Conventions
from .affixes import RARE, Affix, Affixes, learn_affixes
from .word_graph import Reading

Split = tuple[str, ...]
"""The words of a reading, in the spelling of `fold`."""
_LONGEST_STACK = 40


def fold(form: str) -> str:
    return normalise(form).lower()


@dataclass(frozen=True)
class Contractions:
    """An entry whose only reading is the token itself keeps the endings from applying."""

    by_token: dict[str, list[Split]]
    endings: dict[str, bool]  # a word that sticks to any host, and whether it always comes off
    clipped: tuple[str, ...] = ()  # endings such as that of `goin'`, from which nothing comes off
    affixes: Affixes = field(default_factory=Affixes)  # for a token that the above say nothing of

    def may_have_readings(self, tokens: list[str]) -> list[bool]:
        """Return False for each token that plainly has none, which is quicker than asking."""
        if self.affixes.prefixes or self.affixes.suffixes:
            return [True] * len(tokens)
        listed, endings = self.by_token, self._longest_first
        return [
            folded in listed or folded.endswith(endings) or not token.isprintable()
            for token, folded in zip(tokens, map(str.lower, normalised(tokens)), strict=True)
        ]

    def readings_of(self, token: str) -> list[Reading]:
        """Return the ways to take a token; none for a token that is simply a word."""
        if not token.isprintable() and len(token) <= _LONGEST_STACK:
            # Direction marks and the like must not hide a contraction.
            visible = "".join(filter(str.isprintable, normalise(token)))
            found = self.readings_of(visible) if visible else []
            return [Reading(name, words if words[1:] else (token,)) for name, words in found]
        folded = fold(token)
        if (splits := self.by_token.get(folded)) is not None:
            if splits == [(folded,)]:
                return []
            return [Reading("\t".join((folded, *s)), _spell(s, token, folded)) for s in splits]
        if not folded.endswith(self._longest_first) or folded.endswith(self.clipped):
            guessable = self.affixes.suffixes or self.affixes.prefixes
            return (
                list(map(Reading._make, self.affixes.guesses(token, folded))) if guessable else []
            )
        ending = next(filter(folded.endswith, self._longest_first))
        words = _spell((folded.removesuffix(ending), ending), token, folded)
        if not all(words):
            return []
        # A host may be a contraction itself, as in `shouldn't've`.
        if len(token) <= _LONGEST_STACK and (inner := self.readings_of(words[0])):
            words = (*max((reading.words for reading in inner), key=len), words[1])
        split = Reading(f"\t{ending}\t", words)
        return [split] if self.endings[ending] else [Reading(f"\t{ending}", (token,)), split]

    def reading_names(self) -> list[str]:
        """Every name that a reading of `readings_of` can have."""
        names = ["\t".join((token, *s)) for token, splits in self.by_token.items() for s in splits]
        names += self.affixes.names()
        return names + [f"\t{ending}{cut}" for ending in self.endings for cut in ("", "\t")]

    @cached_property
    def _longest_first(self) -> tuple[str, ...]:
        return tuple(sorted(self.endings, key=len, reverse=True))

    def to_fields(self) -> Fields:
        splits = [(token, split) for token, splits in self.by_token.items() for split in splits]
        return component(
            "contractions",
            1,
            {
                "clipped": list(self.clipped),
                "prefixes": [part for affix in self.affixes.prefixes for part in affix],
                "suffixes": [part for affix in self.affixes.suffixes for part in affix],
                "added_accents": self.affixes.added_accents,
                "tokens": [token for token, _ in splits],
                "splits": ["\t".join(split) for _, split in splits],
                "certain_endings": [ending for ending, certain in self.endings.items() if certain],
                "possible_endings": [
                    ending for ending, certain in self.endings.items() if not certain
                ],
            },
        )

    @classmethod
    def from_section(cls, section: Section) -> "Contractions":
        section.kind(contractions=1)
        tokens = section.strings("tokens")
        by_token: dict[str, list[Split]] = {}
        for token, split in zip(tokens, section.strings("splits", len(tokens)), strict=True):
            by_token.setdefault(token, []).append(tuple(split.split("\t")))
        endings = dict.fromkeys(section.strings("certain_endings"), True)
        endings |= dict.fromkeys(section.strings("possible_endings"), False)
        clipped = tuple(section.strings("clipped"))
        affixes = Affixes()
        if "added_accents" in section:
            sides = _affixes_from(section, "prefixes"), _affixes_from(section, "suffixes")
            affixes = Affixes(*sides, section.value("added_accents", str))
        return cls(by_token, endings, clipped, affixes)


def _affixes_from(section: Section, name: str) -> list[Affix]:
    parts, size = section.strings(name), len(Affix._fields)
    section.require(len(parts) % size == 0, name)
    affixes = [Affix(*parts[start : start + size]) for start in range(0, len(parts), size)]
    # A token has a reading for each pair of a prefix and a suffix that it shows.
    spellings = Counter(affix.written for affix in affixes)
    section.require(
        all(0 < len(s) <= _LONGEST_STACK and n <= 30 for s, n in spellings.items()), name
    )
    return affixes


def _spell(split: Split, token: str, folded: str) -> Split:
    """The words in the token's own characters if they are pieces of it, else in its case."""
    if len(split) == 1:
        return (token,)
    if "".join(split) == folded:
        # Counted from the end, since the host may be long and its accents decomposed.
        tails = accumulate(len(word) for word in split[:0:-1])
        cuts = [0, *reversed([_cut_before(token, tail) for tail in tails]), len(token)]
        pieces = tuple(token[start:end] for start, end in pairwise(cuts))
        if tuple(map(fold, pieces)) == split:
            return pieces
    if token.isupper() and len(token) > 1:
        return tuple(word.upper() for word in split)
    return (split[0].capitalize(), *split[1:]) if token[:1].isupper() else split


def _cut_before(token: str, tail: int) -> int:
    """The first place from which the token folds to at most `tail` characters."""
    cut = len(token)
    while cut > max(0, len(token) - 4 * tail) and len(fold(token[cut - 1 :])) <= tail:
        cut -= 1
    return cut


_RAREST_READING = 0.02
"""A smaller share of a token's occurrences is taken for a misspelling."""
_FEWEST_HOSTS, _FEWEST_SPLITS = 5, 3
_POSSIBLE_ENDING, _CERTAIN_ENDING = 0.2, 0.97
"""The share of the distinct tokens with an ending from which it must come off."""


def learn_contractions(
    corpora: Sequence[Sequence[Sentence]],
    conventions: Conventions | None = None,
) -> Contractions:
    """Return the contractions that the corpora show, and those of `conventions`."""
    counts, conventions = _count_splits(corpora), conventions or Conventions()
    endings = _productive_endings(counts)
    rare = {
        token: list(splits)
        for token, splits in counts.items()
        if splits.total() <= RARE and not token.endswith(tuple(endings))
    }
    by_ending = Contractions({}, endings, affixes=learn_affixes(rare))
    by_token = {}
    for token, splits in sorted(counts.items()):
        total = splits.total()
        kept = sorted(split for split, count in splits.items() if count >= _RAREST_READING * total)
        if token.isalpha() and not (by_ending.affixes.prefixes or by_ending.affixes.suffixes):
            kept = [each for each in kept if not _is_slip(token, each, counts)] or [(token,)]
        implied = [reading.words for reading in by_ending.readings_of(token)] or [(token,)]
        # A rare token is left to the endings and affixes if they allow it, so that they train.
        left = (total == 1 or token in rare) and set(kept) <= set(implied)
        if set(kept) != set(implied) and not left:
            by_token[token] = kept
    for token, words in conventions.contractions.items():
        if len(max(by_token.get(token, [()]), key=len)) < 2:
            by_token[token] = [tuple(words.split())]
    return replace(by_ending, by_token=by_token, clipped=tuple(conventions.endings))


def _is_slip(token: str, split: Split, counts: dict[str, Counter[Split]]) -> bool:
    """Whether a split is rare, and takes off an ending that most tokens keep.

    A treebank that has `captains` once, for `captain's`, must not cut every plural so.
    """
    if len(split) != 2 or "".join(split) != token or counts[token][split] >= _FEWEST_SPLITS:
        return False
    alike = [splits for other, splits in counts.items() if other.endswith(split[1])]
    cut = sum(any(each[1:] == split[1:] for each in splits) for splits in alike)
    return cut < _POSSIBLE_ENDING * len(alike)


def _count_splits(corpora: Sequence[Sequence[Sentence]]) -> dict[str, Counter[Split]]:
    folded = cache(fold)
    counts: defaultdict[str, Counter[Split]] = defaultdict(Counter)
    for corpus in corpora:
        # A corpus that marks no multiword token cannot say which tokens stay whole.
        if any(sentence.multiwords for sentence in corpus):
            for sentence in corpus:
                for first, end, token in sentence.token_ranges():
                    counts[folded(token)][tuple(map(folded, sentence.forms[first:end]))] += 1
    return counts


def _productive_endings(counts: dict[str, Counter[Split]]) -> dict[str, bool]:
    hosts = Counter(
        split[1]
        for token, splits in counts.items()
        for split in splits
        if len(split) == 2 and "".join(split) == token
    )
    endings = {}
    for ending, count in sorted(hosts.items()):
        # An ending of letters alone may also be part of its word, and is left to the affixes.
        if count >= _FEWEST_HOSTS and not ending.isalpha():
            share = count / sum(token.endswith(ending) and token != ending for token in counts)
            if share >= _POSSIBLE_ENDING:
                endings[ending] = share >= _CERTAIN_ENDING
    return endings
