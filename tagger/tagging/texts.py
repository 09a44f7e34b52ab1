"""Tagging strings into sentences. Short ones share a batch, as a call costs more than a word."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from ..core.batch import BATCH_WORDS, Batch
from ..core.checks import check_text
from ..core.columns import Column
from ..core.placement import Placement
from ..core.raw_text import RawText, gathered
from ..core.sentence import Sentence
from ..corpus.passages import PARAGRAPH_BREAK
from .pipeline import Pipeline

_GROUP_CHARACTERS = 250_000


def annotate(pipeline: Pipeline, text: str, lines: bool) -> list[Sentence]:
    """Return the tagged sentences of a text. Raises InputError if it is not one."""
    check_text(text)
    stretches = pipeline.segmenter.scan([text], lines=lines)
    parts = map(RawText.joined, gathered(stretches, BATCH_WORDS))
    batches = (pipeline.run(Batch.of_text(raw, lines=lines)) for raw in parts)
    return [sentence for batch in batches for sentence in batch.sentences()]


def annotate_each(
    pipeline: Pipeline, texts: Iterable[str], lines: bool
) -> Iterator[list[Sentence]]:
    """Yield what `annotate` would return for each text, reading only one batch ahead."""
    group: list[str] = []
    size = 0
    for text in texts:
        check_text(text)
        if size + len(text) > _GROUP_CHARACTERS:
            yield from _annotate_group(pipeline, group, lines)
            group, size = [], 0
        group.append(text)
        size += len(text) + len(PARAGRAPH_BREAK)
    yield from _annotate_group(pipeline, group, lines)


def _annotate_group(pipeline: Pipeline, texts: list[str], lines: bool) -> list[list[Sentence]]:
    if len(texts) < 2:
        return [annotate(pipeline, text, lines) for text in texts]
    raw = RawText.joined(list(pipeline.segmenter.scan([PARAGRAPH_BREAK.join(texts)], lines=lines)))
    if not len(raw.starts):
        return [[] for _ in texts]
    batch = pipeline.run(Batch.of_text(raw, lines=lines))
    assert batch.raw
    sizes = np.fromiter(map(len, texts), np.int64, len(texts)) + len(PARAGRAPH_BREAK)
    places = np.append(0, sizes.cumsum())
    bounds = batch.raw.starts[batch.raw.first_token[:-1]].searchsorted(places).tolist()
    sentences = batch.finished(_placement(batch.raw, texts, places[:-1], bounds)).sentences()
    return [sentences[first:end] for first, end in pairwise(bounds)]


def _placement(raw: RawText, texts: list[str], places: np.ndarray, bounds: list[int]) -> Placement:
    """As if each text stood alone. It starts at its place, and has the sentences in its bounds."""
    placement, line, last_spaces = Placement.of_raw(raw), 0, []
    for text, (first, end) in zip(texts, pairwise(bounds), strict=True):
        if first < end:
            placement.leading[first] = text[: len(text) - len(text.lstrip())]
            placement.lines[first:end] = [each - line for each in placement.lines[first:end]]
            last_spaces.append(text[len(text.rstrip()) :])
        line += text.count("\n") + PARAGRAPH_BREAK.count("\n")
    tokens = raw.first_token[bounds]
    shifts, last_tokens = places.repeat(np.diff(tokens)), np.unique(tokens)[1:] - 1
    spaces = placement.spaces.put(last_tokens, Column.of(last_spaces))
    return placement._replace(starts=raw.starts - shifts, ends=raw.ends - shifts, spaces=spaces)
