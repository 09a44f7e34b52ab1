"""Where an input can be cut into blocks that give, read apart, the sentences of the whole."""

import re
from dataclasses import replace
from typing import NamedTuple

from ..core.batch import Batch
from ..core.raw_text import RawText
from ..core.sentence import Sentence
from ..corpus.format import Source
from ..corpus.registry import RAW_FORMATS, find_format
from ..segmentation.scanner import last_cut
from ..segmentation.segmenter import Segmenter
from .job import Job, Part


class Block(NamedTuple):
    """The sentences that start in `text[:end]`. The rest is there to show where the last ends."""

    text: str
    end: int
    source: Source

    def batch(self, job: Job) -> Batch:
        end = self.source.offset + self.end
        parts: list[Part] = list(job.read([self.text], self.source))
        if self.end < len(self.text):
            stretches = [part for part in parts if isinstance(part, RawText)]
            sentences = (part for part in parts if isinstance(part, Sentence))
            parts = [RawText.joined(stretches).before(end)] if stretches else []
            parts += (each for each in sentences if each.starts and each.starts[0] < end)
        return job.batch(parts, self.source)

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
    text = text[: max(text.rfind(" "), text.rfind("\n")) + 1]
    if not text.strip():
        return None
    segmenter = source.segmenter or Segmenter.default()
    assert isinstance(segmenter, Segmenter)
    last = segmenter.last_sentence_start(text)
    return Block(text, last, source) if last else None
