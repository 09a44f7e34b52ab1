"""Writing TEI: an XML input with <s>, <w> and <pc> added, or a new document for any other input.

`annotate` only inserts, so all that the input says stays as it was written. It follows the content
models of TEI's schema, so that a valid document stays valid.
"""

import tomllib
import unicodedata
from functools import cache, partial
from html import escape
from importlib.resources import files
from itertools import starmap
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Longs

from ...core.batch import Batch
from ...core.columns import Column, Field, Slices, gather
from ...core.sentence import EMPTY
from ...core.tagset import UPOS_TAGS
from ..format import Format, Layout
from ..limits import check_for_xml
from ..passages import Excerpt
from ..raw import read_raw
from .elements import TEI, Role
from .stretch import MarkedPassages, covered
from .tree import END, START, Smalls, is_among
from .xml_reader import TEI_NAMESPACE, read_xml, settle_xml

HEADER = f"""<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="{TEI_NAMESPACE}">
<teiHeader><fileDesc>
<titleStmt><title>Tagged text</title></titleStmt>
<publicationStmt><p>Unpublished.</p></publicationStmt>
<sourceDesc><p>Text tagged by tagchain.</p></sourceDesc>
</fileDesc></teiHeader>
<text><body>
"""
FOOTER = "</p>\n</body></text>\n</TEI>\n"

# The order of what is inserted at one position.
_WORD_END, _SENTENCE_END, _SENTENCE_START, _WORD_START = range(4)
# Nothing that a word has is replaced, and no features are added to the tag of another tagger.
_BARRED_BY = {"msd": ["pos"], "norm": ["pos"]}
_BLANKS = frozenset("+".join([EMPTY] * words) for words in range(20))
# The elements that are added, as bits of a set.
_S, _W, _PC, _ANY = 1, 2, 4, 7
_NAMES = {_S: "s", _W: "w", _PC: "pc"}


def _attributes(name: str, column: Column) -> Column:
    """Each value as an attribute of that name. One that says nothing is left out."""
    values, rows = column.compact()
    texts = escape("\0".join(values), quote=False).replace('"', "&quot;").split("\0")
    return Column(["" if text in _BLANKS else f' {name}="{text}"' for text in texts], rows)


def write_tei(batch: Batch, ids: Slices, layout: Layout) -> Slices:
    """The sentences of a new document. A paragraph starts by closing the one before it.

    Raises InputError for a character that XML cannot hold.
    """
    placement, bounds = batch.placed, batch.first_token
    is_mark, attributes = _analyses(batch, np.empty(0, np.int64))
    name, forms = Column.where(is_mark, "pc", "w"), Column(batch.forms, batch.tokens)
    has_words, is_spaced = np.diff(bounds) > 0, placement.spaces.test(bool)
    is_spaced[bounds[1:][has_words] - 1] = False
    fields = [*starmap(_attributes, attributes.items())]
    escaped = forms.map(partial(escape, quote=False))
    words = gather("<", name, *fields, ">", escaped, "</", name, ">", Column.where(is_spaced, " "))
    openings = ["</p>\n<p>\n<s>" if is_first else "<s>" for is_first in placement.starts_paragraph]
    names = _attributes("n", Column.of(each.name for each in placement.documents.values()))
    for sentence, attribute in zip(placement.documents, names.cells(), strict=True):
        openings[sentence] = f"</p>\n<p{attribute}>\n<s>"
    starts = Column.of(openings).put(~has_words, Column.filled("", 1))
    texts = gather(starts, words.grouped(bounds), Column.where(has_words, "</s>\n"))
    data = np.frombuffer(texts.joined(), np.uint8)
    # Only a control character, or one that starts with this byte, can be at fault.
    odd = np.flatnonzero((data - np.uint8(11) < 21) | (data < 9) | (data == 0xEF))
    suspects = np.unique(np.searchsorted(texts.ends, odd, "right"))
    for sentence, text in zip(suspects.tolist(), texts.take(suspects).cells(), strict=True):
        check_for_xml(text, placement.lines[sentence])
    return texts


def opening(first: bytes) -> bytes:
    """What follows the header has no paragraph to close, and must open one."""
    return first.removeprefix(b"</p>\n") if first.startswith(b"</p>\n<p") else b"<p>\n" + first


