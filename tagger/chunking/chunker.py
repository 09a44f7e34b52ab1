"""Marking constituents in sentences, tagged or not."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tagchain.fst.arrays import Ints, offsets_of

from ..core.batch import batched
from ..core.chunks import token_labels, token_tags
from ..core.sentence import EMPTY, Sentence
from ..core.span_labels import continuation
from ..corpus.reading import open_source, parse
from ..corpus.registry import RAW_FORMATS
from ..corpus.source import Source
from ..errors import InputError, ModelError
from ..files import PathLike
from .categories import CONTINUES, Categories, Symbols
from .forms import tag_forms
from .grammar import FRENCH, Grammar
from .transducers import REJECTED, rewrite

if TYPE_CHECKING:
    from ..tagger import Tagger

_SAMPLE_SENTENCES = 50
_FEWEST_FUNCTION_WORDS = 4


class Chunker:
    """A grammar, and the model that tags for it. By default both are the bundled French ones.

    `model` is a `Tagger`, or what `Tagger.load` takes; `grammar` is a grammar's folder.
    """

    def __init__(
        self, model: "Tagger | str | Path | None" = None, grammar: str | Path | None = None
    ) -> None:
        self.grammar = Grammar.load(grammar or FRENCH)
        self._model, self._folder = model, grammar
        self._symbols = Symbols(self.grammar.categories)
        labels = ["", *self.grammar.labels]
        self._labels = np.array([labels, list(map(continuation, labels))], object)
        if model is not None:
            _ = self.tagger  # so that an unfit model is refused at once

    def __reduce__(self) -> tuple[type["Chunker"], tuple[object, object]]:
        return Chunker, (self._model, self._folder)

    @cached_property
    def tagger(self) -> "Tagger":
        from ..tagger import Tagger

        tagger = (
            self._model if isinstance(self._model, Tagger) else Tagger.load(self._model or "fr")
        )
        _check_model(tagger, self.grammar.categories)
        return tagger

    def chunk(self, sentences: Iterable[Sentence], *, retag: bool = False) -> list[Sentence]:
        """Set each sentence's `chunk` column, in place of any chunks that it had, and return them.

        A sentence that has UPOS and FEATS is chunked from those, unless `retag` is set. Any other
        is tagged from its written forms, which stay as they are.
        """
        sentences = list(sentences)
        tagged = self._tagged(sentences, retag)
        self._label(tagged)
        for sentence, analysis in zip(sentences, tagged, strict=True):
            if analysis is not sentence:
                sentence.columns["chunk"] = _on_words(token_labels(analysis), sentence)
                if "upos" not in sentence.columns and not sentence.multiwords:
                    sentence.columns["tag"] = token_tags(analysis)
        return sentences

    def _tagged(self, sentences: Sequence[Sentence], retag: bool) -> list[Sentence]:
        """What the grammar is given for each sentence: itself, or a tagged copy of its forms."""
        result = list(sentences)
        _check_language(result, self.grammar.categories)
        if untagged := [
            at for at, sentence in enumerate(result) if retag or not _is_tagged(sentence)
        ]:
            spellings = self.grammar.categories.spellings
            copies = tag_forms([result[at] for at in untagged], self.tagger, spellings)
            for at, copy in zip(untagged, copies, strict=True):
                result[at] = copy
        return result

    def explain(self, sentence: Sentence, *, retag: bool = False) -> list[tuple[str, ...]]:
        """For each word: its form, UPOS, category, new category if a rule gave one, and label."""
        (tagged,) = self.chunk(self._tagged([sentence], retag))
        cascade, names = self.grammar.cascade, self.grammar.categories.names
        before = self._symbols.of([tagged], offsets_of([len(tagged)]))
        after, units = before.copy(), before != CONTINUES
        after[units] = rewrite(cascade[:-1], before[units], offsets_of([units.sum()]))
        after[after == before] = CONTINUES
        categories = ([names[symbol] for symbol in symbols] for symbols in (before, after))
        upos, labels = tagged.columns.get("upos", []), tagged.columns["chunk"]
        return list(zip(tagged.forms, upos, *categories, labels, strict=True))

    def _label(self, tagged: Sequence[Sentence]) -> None:
        offsets = offsets_of(list(map(len, tagged)))
        symbols = self._symbols.of(tagged, offsets)
        opens = symbols != CONTINUES
        units_before = offsets_of(opens)
        outputs = rewrite(self.grammar.cascade, symbols[opens], units_before[offsets])
        by_word: Ints = outputs[units_before[1:] - 1]
        if REJECTED in outputs:
            sentence = tagged[int(np.searchsorted(offsets, by_word.argmin(), "right")) - 1]
            raise InputError(
                f"a rule of the grammar has no output for {' '.join(sentence.forms)[:60]!r}; "
                "each rule must let through what it does not change"
            )
        labels = self._labels[(~opens).view(np.int8), by_word].tolist()
        edges = offsets.tolist()
        for sentence, first, end in zip(tagged, edges, edges[1:], strict=False):
            sentence.columns["chunk"] = labels[first:end]


def _on_words(labels: list[str], sentence: Sentence) -> list[str]:
    """Spread one label for each written form over the sentence's words."""
    if not sentence.multiwords:
        return labels
    return [
        continuation(label) if word > first else label
        for label, (first, end, _) in zip(labels, sentence.token_ranges(), strict=True)
        for word in range(first, end)
    ]


