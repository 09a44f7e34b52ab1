"""What the rest of a corpus says about a doubted label."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tagchain.core.sentence import EMPTY

from .marginals import Disagreement

# How many words before and after the doubted one must be the same, the most telling first.
_WINDOWS = ((2, 2), (1, 1), (0, 1), (1, 0), (0, 0))
_SUCCESSION_LENGTHS = (2, 3)
_BEGIN, _END = "<s>", "</s>"

Place = tuple[int, int]
"""A sentence, and a word of it."""


class SameWords(NamedTuple):
    """The longest run of words around a doubted one that has the suggested tag somewhere else."""

    words: list[str]
    tags: dict[str, int]  # those that the doubted word has in the run's other occurrences
    example: Place  # of the suggested tag


def same_words(
    forms: Sequence[list[str]], tags: Sequence[list[str]], doubts: Sequence[Disagreement]
) -> list[SameWords | None]:
    """For each doubt, its words as they are tagged elsewhere, or None if never as suggested."""
    found: list[SameWords | None] = [None] * len(doubts)
    for before, after in _WINDOWS:
        wanted = defaultdict(list)
        for number, doubt in enumerate(doubts):
            window = forms[doubt.sentence][doubt.word - before : doubt.word + after + 1]
            if not found[number] and doubt.word >= before and len(window) == before + after + 1:
                wanted[tuple(window)].append(number)
        places: dict[tuple[str, ...], dict[str, list[Place]]] = defaultdict(dict)
        for sentence, words in enumerate(forms):
            for word, run in enumerate(_runs(words, before + after + 1), before):
                if run in wanted and (tag := tags[sentence][word]) != EMPTY:
                    places[run].setdefault(tag, []).append((sentence, word))
        for run, numbers in wanted.items():
            for number in numbers:
                doubt = doubts[number]
                if examples := places[run].get(doubt.suggestion):
                    counts = Counter({tag: len(each) for tag, each in places[run].items()})
                    counts[tags[doubt.sentence][doubt.word]] -= 1
                    found[number] = SameWords(list(run), dict((+counts).most_common()), examples[0])
    return found


def lone_successions(
    tags: Sequence[list[str]], doubts: Sequence[Disagreement]
) -> list[list[str] | None]:
    """For each doubt, the shortest run of tags through it that occurs nowhere else, if any.

    It counts only if the run does occur with the suggested tag.
    """
    marked = [[_BEGIN, *each, _END] for each in tags]
    counts = Counter(run for n in _SUCCESSION_LENGTHS for each in marked for run in _runs(each, n))

    def lone(doubt: Disagreement) -> list[str] | None:
        sentence, at = marked[doubt.sentence], doubt.word + 1
        for length in _SUCCESSION_LENGTHS:
            for first in range(max(0, at - length + 1), min(at, len(sentence) - length) + 1):
                run = sentence[first : first + length]
                mended = (*run[: at - first], doubt.suggestion, *run[at - first + 1 :])
                if counts[tuple(run)] == 1 and counts[mended] and EMPTY not in run:
                    return run
        return None

    return list(map(lone, doubts))


def _runs(items: list[str], length: int) -> Iterator[tuple[str, ...]]:
    return zip(*(items[skipped:] for skipped in range(length)), strict=False)
