"""Where an input can be cut into blocks that give, read apart, the sentences of the whole."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tagchain.batch.job import RAW_FORMATS
from tagchain.corpus.format import Source
from tagchain.corpus.formats import find_format
from tagchain.corpus.reading import parse
from tagchain.corpus.sentence import Sentence
from tagchain.segmentation.atoms import START, find_atoms
from tagchain.segmentation.boundaries import SENTENCE, mark_boundaries
from tagchain.segmentation.scanner import last_cut
from tagchain.segmentation.segmenter import Segmenter


class Block(NamedTuple):
    """The sentences that start in `text[:end]`. The rest is there to show where the last ends."""

    text: str
    end: int
    source: Source

    def sentences(self) -> list[Sentence]:
        end = self.source.offset + self.end
        sentences = parse([self.text], self.source)
        if self.end == len(self.text):
            return list(sentences)
        return [s for s in sentences if s.starts and s.starts[0] < end]

    def following(self) -> Source:
        """The source of the text from `end` on."""
        line = self.source.first_line + self.text.count("\n", 0, self.end)
        return replace(
            self.source, first_line=line, offset=self.source.offset + self.end, document=""
        )


def can_cut(source: Source) -> bool:
    if source.format in RAW_FORMATS:
        return not source.markup
    return find_format(str(source.format)).boundary is not None


def first_block(text: str, source: Source, *, paused: bool = False) -> Block | None:
    """The longest block at the start of a text that goes on, if there is one."""
    if source.format not in RAW_FORMATS:
        match = re.match(f"(?s:.*){find_format(str(source.format)).boundary}", text)
        return Block(match[0], match.end(), source) if match else None
    # During a pause, a paragraph is taken to be followed by another.
    probe = text.removesuffix("\r") + "." if paused else text
    if end := last_cut(probe, lines=source.format == "lines"):
        return Block(text[:end], end, source)
    return _block_inside_paragraph(text, source) if source.format == "text" else None


def _block_inside_paragraph(text: str, source: Source) -> Block | None:
    # Only the compiled part of segmenting is done here; building the sentences is the costly part.
    text = text[: max(text.rfind(" "), text.rfind("\n")) + 1]
    if not text.strip():
        return None
    atoms = find_atoms(text, False)
    marks = np.zeros(len(atoms), np.int8)
    mark_boundaries(atoms, (source.segmenter or Segmenter.default()).weights, False, marks)
    last = np.flatnonzero(marks[:-1] == SENTENCE)[-1]
    return Block(text, int(atoms[last, START]), source) if last else None
