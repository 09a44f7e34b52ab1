"""Taking the prose out of markup, a portion of bounded size at a time.

White space is collapsed, as in a browser. A note is moved after its paragraph, so that it does
not land in the middle of a sentence.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from html import unescape
from itertools import chain

import numpy as np

from tagchain.fst.arrays import Flags, Ints, Longs

from ...core.columns import Column
from ...core.hashing import code_points
from ...defaults import MAX_LINE_CHARACTERS
from ..passages import PARAGRAPH_BREAK
from ..source import Source
from .elements import ORIGINAL_READINGS, VOID, WHOLE_WORDS, Role, Vocabulary
from .stretch import MarkedPassages, Trace
from .tree import (
    BLANK_LINE,
    COMMENT,
    END,
    LINE_END,
    REFERENCE,
    RUN,
    SPACE,
    START,
    UNCLOSED,
    Codes,
    Smalls,
    Tree,
    is_among,
    local_name,
)

MAX_DEPTH = 1_000
LONGEST_PARAGRAPH = 1_000_000
"""A longer paragraph is cut at the end of a sentence, so that it need not be held whole."""

_MOST_BULK = 4
"""Where markup outweighs the prose, a portion may be this many times longer."""
_PIECE_CHARACTERS = 1 << 16

Replacements = list[tuple[int, int, str]]
"""Spans of a text, in order, and what is to stand in the place of each."""

# What an item asks to come before the next run. Of two that are asked for, the higher wins.
_NAME_START, _NAME_END, _BETWEEN_WORDS, _SPACE, _LINE, _GLUE, _PARAGRAPH = 1, 2, 4, 8, 16, 32, 64
_WHITE_SPACE = " " + PARAGRAPH_BREAK
_SEPARATORS = np.array([(0, 0), (0, 1), (1, 1), (1, 2)])
"""Nothing, a space, a line break and a blank line, each as its start and size in `_WHITE_SPACE`."""
_HYPHENS = code_points("-\u2010\u00ad¬")
_SENTENCE_ENDS = tuple(".!?。")


@dataclass
class Reader:
    """How to read one document. `spell_out` is given each portion, and which items are prose."""

    source: Source
    vocabulary: Vocabulary
    is_loose: bool = False  # whether end tags may be missing, and < and & may be text
    prefix: str = ""  # of TEI's elements, with its colon
    entities: Mapping[str, str] = field(default_factory=dict)  # by reference, such as &me;
    spell_out: Callable[[Tree, Flags], Replacements] | None = None

    def portions(self, pieces: Iterable[str]) -> Iterator[MarkedPassages]:
        """Each portion is read alone, after the start tags of the elements that are open there.

        Raises InputError for an unclosed comment, and where a limit of depth or size is passed.
        """
        source, size = self.source, self.source.portion
        offset, line, document = 0, source.first_line, source.document
        reopened, held, wanted = "", list[str](), size
        step = min(size, _PIECE_CHARACTERS)
        slices = (text[at : at + step] for text in pieces for at in range(0, len(text), step))
        for piece in chain(slices, [""]):
            held.append(piece)
            if (wanted := wanted - len(piece)) > 0 and piece:
                continue
            text = "".join(held)
            outline = _Outline(self, reopened + text, is_whole=not piece)
            tree, cut = outline.tree, outline.last_cut(len(reopened)) if piece else None
            self._check(tree, line, is_whole=not piece)
            if cut == 0:
                held, wanted = [text], min(len(text), LONGEST_PARAGRAPH + len(text) // 4)
                continue
            if cut:
                outline.cut_before(cut)
            own = outline.tree.text[len(reopened) :]
            if own:
                passages = self._passages(outline, len(reopened), offset, line, document)
                yield passages
                if passages.text:
                    document = ""
                    size = source.portion * min(len(own) // len(passages.text) or 1, _MOST_BULK)
                offset, line = offset + len(own), line + len(passages.line_ends)
            if cut:
                is_needed = ~outline.is_read if self.is_loose else tree.kinds == START
                elements = [each for each in tree.ancestors(cut) if is_needed[each]]
                reopened = "".join(tree.written(np.array(elements, np.int64)).cells())
                held, wanted = [text[len(own) :]], size

    def _check(self, tree: Tree, line: int, is_whole: bool) -> None:
        if len(tree.text) > MAX_LINE_CHARACTERS:
            problem = f"a paragraph or tag passes the limit of {MAX_LINE_CHARACTERS:,} characters"
            raise self.source.error(line, problem)
        depths = np.cumsum(
            (tree.kinds == START).view(np.int8) - (tree.kinds == END), dtype=np.int32
        )
        if not self.is_loose and depths.max() > MAX_DEPTH:
            item, problem = int(depths.argmax()), f"elements nest more than {MAX_DEPTH:,} deep"
        elif is_whole and tree.kinds[-1] == UNCLOSED:
            item, opening = -1, tree.text[tree.starts[-1] :][:20]
            problem = f"{opening!r} is not closed; close it, or use --no-markup"
        else:
            return
        raise self.source.error(line + tree.text.count("\n", 0, tree.starts[item]), problem)

    def _passages(
        self, outline: "_Outline", start: int, offset: int, line: int, document: str
    ) -> MarkedPassages:
        """The portion that begins at `start` in the outline's text, and at `offset` in the file."""
        text = outline.tree.text
        line_ends = offset + np.flatnonzero(code_points(text[start:]) == ord("\n"))
        replacements = self.spell_out(outline.tree, outline.is_read) if self.spell_out else []
        spelt, to_file = Trace.of_replacements(text, replacements, offset - start)
        if replacements:
            outline = _Outline(self, spelt, is_whole=True)
        prose, runs, places = outline.prose()
        return MarkedPassages(
            prose,
            [runs, to_file],
            line,
            line_ends,
            document,
            tree=outline.tree,
            vocabulary=self.vocabulary,
            roles=outline.roles,
            is_read=outline.is_read,
            places=places,
            start=start,
            prefix=self.prefix,
            is_tagged_anew=self.source.segmenter is not None,
            shows_tags=self.source.format in ("xml", "html", "text", "lines"),
        )


