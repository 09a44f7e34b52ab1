"""Words for a simulated rule, spliced from the stretches of the corpus that attest its parts."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from .stream import TaggedSentence, TagStream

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
