"""A batch of sentences, decoded under all of a tagger's options, and what can be read from it.

What plain tagging does not need is imported late, to keep its start short.
"""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from tagchain.corpus.sentence import Sentence
from tagchain.defaults import MAX_N_BEST
from tagchain.errors import InputError
from tagchain.fst.arrays import Flags
from tagchain.lexicon.checks import check_sentences
from tagchain.tagging.batches import batched
from tagchain.tagging.decoder import Decoding
from tagchain.tagging.filling import fill_sentences, holds_tokens
from tagchain.tagging.pairs import tagged_words

if TYPE_CHECKING:
    from tagchain.tagging.confidence import Assessment, Posterior
    from tagchain.tagging.explanation import Explanation
    from tagchain.tagging.given import Given
    from tagchain.tagging.n_best import Ranked
    from tagchain.tagging.tagger import Tagger

_QUOTED_WORDS = 12


class DecodedBatch:
    def __init__(
        self, tagger: "Tagger", sentences: Sequence[Sentence], expand: bool = False, name: str = ""
    ) -> None:
        """With `expand`, the forms are tokens. `name` is the input's, for messages."""
        self._tagger = tagger
        self.sentences = sentences
        self._given: list[list[Given | None]] | None = None
        self._unmet: list[int] = []
        forms = [sentence.forms for sentence in self.sentences]
        if tagger.keep_tags or tagger.dictionary or tagger.constraint:
            self.decoding, self._told = self._steered(forms, expand)
        else:
            self.decoding = tagger.decode(forms, expand=expand)
            self._told = np.zeros(len(self.decoding.paths.arc), np.bool_)
        for number in self._unmet:
            _report_unmet(self.sentences[number], name)

    @classmethod
    def of_words(
        cls, tagger: "Tagger", sentences: Sequence[Sequence[str]], expand: bool
    ) -> "DecodedBatch":
        check_sentences(sentences)
        return cls(tagger, [Sentence(list(words)) for words in sentences], expand)

    @cached_property
    def posterior(self) -> "Posterior":
        from tagchain.tagging.confidence import Posterior

        return Posterior(self._tagger.decoder, self.decoding, self._told, self._tagger.exact)

    def fill(self) -> None:
        self._write(self.sentences, self.decoding)

    def assessments(self) -> list["Assessment"]:
        return self.posterior.assessments(self.decoding)

    def ranked_copies(self, n: int) -> list[list[Sentence]]:
        """For each sentence, a tagged copy for each rank. Only the first keeps the markup."""
        lists: list[list[Sentence]] = [[] for _ in self.sentences]
        for rank, (decoding, ranked) in enumerate(self._ranked(n), 1):
            costs = decoding.paths.cost.tolist()
            copies = [_copy(s, rank, cost) for s, cost in zip(self.sentences, costs, strict=True)]
            self._write(copies, decoding)
            for found, copy in compress(zip(lists, copies, strict=True), ranked):
                found.append(copy)
        return lists

    def n_best(self, n: int) -> list["Ranked"]:
        """Of a batch of one sentence."""
        from tagchain.tagging.n_best import Ranked

        return [
            Ranked(tagged_words(decoding, self._tagger.model)[0], float(decoding.paths.cost[0]))
            for decoding, _ in self._ranked(n)
        ]

    def explanation(self) -> "Explanation":
        """Of a batch of one sentence."""
        from tagchain.tagging.explanation import explain

        return explain(self._tagger.decoder, self.decoding, self.posterior)

    def _steered(self, forms: list[list[str]], expand: bool) -> tuple[Decoding, Flags]:
        from tagchain.tagging.given import read_given
        from tagchain.tagging.steering import steer

        tagger, decoder = self._tagger, self._tagger.decoder
        if tagger.keep_tags:
            self._given = read_given(self.sentences, tagger.model.tagset)
        steered = steer(forms, decoder, self._given, tagger.dictionary, expand)
        if tagger.constraint and forms:
            steered, lattices, self._unmet = steered.constrained(decoder, tagger.constraint)
        else:
            lattices = steered.lattices(decoder)
        decoding = decoder.search(steered.graph, lattices, tagger.engine, tagger.exact)
        return decoding, steered.entry_of_edge > 0

    def _ranked(self, n: int) -> Iterator[tuple[Decoding, Flags]]:
        from tagchain.tagging.n_best import ranked_decodings

        if not 1 <= n <= MAX_N_BEST:
            raise InputError(f"n must be from 1 to {MAX_N_BEST:,}, not {n}")
        return ranked_decodings(self._tagger.decoder, self.decoding, n, self._tagger.exact)

    def _write(self, sentences: Sequence[Sentence], decoding: Decoding) -> None:
        tagger = self._tagger
        fill_sentences(sentences, decoding, tagger.model)
        if self._given:
            from tagchain.tagging.given import restore_given

            restore_given(sentences, self._given, tagger.model.tagset)
        if tagger.confidence:
            self.posterior.write_confidence(sentences, decoding)
        if tagger.alternatives is not None:
            self.posterior.write_alternatives(sentences, decoding, tagger.alternatives)
        for number in self._unmet:
            sentences[number].values["constraint"] = "unmet"


def decoded_batches(
    tagger: "Tagger", sentences: Sequence[Sentence], expand: bool, name: str
) -> Iterator[DecodedBatch]:
    """Sentences whose tokens may be split go apart from the others."""
    groups: dict[bool, list[Sentence]] = {}
    for sentence in sentences:
        groups.setdefault(expand and holds_tokens(sentence), []).append(sentence)
    for are_tokens, group in groups.items():
        for batch in batched(group):
            yield DecodedBatch(tagger, batch, are_tokens, name)


def _report_unmet(sentence: Sentence, name: str) -> None:
    place = ", ".join(filter(None, (name, f"line {sentence.line}" if sentence.line else "")))
    words = " ".join(sentence.forms[:_QUOTED_WORDS]) + " …" * (len(sentence) > _QUOTED_WORDS)
    problem = f"no tags of {words[:200]!r} meet the constraint; it is tagged without it"
    logging.getLogger("tagchain").warning(f"{place}: {problem}" if place else problem)


def _copy(sentence: Sentence, rank: int, cost: float) -> Sentence:
    copy = replace(
        sentence,
        columns={name: list(values) for name, values in sentence.columns.items()},
        values=sentence.values | {"rank": str(rank), "cost": f"{cost:z.3f}"},
        range_fields=dict(sentence.range_fields),
    )
    if rank > 1:
        copy.markup, copy.document, copy.starts_document = [], "", False
        if sentence.comments:
            comments = (c for c in sentence.comments if not c.startswith(("# newdoc", "# newpar")))
            copy.comments = [f"{c}-{rank}" if c.startswith("# sent_id") else c for c in comments]
    return copy