class _Outline:
    """What each item of a stretch does to the prose."""

    def __init__(self, reader: Reader, text: str, is_whole: bool) -> None:
        self._reader, self._vocabulary = reader, reader.vocabulary
        self._skipped = frozenset(map(local_name, reader.source.skip or ()))
        self.tree = tree = Tree.of(text, is_whole, self._may_stay_open if reader.is_loose else None)
        self.roles = self._roles()
        left_alone = tree.innermost(self.roles == Role.SKIP)
        self.is_read = left_alone == 0
        if not reader.is_loose:  # what is outside the root of an XML document
            self.is_read &= (tree.parents > 0) | (tree.kinds < END)
        if holders := reader.vocabulary.holders:
            self.is_read &= (tree.kinds < SPACE) | (tree.innermost(tree.named(*holders)) > 0)
        self._find_runs()
        self._asides = tree.innermost(self.roles == Role.ASIDE)
        self._gaps = self._asked_gaps()

    def _may_stay_open(self, name: str) -> bool:
        """Whether an element of loose markup may have its end tag in a later portion."""
        if self._reader.source.format in ("html", "epub"):
            return name not in VOID
        return name in self._skipped or self._vocabulary.roles.get(name) in (Role.SKIP, Role.ASIDE)

    def _roles(self) -> Smalls:
        """The role of each element, and 0 for the other items."""
        tree, (known, others, *_) = self.tree, self._vocabulary
        by_name = [known.get(name, others) for name in tree.names.values]
        roles = np.array(by_name, np.int8)[tree.names.rows] * (tree.kinds < END)
        if self._vocabulary.adjust:
            self._vocabulary.adjust(tree, roles)
        roles[tree.named(*self._skipped)], roles[0] = Role.SKIP, Role.UNKNOWN
        roles[tree.children(tree.named("expan"), "am")] = Role.SKIP  # the sign that it replaces
        if Role.CHOICE in by_name:
            is_reading = (roles > 0) & ~np.isin(roles, (Role.ASIDE, Role.SKIP, Role.LINE_BREAK))
            readings = np.flatnonzero(is_reading & (roles[tree.parents] == Role.CHOICE))
            originals = [n for n, other in ORIGINAL_READINGS.items() if other not in self._skipped]
            wanted = np.setdiff1d(readings, tree.named(*originals))
            taken = wanted[np.unique(tree.parents[wanted], return_index=True)[1]]
            roles[np.setdiff1d(readings, taken)] = Role.SKIP
            roles[taken[roles[taken] == Role.UNKNOWN]] = Role.INLINE
        roles[(roles == Role.WORD) & self._has("force", "weak")] = Role.INLINE
        # Only the outermost <s> and <w> count, but a note starts afresh.
        for role, holders in (Role.WORD, [Role.WORD]), (Role.SENTENCE, [Role.WORD, Role.SENTENCE]):
            if len(inner := np.flatnonzero(roles == role)):
                outer = tree.innermost(is_among(roles, Role.ASIDE, *holders))[tree.parents[inner]]
                roles[inner[is_among(roles[outer], *holders)]] = Role.INLINE
        return roles

    def _has(self, attribute: str, *values: str) -> Flags:
        if attribute not in self.tree.names.values:
            return np.zeros(len(self.tree.kinds), np.bool_)
        return self.tree.values(attribute).test(values.__contains__)

    def _find_runs(self) -> None:
        """Note which items are prose, where it is written, and what the references stand for."""
        tree, entities, vocabulary = self.tree, self._reader.entities, self._vocabulary
        self._spans = np.array((tree.starts, tree.ends))
        references = np.flatnonzero(tree.kinds == REFERENCE)
        texts = tree.written(references).map(lambda each: entities.get(each) or unescape(each))
        kinds = {"": COMMENT, "\n": LINE_END} | dict.fromkeys(" \t\r\f", SPACE)
        by_text = np.array([kinds.get(text, REFERENCE) for text in texts.values], np.int8)
        tree.kinds[references] = by_text[texts.rows]
        self._is_run = tree.kinds >= RUN
        self._meanings = [(references, texts)]
        if vocabulary.text_attribute:
            items, starts, ends = tree.attribute(vocabulary.text_attribute)
            self._spans[:, items] = starts, ends
            self._is_run[items] = starts < ends
            values = Column.of_spans(tree.text, starts, ends)
            is_escaped = values.test(lambda value: "&" in value)
            self._meanings.append((items[is_escaped], values.take(is_escaped).map(unescape)))
        if vocabulary.hyphen:
            self._is_run[hyphens := tree.named(vocabulary.hyphen)] = True
            self._meanings.append((hyphens, Column.filled("-", len(hyphens))))
        self._is_run &= self.is_read

    def _asked_gaps(self) -> Smalls:
        tree, roles, is_by_line = self.tree, self.roles, self._reader.source.format == "lines"
        kinds, parents, lasts = tree.kinds, tree.parents, tree.lasts
        block = _SPACE if is_by_line else _PARAGRAPH
        by_kind, by_role = np.zeros(16, np.int8), np.zeros(16, np.int8)
        by_kind[[SPACE, LINE_END, BLANK_LINE]] = _SPACE, _LINE, _LINE
        by_kind[BLANK_LINE] = _PARAGRAPH if self._vocabulary.blank_lines_count else _LINE
        if is_by_line:
            by_kind[[LINE_END, BLANK_LINE]] = _PARAGRAPH
        by_role[[Role.BLOCK, Role.OPENING]] = block
        by_role[[Role.VERSE, Role.LINE_BREAK, Role.SPACE]] = _LINE, _LINE, _SPACE
        by_role[[Role.GAP, Role.SENTENCE, Role.WORD]] = _BETWEEN_WORDS
        gaps = by_kind[kinds] | by_role[roles]
        is_bare = is_among(roles, Role.CHOICE, Role.GROUP)  # so that its white space means nothing
        is_bare[parents[self._is_run]] = False
        gaps[is_bare[parents] & (roles == 0)] = 0
        if len(verbatim := tree.named("pre")):
            gaps[(kinds == BLANK_LINE) & (tree.innermost(verbatim) > 0)] = _PARAGRAPH
        is_unit = is_among(roles, Role.SENTENCE, Role.WORD)
        gaps[is_unit & self._has("part", "M", "F")] = 0
        gaps[(roles == Role.LINE_BREAK) & self._has("break", "no")] = _GLUE
        breaks = tree.named("br")
        before = breaks - 1 - is_among(kinds[breaks - 1], SPACE, LINE_END, BLANK_LINE)
        gaps[breaks[np.isin(before, lasts[breaks])]] = _PARAGRAPH
        if len(unknown := np.flatnonzero(roles == Role.UNKNOWN)[1:]):
            # With no text before it, an unknown element is taken for a field of a record.
            texts, first_text = (
                np.flatnonzero(self._is_run | is_unit),
                np.full(len(kinds), len(kinds)),
            )
            np.minimum.at(first_text, parents[texts], texts)
            first_text[tree.named("p")] = 0
            is_field = is_among(roles[parents[unknown]], Role.UNKNOWN, Role.BLOCK, Role.ASIDE)
            gaps[unknown[is_field & (unknown < first_text[parents[unknown]])]] = block
        closing = np.flatnonzero(is_among(roles, Role.BLOCK, Role.VERSE))
        gaps[lasts[closing]] |= by_role[roles[closing]] * (kinds[lasts[closing]] == END)
        if len(names := tree.named(*WHOLE_WORDS)):
            names = names[lasts[names] > names + 1]
            gaps[names] |= _NAME_START
            gaps[lasts[names]] |= _NAME_END
            # A link into its own document is as a rule the number of a footnote.
            is_call = tree.values("target", "href").test(lambda target: target.startswith("#"))
            gaps[names[is_call[names]]] |= _BETWEEN_WORDS
        after_asides = lasts[roles == Role.ASIDE] + 1
        gaps *= self.is_read
        gaps[after_asides[after_asides < len(gaps)]] |= _BETWEEN_WORDS
        # A block that is skipped on request still ends the sentence before it.
        blocks = [n for n in self._skipped if self._vocabulary.roles.get(n) is Role.BLOCK]
        gaps[tree.named(*blocks)] = block
        return gaps

    def _is_free(self, items: Longs) -> Flags:
        """Which of the items are in no note, choice, sentence or word."""
        whole = is_among(self.roles, Role.ASIDE, Role.CHOICE, Role.SENTENCE, Role.WORD)
        found: Flags = self.tree.innermost(whole)[self.tree.parents[items]] == 0
        return found

    def last_cut(self, start: int) -> int:
        """The last item past `start` in the text before which a portion may end, or else 0."""
        tree = self.tree
        for items in self._cuts():
            items = items[(tree.starts[items] > start) & (items < len(tree.kinds) - 1)]
            if len(items := items[self._is_free(items)]):
                return int(items[-1])
        return 0

    def _cuts(self) -> Iterator[Longs]:
        """The items before which a portion might end, the most suitable first."""
        tree, runs = self.tree, np.flatnonzero(self._is_run)
        yield (breaks := np.flatnonzero(self._gaps >= _PARAGRAPH))
        if not len(runs):
            yield np.flatnonzero(~self.is_read)
        elif len(tree.text) > LONGEST_PARAGRAPH:
            ends = runs[tree.written(runs).test(lambda run: run.endswith(_SENTENCE_ENDS))]
            yield ends[ends < len(tree.kinds) - 1] + 1
        if len(tree.text) > 2 * LONGEST_PARAGRAPH:
            yield np.setdiff1d(np.arange(len(tree.kinds)), breaks)

    def cut_before(self, item: int) -> None:
        """Forget that item and all that follow it."""
        self.tree = self.tree.before(item)
        for name in "roles", "is_read", "_asides", "_is_run", "_gaps":
            setattr(self, name, getattr(self, name)[:item])

    def prose(self) -> tuple[str, Trace, Longs]:
        """The prose, where its runs are written, and how much of it comes before each item."""
        tree, order, asides = self.tree, np.arange(len(self.roles)), self._asides
        if asides.any():
            is_break = (self._gaps >= _PARAGRAPH) & (asides == 0)
            is_break[is_break] = self._is_free(np.flatnonzero(is_break))
            order = np.argsort(np.cumsum(is_break) * len(order) + asides, kind="stable")
        ranks = np.flatnonzero(self._is_run[order])
        runs, places = order[ranks], np.zeros(len(order), np.int64)
        if not len(runs):
            return "", Trace(runs, runs, runs, runs), places
        # The prose is copied from a pool: the markup, what references stand for, and white space.
        spans, extra = self._spans.copy(), _WHITE_SPACE
        for items, texts in self._meanings:
            bounds = np.cumsum([len(tree.text) + len(extra), *map(len, texts.values)])
            spans[:, items] = bounds[texts.rows], bounds[texts.rows + 1]
            extra += "".join(texts.values)
        (starts, ends), (firsts, stops) = self._spans[:, runs], spans[:, runs]
        pool, gaps = code_points(tree.text + extra), self._gaps[order][: ranks[-1] + 1]
        gaps = np.bitwise_or.reduceat(gaps, np.append(0, ranks[:-1] + 1))
        gaps[1:][np.diff(asides[runs]) != 0] = _PARAGRAPH
        separators = self._separators(runs, gaps, np.roll(pool[stops - 1], 1), pool[firsts])
        space_starts, space_sizes = _SEPARATORS[separators].T
        origins = np.transpose((space_starts + len(tree.text), firsts)).ravel()
        sizes = np.transpose((space_sizes, stops - firsts)).ravel()
        bounds = np.cumsum(sizes)
        codes = pool[np.repeat(origins - bounds + sizes, sizes) + np.arange(bounds[-1])]
        prose = str(codes.data, "utf-32-le", "surrogatepass") + PARAGRAPH_BREAK
        places[ranks] = space_sizes + stops - firsts
        places[order] = np.cumsum(places) - places
        return prose, Trace(bounds[::2].copy(), bounds[1::2].copy(), starts, ends), places

    def _separators(self, runs: Longs, gaps: Smalls, before: Codes, after: Codes) -> Ints:
        """Which separator precedes each run, given the characters on either side of it."""
        gaps[gaps & (_NAME_START | _NAME_END) == _NAME_START | _NAME_END] |= _BETWEEN_WORDS
        touch = np.flatnonzero((gaps >= _BETWEEN_WORDS) & (gaps < _SPACE))
        left, right = (np.strings.isalnum(side[touch].view("<U1")) for side in (before, after))
        gaps[touch[left & right]] = _SPACE
        separators = (gaps >= _SPACE).astype(np.int32) + (gaps >= _LINE) + (gaps >= _PARAGRAPH)
        words = self.tree.innermost(is_among(self.roles, Role.WORD, Role.ASIDE))[runs]
        is_in_word = (words == np.roll(words, 1)) & (self.roles[words] == Role.WORD)
        is_glued = (gaps >= _GLUE) & (gaps < _PARAGRAPH)
        # After a hyphen the line break stays, and the splitter decides whether the hyphen does.
        broken = np.flatnonzero(is_glued | (is_in_word & (gaps >= _LINE)))
        separators[broken] = np.where(np.isin(before[broken], _HYPHENS), 2, ~is_glued[broken])
        separators[0] = 0
        return separators
