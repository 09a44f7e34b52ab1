"""Where an input can be cut into blocks that give, read apart, the sentences of the whole."""

import re
from dataclasses import replace
from typing import NamedTuple

from ..core.raw_text import RawText, ends_paragraph
from ..corpus.passages import Excerpt
from ..corpus.raw import excerpt_of, scan
from ..corpus.registry import RAW_FORMATS, find_format
from ..corpus.source import Source
from ..segmentation.segmenter import Segmenter
from ..segmentation.spaced.scanner import last_cut
from .reading import excerpts_of


class Block(NamedTuple):
    """The sentences that start in `text[:end]`. The rest is there to show where the last ends."""

    text: str
    end: int

    def excerpts(self, source: Source) -> list[Excerpt]:
        """Its untagged batches. Raises InputError for text that cannot be read."""
        if self.end == len(self.text):
            return list(excerpts_of([self.text], source))
        raw = RawText.joined(list(scan([self.text], source))).before(source.offset + self.end)
        return [excerpt_of(raw._replace(starts_paragraph=source.starts_paragraph), source)]

    def following(self, source: Source) -> Source:
        """The source of the text from `end` on."""
        return replace(
            source,
            first_line=source.first_line + self.text.count("\n", 0, self.end),
            offset=source.offset + self.end,
            document="",
            starts_paragraph=ends_paragraph(self.text[: self.end]),
        )


def can_cut(source: Source) -> bool:
    """Whether the input's format has places from which reading can start afresh."""
    return source.format in RAW_FORMATS or find_format(str(source.format)).boundary is not None


def first_block(text: str, source: Source, *, paused: bool = False) -> Block | None:
    """The longest block at the start of a text that goes on, if there is one."""
    if source.format not in RAW_FORMATS:
        match = re.match(f"(?s:.*){find_format(str(source.format)).boundary}", text)
        return Block(match[0], match.end()) if match else None
    # During a pause, a paragraph is taken to be followed by another.
    probe = text.removesuffix("\r") + "." if paused else text
    if end := last_cut(probe, lines=source.format == "lines"):
        return Block(text[:end], end)
    return _block_inside_paragraph(text, source) if source.format == "text" else None


def _block_inside_paragraph(text: str, source: Source) -> Block | None:
    text = text[: max(text.rfind(" "), text.rfind("\n")) + 1]
    if not text.strip():
        return None
    segmenter = source.segmenter or Segmenter.default()
    assert isinstance(segmenter, Segmenter)
    last = segmenter.last_sentence_start(text)
    return Block(text, last) if last else None