def annotate(excerpt: Excerpt) -> bytes:
    """The markup that a tagged excerpt came from, with its sentences and words."""
    batch, _, passages = excerpt
    assert isinstance(passages, MarkedPassages)
    if not len(batch):
        return passages.tree.text[passages.start :].encode()
    annotation = _Annotation(batch, passages)
    annotation.add_sentences(annotation.add_words())
    return annotation.written()


class _Parts(NamedTuple):
    """Spans of the markup that each hold a word or a sentence, or a part of one, in their order."""

    units: Longs  # the number of the word or sentence
    parents: Longs  # the element that has the span in its own content
    starts: Longs
    ends: Longs

    def take(self, rows: Longs | Flags) -> "_Parts":
        return _Parts(*(column[rows] for column in self))


class _Annotation:
    """What is to be inserted in a portion of a document."""

    def __init__(self, batch: Batch, passages: MarkedPassages) -> None:
        assert batch.raw
        self.batch, self.raw, self.passages, self.tree = batch, batch.raw, passages, passages.tree
        self.insertions: list[tuple[Longs, Slices]] = []  # with keys that put them in order
        tree, roles = self.tree, passages.roles
        self.accepts, self.fits_in = _content_models(passages)
        # No added element may hold a wall: a line, block or <s>, or an element that holds one.
        self.is_wall = is_among(roles, Role.BLOCK, Role.VERSE, Role.SENTENCE)
        self.is_wall &= passages.is_read
        # So is an element that reaches into another portion.
        elements = np.flatnonzero(tree.kinds == START)
        lasts, is_reopened = tree.lasts[elements], tree.starts[elements] < passages.start
        is_open = (tree.kinds[lasts] != END) | (tree.parents[lasts] != elements)
        self.is_wall[elements[is_reopened | is_open]] = True
        walls = np.flatnonzero(self.is_wall)
        while len(walls := tree.parents[walls]):
            walls = walls[~self.is_wall[walls] & (roles[walls] != Role.ASIDE)]
            self.is_wall[walls] = True

    def add_words(self) -> _Parts:
        """Mark the tokens, complete those that are marked, and return the parts of all."""
        raw, tree, given = self.raw, self.tree, self.passages.words
        mended = np.searchsorted(raw.starts, [mend.start for mend in raw.mends], "right") - 1
        is_mark, attributes = _analyses(self.batch, mended)
        tokens = np.searchsorted(raw.starts, given.starts)
        firsts = given.parts[given.is_first]
        for name, attribute in attributes.items():
            lacks = np.ones(len(tree.kinds), np.bool_)
            lacks[tree.attribute(name, *_BARRED_BY.get(name, ()))[0]] = False
            cells = _attributes(name, attribute.take(tokens[lacks[firsts]]))
            self._insert(tree.ends[firsts[lacks[firsts]]] - 1, _WORD_START, cells)
        is_new = np.ones(len(raw.starts), np.bool_)
        is_new[tokens] = False
        wrappers = np.where(is_mark, _PC, _W).astype(np.int8)
        parts = self._parts(self._pieces(np.flatnonzero(is_new)), raw.starts, raw.ends, wrappers)
        self._enclose(parts, wrappers, (_WORD_START, _WORD_END), attributes)
        if not len(tokens):
            return parts
        spans = tree.starts[given.parts], tree.ends[tree.lasts[given.parts]]
        marked = tokens[np.cumsum(given.is_first) - 1], tree.parents[given.parts], *spans
        both = _Parts(*map(np.append, parts, marked))
        return both.take(np.lexsort((both.starts, both.units))) if len(parts.units) else both

    def add_sentences(self, words: _Parts) -> None:
        """Mark the sentences that the input does not, given the parts of their words."""
        raw, count = self.raw, len(self.batch)
        firsts, lasts = raw.first_token[:-1], raw.first_token[1:] - 1
        opening, closing = np.searchsorted(raw.starts, self.passages.sentences[:2])
        given = covered(opening, closing, len(raw.starts) + 1)
        units = np.repeat(np.arange(count), np.diff(raw.first_token))[words.units]
        pieces, wrappers = words._replace(units=units), np.full(count, _S, np.int8)
        pieces = self._merged(pieces.take(~given[firsts][units]), wrappers)
        parts = self._parts(pieces, raw.starts[firsts], raw.ends[lasts], wrappers)
        self._enclose(parts, wrappers, (_SENTENCE_START, _SENTENCE_END), {})

    def _pieces(self, tokens: Longs) -> _Parts:
        """The tokens, cut wherever markup or a line break comes inside one."""
        runs, starts, ends = self.passages.runs, self.raw.starts[tokens], self.raw.ends[tokens]
        first, last = runs.spans_of(starts, ends)
        if (counts := last - first + 1).max(initial=1) > 1:
            rows = np.repeat(np.arange(len(tokens)), counts)
            first = np.arange(len(rows)) + (last + 1 - np.cumsum(counts))[rows]
            tokens, starts, ends = tokens[rows], starts[rows], ends[rows]
        return _Parts(
            tokens,
            self.passages.run_parents[first],
            runs.origin_starts[first] + np.maximum(starts - runs.starts[first], 0),
            runs.origin_ends[first] - np.maximum(runs.ends[first] - ends, 0),
        )

    def _parts(self, pieces: _Parts, starts: Longs, ends: Longs, wrappers: Smalls) -> _Parts:
        """The fewest spans that cover the pieces and nest in the elements of the input.

        `starts` and `ends` are the places of all the words, or of all the sentences. A piece grows
        to take in an element that has no prose of any other, unless that could hold it all.
        """
        tree, places = self.tree, self.passages.places
        before, after = np.append(0, ends[:-1]), np.append(starts[1:], len(self.raw.text))
        is_limit = self.is_wall | (self.passages.roles == Role.ASIDE)
        rows, elements = np.arange(len(pieces.units)), pieces.parents.copy()
        while len(rows := rows[~is_limit[elements]]):
            elements, units = elements[~is_limit[elements]], pieces.units[rows]
            start, end, wrapper = places[elements], places[tree.lasts[elements]], wrappers[units]
            is_home = (start <= starts[units]) & (end >= ends[units])
            is_home &= self.accepts[elements] & wrapper > 0
            grows = ~is_home & (start >= before[units]) & (end <= after[units])
            rows, inner, elements = rows[grows], elements[grows], tree.parents[elements[grows]]
            fits = self.fits_in[inner] & self.accepts[elements] & wrapper[grows] > 0
            pieces.parents[rows[fits]] = elements[fits]
            pieces.starts[rows[fits]] = tree.starts[inner[fits]]
            pieces.ends[rows[fits]] = tree.ends[tree.lasts[inner[fits]]]
        return self._merged(pieces, wrappers)

    def _merged(self, pieces: _Parts, wrappers: Smalls) -> _Parts:
        """Join neighbours that have one parent, unless an element between them may not be held."""
        tree, (units, parents, starts, ends) = self.tree, pieces
        joins = np.append((units[1:] == units[:-1]) & (parents[1:] == parents[:-1]), False)
        for wrapper in np.flatnonzero(np.bincount(wrappers[units[joins[: len(units)]]])).tolist():
            barred = np.flatnonzero(
                (tree.kinds < END) & (self.is_wall | (self.fits_in & wrapper == 0))
            )
            keys = np.sort(tree.parents[barred] * len(tree.text) + tree.starts[barred])
            pairs = np.flatnonzero(joins[: len(units)] & (wrappers[units] == wrapper))
            gaps = parents[pairs] * len(tree.text) + (ends[pairs], starts[pairs + 1])
            joins[pairs] = np.less_equal(*np.searchsorted(keys, gaps)[::-1])
        lasts = np.flatnonzero(~joins[: len(units)])
        firsts = np.append(0, lasts + 1)[:-1]
        return _Parts(units[lasts], parents[lasts], starts[firsts], ends[lasts])

    def _enclose(
        self, parts: _Parts, wrappers: Smalls, ranks: tuple[int, int], attributes: dict[str, Column]
    ) -> None:
        """Several parts are linked by TEI's `part`, and the first has the other attributes."""
        units, _, starts, ends = parts.take(self.accepts[parts.parents] & wrappers[parts.units] > 0)
        follows, leads = np.diff(units, prepend=-1) == 0, np.diff(units, append=-1) == 0
        names = [self.passages.prefix + _NAMES.get(bit, "") for bit in range(_PC + 1)]
        name = Column(names, wrappers[units].astype(np.int32))
        part = Column(
            ("", ' part="I"', ' part="F"', ' part="M"'), leads + 2 * follows.astype(np.int32)
        )
        blank = Column.filled("", 1)
        values = (
            _attributes(n, each.take(units).put(follows, blank)) for n, each in attributes.items()
        )
        self._insert(starts, ranks[0], "<", name, *values, part, ">")
        self._insert(ends, ranks[1], "</", name, ">")

    def _insert(self, ats: Longs, rank: int, *fields: Field) -> None:
        if len(ats):
            self.insertions.append((4 * ats + rank, gather(*fields)))

    def written(self) -> bytes:
        """The markup, with all that was to be inserted."""
        text, start = self.tree.text, self.passages.start
        self._insert(np.array([len(text)]), _WORD_START, Column.filled("", 1))
        keys, texts = zip(*self.insertions, strict=True)
        order = np.argsort(all_keys := np.concatenate(keys), kind="stable")
        sizes = np.concatenate([each.ends - each.starts for each in texts])
        data = np.concatenate([*(each.data[: each.ends[-1]] for each in texts), texts[-1].data])
        ends, ats = np.cumsum(sizes), all_keys[order] // 4
        between = Slices.of_spans(text, np.append(start, ats[:-1]), ats)
        return bytes(gather(between, Slices(data, ends - sizes, ends).take(order)).joined())


