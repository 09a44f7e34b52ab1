"""Gathering the prose of a marked-up document from the events of its parser.

White space is collapsed, as in a browser. A note is moved after its paragraph, so that it does
not land in the middle of a sentence. The result comes in portions of bounded size.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import compress

import numpy as np

from ...defaults import MAX_LINE_CHARACTERS
from ..format import Source
from ..passages import PARAGRAPH_BREAK
from .elements import HTML, ORIGINAL_READINGS, WHOLE_WORDS, Role, Vocabulary, local_name
from .stretch import Element, GivenWord, Mark, MarkedPassages, Run, trimmed

MAX_DEPTH = 1_000
LONGEST_PARAGRAPH = 1_000_000
"""A longer paragraph is cut at the end of a sentence, so that it need not be held whole."""

_WHITE = " \t\n\r\f"
_RUN = re.compile(rf"[^{_WHITE}]+(?: [^{_WHITE}]+)*")
_ODD_SPACE = re.compile(r"[^\S \u00a0\u202f]")
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_HYPHENS = "-\u2010\u00ad¬"
# Where a paragraph is cut once it is one, two and three times too long.
_CUTS = re.compile(r"[.!?]\s|[。！？]"), re.compile(r"\s"), re.compile(r".", re.DOTALL)


class Gap(IntEnum):
    """What is due before the next text. The widest that is asked for wins."""

    NONE = 0
    BETWEEN_WORDS = 1  # a space, but only between two letters or digits
    SPACE = 2
    LINE = 3
    PARAGRAPH = 4


# Looking a member up in its class is slow, and it is done many times for each tag.
NONE, BETWEEN_WORDS, SPACE, LINE, PARAGRAPH = Gap
INLINE, BLOCK, VERSE, LINE_BREAK, GAP, ASIDE, SKIP, CHOICE, GROUP, SENTENCE, WORD, UNKNOWN = Role
# The width of each table's rows, and how many of their first numbers are places.
_TABLES = {
    "runs": (len(Run._fields), 1),
    "elements": (len(Element._fields), 2),
    "words": (len(GivenWord._fields), 2),
    "sentences": (2, 2),
    "marks": (len(Mark._fields), 1),
}
_CONTAINERS = UNKNOWN, BLOCK, ASIDE
_SEPARATORS = "", " ", " ", "\n", PARAGRAPH_BREAK


@dataclass(slots=True)
class _Flow:
    """Prose that is read in one sequence: the main text, or one note."""

    parts: list[str] = field(default_factory=list)
    size: int = 0
    gap: Gap = NONE
    is_glued: bool = False  # after break="no", until the next text
    paragraph_place: int = 0
    whole_words_end: int = -1  # the place where the latest element of WHOLE_WORDS ended
    word_place: int | None = None  # inside a <w>: where the word starts
    sentence_place: int | None = None
    asides: list["_Flow"] = field(default_factory=list)
    # The tables of `MarkedPassages`, with their rows end to end.
    runs: list[int] = field(default_factory=list)
    elements: list[int] = field(default_factory=list)
    words: list[int] = field(default_factory=list)
    sentences: list[int] = field(default_factory=list)
    marks: list[int] = field(default_factory=list)

    def widen(self, gap: Gap) -> None:
        if gap > self.gap and (gap is PARAGRAPH or not self.is_glued):
            self.gap = gap

    def glue(self) -> None:
        """After a hyphen the line break stays, and the splitter decides whether the hyphen does."""
        if self.gap < PARAGRAPH:
            # OCR writes ¬ for a soft hyphen. Alone, as in a <pc>, it is left as it is.
            if self.parts and self.parts[-1][1:].endswith("¬"):
                self.parts[-1] = self.parts[-1][:-1] + "\u00ad"
            self.gap = LINE if self.parts and self.parts[-1][-1] in _HYPHENS else NONE
            self.is_glued = True

    def add(self, text: str, at: int, written_size: int, offset: int, file_size: int) -> None:
        if self.gap and self.parts and (separator := self._separator(text[0])):
            self.parts.append(separator)
            self.size += len(separator)
            if self.gap is PARAGRAPH:
                self.paragraph_place = self.size
        self.runs += self.size, len(text), at, written_size, offset, file_size
        self.parts.append(text if self.word_place is None else _ODD_SPACE.sub(" ", text))
        self.size += len(text)
        self.gap, self.is_glued = NONE, False

    def _separator(self, following: str) -> str:
        last = self.parts[-1][-1]
        if self.gap is BETWEEN_WORDS:
            return " " * (last.isalnum() and following.isalnum())
        if self.word_place is not None and self.size > self.word_place:
            return "\n" if last in _HYPHENS and self.gap >= LINE else " "
        return _SEPARATORS[self.gap]

    def take_asides(self) -> None:
        for aside in self.asides:
            if self.parts and aside.parts:
                self.parts.append(PARAGRAPH_BREAK)
                self.size += len(PARAGRAPH_BREAK)
            shift = self.size
            self.parts += aside.parts
            self.size += aside.size
            for name, (width, places) in _TABLES.items():
                rows = enumerate(getattr(aside, name))
                getattr(self, name).extend(n + shift * (at % width < places) for at, n in rows)
        self.asides = []


@dataclass(slots=True)
class _Open:
    """An element whose end tag has not come yet."""

    name: str
    role: Role
    attributes: Mapping[str, str | None]
    place: int = 0
    at: int = 0
    attributes_at: int = 0
    has_text: bool = False  # of its own; or, for a choice, a reading that is taken
    is_wall: bool = False


def name_in(start_tag: str) -> str:
    return start_tag[1:-1].partition(" ")[0]


def _is_call(attributes: Mapping[str, str | None]) -> bool:
    """Whether a link leads into its own document, as the number that calls a footnote does."""
    return (attributes.get("target") or attributes.get("href") or "").startswith("#")


class Prose:
    """Call `start`, `end`, `text` and `other` for all the document in order, and then `finish`.

    `written` is always the markup that spells the event. `portions` fills as the reading goes on.
    """

    def __init__(self, source: Source, vocabulary: Vocabulary, keeps_marks: bool = True) -> None:
        self.vocabulary = vocabulary
        self.prefix = ""
        self._portions: list[MarkedPassages] = []
        self._source, self._keeps_marks = source, keeps_marks
        self._skipped = frozenset(map(local_name, source.skip or ()))
        self._document, self._line = source.document, source.first_line
        self._open = [_Open("", UNKNOWN, {})]
        self._flows = [_Flow()]
        self._written: list[str] = []
        self._size = self._line_ends = 0

    @property
    def is_skipping(self) -> bool:
        return self._open[-1].role is SKIP

    @property
    def line(self) -> int:
        return self._line + sum(part.count("\n") for part in self._written)

    def portions(self) -> list[MarkedPassages]:
        """The portions that have been completed since the last call."""
        if self._size > MAX_LINE_CHARACTERS:
            problem = f"a paragraph passes the limit of {MAX_LINE_CHARACTERS:,} characters"
            raise self._source.error(self._line, problem)
        finished, self._portions = self._portions, []
        return finished

    def finish(self) -> list[MarkedPassages]:
        while len(self._open) > 1:
            self.end("")
        self._cut()
        return self.portions()

    def start(self, name: str, attributes: Mapping[str, str | None], written: str) -> None:
        if len(self._open) > MAX_DEPTH:
            raise self._source.error(self.line, f"elements nest more than {MAX_DEPTH:,} deep")
        parent, local = self._open[-1], local_name(name)
        if parent.role is SKIP:
            self._open.append(_Open(local, SKIP, attributes))
            self.other(written, joined=True)
            return
        role = self._role(name, local, attributes)
        if role is UNKNOWN:
            # With no text before it, it is taken for a field of a record.
            if parent.role in _CONTAINERS and not (parent.has_text or parent.name == "p"):
                self.paragraph_break()
        elif role is BLOCK:
            self.paragraph_break()
        elif role is ASIDE:
            self._flows[-1].widen(BETWEEN_WORDS)
            self._flows.append(_Flow())
        flow = self._flows[-1]
        if local in WHOLE_WORDS and (flow.whole_words_end == flow.size or _is_call(attributes)):
            flow.widen(BETWEEN_WORDS)
        element = _Open(local, role, attributes, flow.size, self._size)
        self._open.append(element)
        if role is not INLINE:
            self._enter(element, flow, written)
        self.other(written)

    def _role(self, name: str, local: str, attributes: Mapping[str, str | None]) -> Role:
        parent, flow = self._open[-1], self._flows[-1]
        role = self.vocabulary.roles.get(local, self.vocabulary.others)
        if self.vocabulary is HTML:
            if "hidden" in attributes or _NOT_DISPLAYED.search(attributes.get("style") or ""):
                return SKIP
            if self.prefix and name.startswith(self.prefix):
                role = {"s": SENTENCE, "w": WORD, "pc": WORD}.get(local, role)
        if local in self._skipped:
            if role is BLOCK:
                self.paragraph_break()
            return SKIP
        if (parent.name, local) == ("expan", "am"):  # the mark that the expansion replaces
            return SKIP
        if parent.role is CHOICE and role not in (ASIDE, SKIP, LINE_BREAK):
            gives_way = local in ORIGINAL_READINGS and ORIGINAL_READINGS[local] not in self._skipped
            if parent.has_text or gives_way:
                return SKIP
            parent.has_text = True
            return INLINE if role is UNKNOWN else role
        if role is WORD and (flow.word_place is not None or attributes.get("force") == "weak"):
            return INLINE
        if role is SENTENCE and (flow.sentence_place, flow.word_place) != (None, None):
            return INLINE
        return role

    def _enter(self, element: _Open, flow: _Flow, written: str) -> None:
        role, continues = element.role, element.attributes.get("part") in ("M", "F")
        continues = continues and flow.gap < PARAGRAPH
        if role is LINE_BREAK:
            if element.attributes.get("break") == "no":
                flow.glue()
            elif element.name == "br" and flow.gap is LINE and self._follows_break():
                flow.widen(PARAGRAPH)
            else:
                flow.widen(LINE)
        elif role is VERSE:
            flow.widen(LINE)
        elif role is GAP:
            flow.widen(BETWEEN_WORDS)
        elif role is SENTENCE:
            if continues and flow.sentences[-1:] == [flow.size]:
                flow.sentence_place = flow.sentences[-2]
                del flow.sentences[-2:]
            else:
                flow.widen(BETWEEN_WORDS)
                flow.sentence_place = flow.size
        elif role is WORD:
            element.attributes_at = self._size + written.rfind(">")
            latest = flow.words[-len(GivenWord._fields) :]
            if continues and latest and GivenWord._make(latest).end_place == flow.size:
                flow.word_place = latest[0]
            else:
                flow.widen(BETWEEN_WORDS)
                flow.word_place = flow.size

    def _follows_break(self) -> bool:
        earlier = (part for part in reversed(self._written[-8:]) if part.strip())
        return next(earlier, "").lower().startswith("<br")

    def end(self, written: str) -> None:
        """Close the innermost element."""
        element, flow = self._open.pop(), self._flows[-1]
        role = element.role
        if role is BLOCK or (len(self._open) == 1 and self._source.format == "xml"):
            self.paragraph_break(may_cut=False)
        self.other(written, joined=role is SKIP)
        if role is ASIDE:
            self._flows.pop()
            self._flows[-1].asides += [flow, *flow.asides]
        elif role is WORD:
            self._leave_word(element, flow)
        elif role is not SKIP:
            if element.name in WHOLE_WORDS and flow.size > element.place:
                flow.whole_words_end = flow.size
            if role is SENTENCE and flow.sentence_place is not None:
                flow.sentences += flow.sentence_place, flow.size
                flow.sentence_place = None
            elif role is VERSE:
                flow.widen(LINE)
            is_wall = element.is_wall or role in (VERSE, BLOCK, SENTENCE)
            self._open[-1].is_wall |= is_wall
            if role is not BLOCK and flow.word_place is None and flow.size > element.place:
                flow.elements += element.place, flow.size, element.at, self._size, is_wall

    def _leave_word(self, element: _Open, flow: _Flow) -> None:
        assert flow.word_place is not None
        count = size = 0
        while size < flow.size - flow.word_place:
            count += 1
            size += len(flow.parts[-count])
        text = "".join(flow.parts[len(flow.parts) - count :])[size - flow.size + flow.word_place :]
        start, end = trimmed(text, flow.word_place)
        if start < end:
            given = element.attributes
            flow.words += start, end, element.at, self._size, element.attributes_at
            flow.words += "lemma" in given, "pos" in given, "msd" in given
        flow.word_place = None

    def words(self, words: list[tuple[str, str, str, str]], offset: int) -> None:
        """A faster way to pass on <w> and <pc> that hold only a form, from that place in the file.

        Each is some white space, a start tag, a form with no space or reference, and an end tag.
        """
        flow, is_plain = self._flows[-1], self._takes_plain_words()
        for space, start_tag, form, end_tag in words:
            lead, size = len(space) + len(start_tag), len(form)
            given = ' lemma="' in start_tag, ' pos="' in start_tag, ' msd="' in start_tag
            if is_plain:
                flow.widen(SPACE if space else BETWEEN_WORDS)
                if "\n" in space:
                    self._add_space(space, flow)
                at, form_at = self._size + len(space), self._size + lead
                before, self._size = flow.size, form_at + size + len(end_tag)
                self._written += space, start_tag, form, end_tag
                flow.add(form, form_at, size, offset + lead, size)
                flow.words += flow.size - size, flow.size, at, self._size, form_at - 1, *given
                flow.marks += before, at, form_at, flow.size, form_at + size, self._size
                self._line_ends = 0
            else:
                self.text(space, space, offset, len(space))
                attributes = dict.fromkeys(compress(("lemma", "pos", "msd"), given))
                self.start(name_in(start_tag), attributes, start_tag)
                self.text(form, form, offset + lead, size)
                self.end(end_tag)
            offset += lead + size + len(end_tag)

    def _takes_plain_words(self) -> bool:
        flow = self._flows[-1]
        return (
            self._open[-1].role in (SENTENCE, BLOCK, VERSE, INLINE)
            and self.vocabulary is not HTML
            and self._skipped.isdisjoint(("w", "pc"))
            and flow.word_place is None
            and flow.size - flow.paragraph_place < LONGEST_PARAGRAPH
        )

    def text(self, text: str, written: str, offset: int, file_size: int) -> None:
        """Character data. In `written`, it is either spelt as it is or is one reference."""
        parent, flow = self._open[-1], self._flows[-1]
        if parent.role is SKIP:
            self.other(written, joined=True)
            return
        if text == "\n" and parent.role is not CHOICE and parent.role is not GROUP:
            self._copy(written)
            self._add_space(text, flow)
            return
        excess = (flow.size - flow.paragraph_place) // LONGEST_PARAGRAPH
        if excess and flow.gap < PARAGRAPH and text == written and self._can_cut():
            pattern = _CUTS[min(excess, len(_CUTS)) - 1]
            if cut := pattern.search(text):
                self._add_text(text[: cut.end()], text[: cut.end()], offset, cut.end())
                self.paragraph_break()
                text = written = text[cut.end() :]
                offset, file_size = offset + cut.end(), len(text)
        self._add_text(text, written, offset, file_size)

    def _add_text(self, text: str, written: str, offset: int, file_size: int) -> None:
        parent, flow, at = self._open[-1], self._flows[-1], self._size
        self._copy(written)
        if not (core := text.strip(_WHITE)):
            if text and parent.role not in (CHOICE, GROUP):
                self._add_space(text, flow)
            return
        parent.has_text = parent.has_text or parent.role is not CHOICE
        if len(text) != len(written):
            flow.add(text, at, len(written), offset, file_size)
            self._line_ends = 0
            return
        # A search for runs would take longer than all the rest, and most text is one run.
        if "  " in core or "\n" in core or "\t" in core or "\r" in core or "\f" in core:
            spans = [run.span() for run in _RUN.finditer(text)]
        else:
            spans = [(start := text.find(core[0]), start + len(core))]
        done, is_even = 0, file_size == len(text)
        for start, end in spans:
            if start > done:
                self._add_space(text[done:start], flow)
            in_file = (offset + start, end - start) if is_even else (offset, file_size)
            flow.add(text[start:end], at + start, end - start, *in_file)
            done, self._line_ends = end, 0
        if done < len(text):
            self._add_space(text[done:], flow)

    def _add_space(self, space: str, flow: _Flow) -> None:
        if "\n" not in space:
            flow.widen(SPACE)
            return
        self._line_ends += space.count("\n")
        counts = self.vocabulary.blank_lines_count or self._open[-1].name == "pre"
        ends = self._source.format == "lines" or (counts and self._line_ends > 1)
        flow.widen(PARAGRAPH if ends else LINE)

    def space(self, gap: Gap) -> None:
        self._flows[-1].widen(gap)

    def other(self, written: str, *, joined: bool = False) -> None:
        """Markup that holds no prose. If `joined`, it is the rest of the mark before it."""
        if not written:
            return
        flow = self._flows[-1]
        if self._size > 4 * self._source.portion and self._is_between_paragraphs():
            self._cut()
            flow = self._flows[-1]
        at = self._size
        self._copy(written)
        self._line_ends = 0
        if joined and flow.marks[-1:] == [at]:
            flow.marks[-1] = self._size
        elif self._keeps_marks:
            flow.marks += flow.size, at, self._size

    def paragraph_break(self, may_cut: bool = True) -> None:
        flow = self._flows[-1]
        is_by_line = self._source.format == "lines" and not flow.asides
        flow.widen(SPACE if is_by_line else PARAGRAPH)
        if flow.gap is PARAGRAPH and self._can_cut():
            flow.take_asides()
            if may_cut and self._size > self._source.portion:
                self._cut()

    def _can_cut(self) -> bool:
        flow = self._flows[-1]
        return len(self._flows) == 1 and flow.word_place is None and flow.sentence_place is None

    def _is_between_paragraphs(self) -> bool:
        flow = self._flows[-1]
        return self.is_skipping and (flow.gap is PARAGRAPH or not flow.size) and self._can_cut()

    def _copy(self, written: str) -> None:
        self._written.append(written)
        self._size += len(written)

    def _cut(self) -> None:
        """End a portion. To each side, an element that is still open reaches beyond it."""
        flow, written = self._flows[0], "".join(self._written)
        for element in self._open[1:]:
            if element.role is not BLOCK and flow.size > element.place:
                flow.elements += element.place, flow.size, element.at, self._size, True
            element.place, element.at, element.is_wall = 0, 0, True
        flow.take_asides()
        text = "".join(flow.parts) + PARAGRAPH_BREAK * bool(flow.parts)
        tables = [
            np.array(getattr(flow, name), np.int64).reshape(-1, width)
            for name, (width, _) in _TABLES.items()
        ]
        if written:
            portion = MarkedPassages(
                text, written, self._line, self._document, self.prefix, *tables
            )
            self._portions.append(portion)
        self._document = "" if text.strip() else self._document
        self._line += written.count("\n")
        self._flows, self._written, self._size = [_Flow()], [], 0
