"""Debili and Souissi's measures of a corpus T, and of the rules of a corpus Ta against T."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from tagchain.errors import InputError
from tagchain.fst.path_counts import count_simulated
from tagchain.fst.rule_census import take_census
from tagchain.fst.rule_coverage import count_covered
from tagchain.fst.rules import RuleTrie, count_occurrences, count_rules

from .settings import MAX_SUCCESSIONS, StudySettings
from .stream import TagStream

Curve = Mapping[int, float | None]
"""δ(p+1, p) for each p."""


def share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


class Chaining(NamedTuple):
    """Counts of successions of q tags, made by chaining rules of p tags."""

    simulated: int  # from the rules of T
    attested: int  # in T; all of them are among the simulated
    simulated_from_part: int  # from the rules of Ta
    attested_from_part: int  # those of them that T attests

    @property
    def intrinsic(self) -> float | None:
        """The intrinsic discriminance, δ."""
        return share(self.attested, self.simulated)

    @property
    def extrinsic(self) -> float | None:
        """The extrinsic discriminance, Δ."""
        return share(self.attested_from_part, self.simulated_from_part)

    @property
    def coverage(self) -> float | None:
        """The coverage, κ."""
        return share(self.attested_from_part, self.attested)

    def to_json(self) -> dict[str, Any]:
        ratios = ("intrinsic", "extrinsic", "coverage")
        return self._asdict() | {name: getattr(self, name) for name in ratios}


@dataclass(frozen=True)
class Measures:
    """The counts of one corpus's rules, and of what they simulate when they are chained."""

    sentences: int
    words: int
    sentences_over_three_words: int
    part_sentences: int
    attested: dict[int, int]  # by length, for every length
    longest_repeated: int
    chainings: dict[int, dict[int, Chaining]]  # by p, then q
    threshold: float

    @property
    def tags(self) -> int:
        return self.attested.get(1, 0)

    @property
    def short_rule_share(self) -> float | None:
        """The share of lengths 2 and 3 among attested rules of every length."""
        return share(self.attested.get(2, 0) + self.attested.get(3, 0), sum(self.attested.values()))

    @property
    def long_sentence_share(self) -> float | None:
        return share(self.sentences_over_three_words, self.sentences)

    @property
    def curve(self) -> Curve:
        return {p: by_q[p + 1].intrinsic for p, by_q in self.chainings.items()}

    @property
    def optimal_length(self) -> int | None:
        return optimal_length(self.curve, self.threshold)

    def pooled(self, p: int) -> Chaining:
        """The counts summed over every q measured."""
        return Chaining(*map(sum, zip(*self.chainings[p].values(), strict=True)))

    def coverage_peak(self, p: int) -> int | None:
        """The least q at which κ(q, p) is greatest."""
        coverage = {q: c.coverage for q, c in self.chainings[p].items() if c.coverage}
        return max(coverage, key=coverage.__getitem__, default=None)

    def to_json(self) -> dict[str, Any]:
        cells = [(p, q, c) for p, by_q in self.chainings.items() for q, c in by_q.items()]
        plain = (
            *("sentences", "words", "tags", "part_sentences", "long_sentence_share"),
            *("short_rule_share", "longest_repeated", "threshold", "optimal_length"),
            *("attested", "curve"),
        )
        return {name: getattr(self, name) for name in plain} | {
            "simulated": [
                {"p": p, "q": q, "count": c.simulated, "attested": c.attested} for p, q, c in cells
            ],
            "measures": [{"p": p, "q": q} | c.to_json() for p, q, c in cells],
            "pooled": [{"p": p} | self.pooled(p).to_json() for p in self.chainings],
        }


def optimal_length(curve: Curve, threshold: float) -> int | None:
    """The least p from which the curve stays above the threshold, wherever it is not 0/0."""
    values = {p: value for p, value in curve.items() if value is not None}
    last_miss = max((p for p, value in values.items() if value <= threshold), default=0)
    return min((p for p in values if p > last_miss), default=None)


def measure(
    corpus: TagStream, part: TagStream, settings: StudySettings
) -> tuple[Measures, RuleTrie]:
    """The measures of `corpus`, and the trie that they were taken on."""
    successions = count_occurrences(corpus.labels, settings.max_q)
    if successions > MAX_SUCCESSIONS:
        raise InputError(
            f"the corpus has {successions:,} successions of up to {settings.max_q} tags, past the "
            f"limit of {MAX_SUCCESSIONS:,}; lower --max-q, or cut its sentences with --cut-at"
        )
    trie = count_rules(corpus.labels, settings.max_q)
    attested, longest_repeated = take_census(trie, corpus.labels)
    part_trie = count_rules(part.labels, settings.chained_lengths[-1])
    covered = count_covered(part_trie, trie).tolist()

    def chain(p: int) -> dict[int, Chaining]:
        from_part = count_simulated(part_trie, p, settings.max_q)
        return {
            q: Chaining(simulated, attested.get(q, 0), from_part[q], covered[q][p])
            for q, simulated in count_simulated(trie, p, settings.max_q).items()
        }

    lengths = corpus.lengths()
    return Measures(
        sentences=corpus.sentences,
        words=int(lengths.sum()),
        sentences_over_three_words=int((lengths > 3).sum()),
        part_sentences=part.sentences,
        attested=attested,
        longest_repeated=longest_repeated,
        chainings={p: chain(p) for p in settings.chained_lengths},
        threshold=settings.threshold,
    ), trie


def discriminance_curve(corpus: TagStream, lengths: range) -> Curve:
    """The curve alone, for much less than all the measures cost."""
    trie = count_rules(corpus.labels, lengths[-1] + 1)
    return {
        p: share(len(trie.label[trie.of_length(p + 1)]), count_simulated(trie, p, p + 1)[p + 1])
        for p in lengths
    }