@cache
def _schema() -> dict[str, tuple[int, int, int]]:
    """For each element of TEI: which added ones it accepts and fits in, and whether it has text."""
    table = tomllib.loads(files(__package__).joinpath("tei_content_models.toml").read_text("utf-8"))
    bits = {name: bit for bit, name in _NAMES.items()}
    return {
        name: (
            sum(bits[added] for added in group["accepts"]),
            sum(bits[added] for added in group["fits_in"]),
            group["has_text"],
        )
        for group in table["group"]
        for name in group["elements"].lower().split()
    }


def _content_models(passages: MarkedPassages) -> tuple[Smalls, Smalls]:
    """For each item, the added elements that it accepts in its text, and those that it fits in."""
    tree, schema = passages.tree, _schema() if passages.vocabulary is TEI else {}
    by_name = np.array([schema.get(name, (_ANY, _ANY, 1)) for name in tree.names.values], np.int8)
    accepts, fits_in, has_text = (column[tree.names.rows] for column in by_name.T)
    # Where a document has text or words that the schema forbids, there is no validity to keep.
    parents = np.append(passages.run_parents, tree.parents[tree.named("w")])
    accepts[parents[has_text[parents] == 0]] = _ANY
    accepts[passages.roles == Role.CHOICE] = 0
    return accepts, fits_in