def chunk_files(
    chunker: Chunker, paths: Sequence[PathLike], source: Source, *, retag: bool = False
) -> tuple[str, Iterator[Sentence]]:
    """The format of the first file, and the chunked sentences of them all."""
    opened = (open_source(path, replace(source, chunks=True)) for path in paths)
    first = next(opened)

    def sentences() -> Iterator[Sentence]:
        for pieces, settled in chain([first], opened):
            if is_raw := settled.format in RAW_FORMATS:
                settled = replace(settled, segmenter=chunker.tagger.pipeline.segmenter)
            for batch in batched(filter(None, parse(pieces, settled))):
                if is_raw:
                    chunker.tagger.tag_batch(batch, expand=True)
                if len(paths) > 1 and settled.format == "easy":
                    for sentence in batch:  # each file numbers its sentences from E1
                        sentence.comments = None
                yield from chunker.chunk(batch, retag=retag and not is_raw)

    return str(first[1].format), sentences()


def _check_model(tagger: "Tagger", categories: Categories) -> None:
    """Refuse a model of another language than the grammar's, or without UPOS and FEATS."""
    language, kind = categories.language, tagger.model.tagset.kind
    forms, expected = zip(*categories.probe, strict=True)
    probe = Sentence(list(forms))
    tagger.tag_batch([probe])
    found = probe.columns.get("upos")
    cure = f"use a {language} model trained with --tagset upos+feats"
    if found and sum(map(str.__eq__, found, expected)) < 2 * len(forms) / 3:
        raise ModelError(
            f"the chunk grammar is for {language}, but the model is for another language: it tags "
            f"{' '.join(forms)!r} as {' '.join(found)}; {cure}"
        )
    if not found or "feats" not in probe.columns:
        raise ModelError(
            f"the {language} chunk grammar needs UD's UPOS and FEATS, but the model's tags are "
            f"{kind}; {cure}"
        )


def _check_language(sentences: Sequence[Sentence], categories: Categories) -> None:
    """Refuse sentences whose determiners and prepositions are mostly foreign to the grammar."""
    words = [
        form
        for sentence in sentences[:_SAMPLE_SENTENCES]
        for form, upos in zip(sentence.forms, sentence.columns.get("upos", ()), strict=False)
        if upos in ("ADP", "DET")
    ]
    foreign = [word for word in words if categories.key(word) not in categories.function_words]
    if len(foreign) >= max(_FEWEST_FUNCTION_WORDS, 0.8 * len(words)):
        raise InputError(
            f"the chunk grammar is for {categories.language}, but the text is tagged as another "
            f"language, with determiners and prepositions such as {', '.join(foreign[:3])}"
        )


def _is_tagged(sentence: Sentence) -> bool:
    """Whether every word has its UPOS, and the verbs the FEATS that tell their forms apart."""
    upos, feats = sentence.columns.get("upos"), sentence.columns.get("feats")
    if upos is None or feats is None or EMPTY in upos:
        return not sentence.forms
    return "VerbForm" in "".join(feats) or not ("VERB" in upos or "AUX" in upos)
