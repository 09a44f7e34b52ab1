"""The whole study of a corpus's rules: measures, chance baseline, growth and samples."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any, NamedTuple

from tagchain.defaults import MAX_TAGS
from tagchain.errors import InputError
from tagchain.fst.path_samples import sample_unattested
from tagchain.progress import Progress, silent

from .measures import Curve, Measures, discriminance_curve, measure, optimal_length
from .settings import MAX_SAMPLED_Q, StudySettings
from .stream import TaggedSentence, TagStream, require_same_tagset

_OCCURRENCES_TRIED = 200


class Sample(NamedTuple):
    """A succession of q tags that rules of p tags simulate and the corpus does not attest."""

    p: int
    q: int
    tags: list[str]
    words: list[str]
    excerpts: list[list[str]]  # from the corpus; each overlaps the one before by p - 1 tags


class Concordance:
    """Finds successions of tags by string search, with one character for each tag."""

    def __init__(
        self, sentences: Sequence[TaggedSentence], stream: TagStream, tag_names: Sequence[str]
    ) -> None:
        self._forms = [form for sentence in sentences for form, _ in (*sentence, ("", None))]
        self._text = (
            (stream.labels + 1).astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")
        )
        self._tag_names = tag_names

    def illustrate(self, labels: Sequence[int], p: int) -> Sample:
        """Cover a chain of p-rules with as few excerpts as possible."""
        wanted = "".join(chr(label + 1) for label in labels)
        words: list[str] = []
        excerpts = []
        while len(words) < len(wanted):
            start = max(0, len(words) - p + 1)
            end = start + p
            while end < len(wanted) and wanted[start : end + 1] in self._text:
                end += 1
            excerpts.append(self._excerpt(wanted[start:end], words[start:]))
            words += excerpts[-1][len(words) - start :]
        return Sample(p, len(labels), [self._tag_names[label] for label in labels], words, excerpts)

    def _excerpt(self, tags: str, overlap: list[str]) -> list[str]:
        """The occurrence that best continues the words so far, so that the joint reads well."""
        matches = islice(re.finditer(re.escape(tags), self._text), _OCCURRENCES_TRIED)
        return max(
            (self._forms[match.start() : match.end()] for match in matches),
            key=lambda forms: [a == b for a, b in zip(overlap, forms, strict=False)][::-1],
        )


@dataclass(frozen=True)
class RuleStudy:
    """What `study_rules` finds. `to_json` gives what `tagchain rules --json` prints."""

    settings: StudySettings
    measures: Measures
    part_is_other_corpus: bool
    shuffled_curve: Curve
    growth: list[Measures]  # from the smallest beginning of the corpus to the whole
    samples: list[Sample]

    @property
    def shuffled_optimal_length(self) -> int | None:
        return optimal_length(self.shuffled_curve, self.settings.threshold)

    def to_json(self) -> dict[str, Any]:
        return self.measures.to_json() | {
            "shuffled": {
                "optimal_length": self.shuffled_optimal_length,
                "curve": self.shuffled_curve,
            },
            "samples": [sample._asdict() for sample in self.samples],
            "growth": [measures.to_json() for measures in self.growth],
            "settings": asdict(self.settings),
        }


def study_rules(
    sentences: Iterable[TaggedSentence],
    *,
    rules_from: Iterable[TaggedSentence] | None = None,
    progress: Progress = silent,
    **options: Any,
) -> RuleStudy:
    """Measure a corpus of (word, tag) sentences. `options` are the fields of `StudySettings`.

    Ta is `rules_from` if that is given, and otherwise the first `part` of the corpus.
    """
    settings = StudySettings(**options)
    sentences = list(filter(None, sentences))
    numbers: dict[str, int] = {}
    corpus = TagStream.encode(sentences, numbers)
    if not 0 < len(numbers) <= MAX_TAGS:
        raise InputError(f"a corpus needs from 1 to {MAX_TAGS:,} tags; this has {len(numbers):,}")
    other = None
    if rules_from is not None:
        rules_from = list(filter(None, rules_from))
        require_same_tagset(sentences, rules_from, "--rules-from")
        other = TagStream.encode(rules_from, numbers)
    elif settings.part_size(len(sentences)) > len(sentences):
        raise InputError(f"--part is more than the corpus's {len(sentences):,} sentences")

    def part_for(size: int) -> TagStream:
        return other or corpus.first(settings.part_size(size))

    stages = 3 + settings.halvings
    progress("Counting paths", 0, stages)
    measures, trie = measure(corpus, part_for(len(sentences)), settings)
    progress("Sampling", 1, stages)
    concordance = Concordance(sentences, corpus, list(numbers))
    samples = [
        concordance.illustrate(labels, p)
        for p, q in _sampled_lengths(settings, measures.optimal_length)
        for labels in sample_unattested(trie, p, q, settings.samples, settings.seed)
    ]
    del trie, concordance
    progress("Shuffling the tags", 2, stages)
    shuffled = discriminance_curve(corpus.shuffled(settings.seed), settings.chained_lengths)
    growth = [measures]
    for halving in range(1, settings.halvings + 1):
        progress("Measuring smaller corpora", 2 + halving, stages)
        if size := len(sentences) >> halving:
            growth.insert(0, measure(corpus.first(size), part_for(size), settings)[0])
    return RuleStudy(settings, measures, other is not None, shuffled, growth, samples)


def _sampled_lengths(settings: StudySettings, optimal: int | None) -> list[tuple[int, int]]:
    usual = [(3, 5), (optimal, optimal + 1)] if optimal else [(3, 5)]
    longest = min(settings.max_q, MAX_SAMPLED_Q)
    return [(p, q) for p, q in dict.fromkeys(settings.sample_at or usual) if q <= longest]
