"""The readings of a token, by the token itself or by its ending."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

from tagchain.lexicon.word_graph import Reading
from tagchain.model.section import Fields, Section
from tagchain.normalisation import normalise

Split = tuple[str, ...]
"""The words of a reading, in the spelling of `fold`."""


def fold(form: str) -> str:
    return normalise(form).lower()


@dataclass(frozen=True)
class Contractions:
    """An entry whose only reading is the token itself keeps the endings from applying."""

    by_token: dict[str, list[Split]]
    endings: dict[str, bool]  # a word that sticks to any host, and whether it always comes off

    def readings_of(self, token: str) -> list[Reading]:
        folded = fold(token)
        if (splits := self.by_token.get(folded)) is not None:
            if splits == [(folded,)]:
                return []
            return [Reading("\t".join((folded, *s)), _spell(s, token, folded)) for s in splits]
        if not folded.endswith(self._longest_first):
            return []
        ending = next(filter(folded.endswith, self._longest_first))
        words = _spell((folded.removesuffix(ending), ending), token, folded)
        if not all(words):
            return []
        split = Reading(f"\t{ending}\t", words)
        return [split] if self.endings[ending] else [Reading(f"\t{ending}", (token,)), split]

    @cached_property
    def _longest_first(self) -> tuple[str, ...]:
        return tuple(sorted(self.endings, key=len, reverse=True))

    def to_fields(self) -> Fields:
        splits = [(token, split) for token, splits in self.by_token.items() for split in splits]
        return {
            "tokens": [token for token, _ in splits],
            "splits": ["\t".join(split) for _, split in splits],
            "certain_endings": [ending for ending, certain in self.endings.items() if certain],
            "possible_endings": [ending for ending, certain in self.endings.items() if not certain],
        }

    @classmethod
    def from_section(cls, section: Section) -> "Contractions":
        tokens = section.strings("tokens")
        by_token: dict[str, list[Split]] = {}
        for token, split in zip(tokens, section.strings("splits", len(tokens)), strict=True):
            by_token.setdefault(token, []).append(tuple(split.split("\t")))
        endings = dict.fromkeys(section.strings("certain_endings"), True)
        return cls(by_token, endings | dict.fromkeys(section.strings("possible_endings"), False))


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