def _analyses(batch: Batch, mended: Longs) -> tuple[Flags, dict[str, Column]]:
    """For each token: whether it is punctuation, and the value of each of its attributes."""
    tags = batch.column("upos", "tag", "xpos")
    first_tags = tags.take(batch.first_word[:-1])
    is_mark = first_tags.test("PUNCT".__eq__)
    foreign = np.flatnonzero(~first_tags.test(UPOS_TAGS.__contains__))
    is_mark[foreign] = Column(batch.forms, batch.tokens[foreign]).test(_is_punctuation)
    columns = {"lemma": batch.column("lemma"), "pos": tags, "msd": batch.column("feats")}
    values = {name: batch.by_token(column) for name, column in columns.items()}
    # The words of a contraction, or of a token that a line end breaks, could not else be read back.
    respelt = np.union1d(np.flatnonzero(np.diff(batch.first_word) > 1), mended)
    norms = Column.of(batch.by_token(Column(batch.forms, batch.words)).take(respelt).cells())
    return is_mark, {"norm": norms.spread(respelt, len(is_mark), ""), **values}


def _is_punctuation(form: str) -> bool:
    return not form.isalnum() and all(unicodedata.category(c)[0] == "P" for c in form)


XML = Format(
    read_raw,
    write=write_tei,
    header=HEADER,
    footer=FOOTER,
    opening=opening,
    settle=settle_xml,
    passages=read_xml,
)
