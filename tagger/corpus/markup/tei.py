"""Writing TEI: an XML input with <s>, <w> and <pc> added, or a new document for any other input.

`annotate` only inserts, so all that the input says stays as it was written.
"""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Ints, Longs

from ...core.batch import Batch
from ...core.columns import Column, join_rows, pairs_of
from ...core.hashing import code_points
from ...core.numbering import number_spans
from ...core.sentence import EMPTY, Sentence
from ...core.tag_columns import has_column, shown_tags
from ...core.tagset import UPOS_TAGS
from ..format import Layout
from ..limits import check_for_xml
from ..passages import Excerpt
from .prose import name_in
from .stretch import GivenWord, MarkedPassages, covered, trimmed
from .xml_reader import TEI_NAMESPACE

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


class Analysis(NamedTuple):
    """The element for a token, and each attribute as it is written, or ""."""

    element: str
    lemma: str
    pos: str
    msd: str

    @classmethod
    def of(
        cls, form: str, lemmas: Sequence[str], tags: Sequence[str], feats: Sequence[str]
    ) -> "Analysis":
        """The words of a contraction share one element, with their values joined by `+`."""
        is_mark = not form.isalnum() and all(unicodedata.category(c)[0] == "P" for c in form)
        is_punctuation = tags[0] == "PUNCT" or (is_mark and tags[0] not in UPOS_TAGS)
        attributes = (
            _attribute("lemma", *lemmas),
            _attribute("pos", *tags),
            _attribute("msd", *feats),
        )
        return cls("pc" if is_punctuation else "w", *attributes)

    def start_tag(self, prefix: str = "") -> str:
        return f"<{prefix}{self.element}{self.lemma}{self.pos}{self.msd}>"

    def lacking(self, has_lemma: bool, has_pos: bool, has_msd: bool) -> str:
        """Nothing that is given is replaced, and no features are added to another's tag."""
        msd = "" if has_pos or has_msd else self.msd
        return self.lemma * (not has_lemma) + self.pos * (not has_pos) + msd


@lru_cache(maxsize=4096)
def _attribute(name: str, *values: str) -> str:
    if values.count(EMPTY) == len(values):
        return ""
    return f' {name}="{escape("+".join(values), quote=False).replace(chr(34), "&quot;")}"'


def render(sentence: Sentence, number: str, layout: Layout) -> str:
    """A sentence of a new document. A paragraph starts by closing the one before it."""
    if not sentence.forms:
        return ""
    columns, blank = sentence.columns, [EMPTY] * len(sentence)
    tags = columns["upos"] if has_column(sentence, "upos") else shown_tags(sentence)
    values = columns.get("lemma", blank), tags, columns.get("feats", blank)
    items: list[str] = []
    for (first, end, form), spaced in zip(sentence.token_ranges(), sentence.spaced(), strict=True):
        analysis = Analysis.of(form, *(column[first:end] for column in values))
        items += (
            analysis.start_tag(),
            escape(form, quote=False),
            f"</{analysis.element}>",
            " " * spaced,
        )
    text = f"<s>{''.join(items[:-1])}</s>\n"
    if sentence.starts_paragraph or sentence.starts_document:
        text = f"</p>\n<p{_attribute('n', sentence.document or EMPTY)}>\n{text}"
    check_for_xml(text, sentence.line)
    return text


def opening(first: bytes) -> bytes:
    """What follows the header has no paragraph to close, and must open one."""
    return first.removeprefix(b"</p>\n") if first.startswith(b"</p>\n<p") else b"<p>\n" + first


def annotate(excerpt: Excerpt) -> bytes:
    """The markup that a tagged excerpt came from, with its sentences and words."""
    batch, _, passages = excerpt
    assert isinstance(passages, MarkedPassages)
    if not len(batch):
        return passages.written.encode()
    annotation = _Annotation(batch, passages)
    annotation.add_words()
    annotation.add_sentences()
    return annotation.written()


class _Piece(NamedTuple):
    """A span of the prose, and the markup that holds it."""

    place: int
    end_place: int
    at: int
    end_at: int


class _Annotation:
    """Words and sentences with no tag inside are marked all at once, and the others one by one."""

    def __init__(self, batch: Batch, passages: MarkedPassages) -> None:
        assert batch.raw
        self.batch, self.raw, self.passages = batch, batch.raw, passages
        self.prefix = passages.prefix
        self.starts_at, self.ends_at = passages.written_spans(self.raw.starts, self.raw.ends)
        self.parts: dict[int, list[_Piece]] = {}  # of the tokens that are written in several
        self.texts: list[str] = []
        self.insertions: list[tuple[Longs, Longs]] = []  # sort keys, and numbers of texts
        self.single: list[tuple[int, int]] = []
        # A row for each start tag and end tag, with the place and the far edge of its partner.
        place, end_place, at, end_at, is_wall = passages.elements.T
        tags = np.concatenate(
            (
                np.transpose((place, at, end_place, end_at, is_wall)),
                np.transpose((end_place, end_at - 1, place, at, is_wall)),
            )
        )
        tags = tags[np.lexsort((tags[:, 1], tags[:, 0]))]
        self.tag_places, self.tags = tags[:, 0], tags.tolist()

    def add_words(self) -> None:
        analyses, of_token = _analyses(self.batch)
        is_plain = ~self._complete_given_words(analyses, of_token)
        for token in np.flatnonzero(
            is_plain & self._hold_tags(self.raw.starts, self.raw.ends)
        ).tolist():
            is_plain[token], analysis = False, analyses[of_token[token]]
            parts = self._balanced(self._runs_of(token))
            self._enclose(parts, analysis.start_tag(self.prefix), _WORD_START, _WORD_END)
            self._move_token(token, parts)
        starts = [analysis.start_tag(self.prefix) for analysis in analyses]
        is_mark = np.array([analysis.element == "pc" for analysis in analyses], np.int32)
        ends, rows = [f"</{self.prefix}w>", f"</{self.prefix}pc>"], of_token[is_plain]
        self._insert_all(self.starts_at[is_plain], _WORD_START, Column(starts, rows))
        self._insert_all(self.ends_at[is_plain], _WORD_END, Column(ends, is_mark[rows]))

    def _complete_given_words(self, analyses: list[Analysis], of_token: Ints) -> Flags:
        """Returns which tokens the input has marked itself."""
        words = self.passages.words
        tokens = np.searchsorted(self.raw.starts, words[:, 0])
        is_first = np.diff(tokens, prepend=-1) > 0
        is_last = np.roll(is_first, -1)
        self.starts_at[tokens[is_first]] = words[is_first, GivenWord._fields.index("at")]
        self.ends_at[tokens[is_last]] = words[is_last, GivenWord._fields.index("end_at")]
        for part in np.flatnonzero(~(is_first & is_last)).tolist():
            self.parts.setdefault(tokens[part], []).append(_Piece(*words[part, :4].tolist()))
        # The rest of a row says where attributes go, and then which ones are there.
        ats, given = words[is_first, 4], words[is_first, 5:] @ (1, 2, 4)
        numbers, flags, of_word = pairs_of(of_token[tokens[is_first]], given.astype(np.int32))
        kinds = zip(numbers.tolist(), flags.tolist(), strict=True)
        texts = [analyses[n].lacking(bool(f & 1), bool(f & 2), bool(f & 4)) for n, f in kinds]
        lacks = np.array(list(map(bool, texts)), np.bool_)[of_word]
        self._insert_all(ats[lacks], _WORD_START, Column(texts, of_word[lacks]))
        return np.bincount(tokens, minlength=len(of_token)) > 0

    def _move_token(self, token: int, parts: list[_Piece]) -> None:
        self.starts_at[token], self.ends_at[token] = parts[0].at, parts[-1].end_at
        if len(parts) > 1:
            self.parts[token] = parts

    def add_sentences(self) -> None:
        raw, start_tag = self.raw, f"<{self.prefix}s>"
        firsts, lasts = raw.first_token[:-1], raw.first_token[1:] - 1
        given_firsts, given_ends = np.searchsorted(raw.starts, self.passages.sentences.T)
        given = covered(given_firsts, given_ends, len(raw.starts) + 1)
        is_plain = ~given[firsts]
        hold_tags = self._hold_tags(raw.starts[firsts], raw.ends[lasts])
        tokens = np.transpose((raw.starts, raw.ends, self.starts_at, self.ends_at))
        for sentence in np.flatnonzero(is_plain & hold_tags).tolist():
            is_plain[sentence], first = False, int(firsts[sentence])
            rows = enumerate(tokens[first : lasts[sentence] + 1].tolist(), first)
            pieces = [piece for at, row in rows for piece in self.parts.get(at) or [_Piece(*row)]]
            self._enclose(self._balanced(pieces), start_tag, _SENTENCE_START, _SENTENCE_END)
        same = np.zeros(is_plain.sum(), np.int32)
        starts, ends = self.starts_at[firsts[is_plain]], self.ends_at[lasts[is_plain]]
        self._insert_all(starts, _SENTENCE_START, Column([start_tag], same))
        self._insert_all(ends, _SENTENCE_END, Column([f"</{self.prefix}s>"], same))

    def _hold_tags(self, starts: Longs, ends: Longs) -> Flags:
        places = self.tag_places
        return np.searchsorted(places, starts, "right") < np.searchsorted(places, ends, "left")

    def _runs_of(self, token: int) -> list[_Piece]:
        """The pieces of a token that lie between its tags."""
        start, end = int(self.raw.starts[token]), int(self.raw.ends[token])
        cuts = [start, *(tag[0] for tag in self._tags_between(start, end)), end]
        spans = np.array([trimmed(self.raw.text[a:b], a) for a, b in pairwise(cuts)])
        spans = spans[spans[:, 0] < spans[:, 1]]
        written = np.transpose(self.passages.written_spans(*spans.T))
        return list(map(_Piece._make, np.hstack((spans, written)).tolist()))

    def _tags_between(self, start: int, end: int) -> list[list[int]]:
        first = bisect_right(self.tags, start, key=lambda tag: tag[0])
        found: list[list[int]] = self.tags[first : bisect_left(self.tags, end, key=lambda t: t[0])]
        return found

    def _balanced(self, pieces: list[_Piece]) -> list[_Piece]:
        """The fewest spans that cover the pieces, and that no element runs into or out of."""
        start, end = pieces[0].place, pieces[-1].end_place
        starts_at = [piece.at for piece in pieces]
        cuts, reaches = {0, len(pieces)}, []
        for _, at, partner_place, partner_at, is_wall in self._tags_between(start, end):
            following = bisect_right(starts_at, at)
            if (
                is_wall
                or self._has_prose(partner_place, start)
                or self._has_prose(end, partner_place)
            ):
                cuts.add(following)
            else:
                reaches.append((at, partner_at))
        return list(_grown(pieces, sorted(cuts), reaches))

    def _has_prose(self, start: int, end: int) -> bool:
        return start < end and (end - start > 100 or not self.raw.text[start:end].isspace())

    def _enclose(self, parts: list[_Piece], start_tag: str, start_rank: int, end_rank: int) -> None:
        """Several parts are linked by TEI's `part`, and the first has the other attributes."""
        name = name_in(start_tag)
        tags = [f'{start_tag[:-1]} part="I">', *[f'<{name} part="M">'] * (len(parts) - 2)]
        tags = [*tags, f'<{name} part="F">'] if len(parts) > 1 else [start_tag]
        for part, tag in zip(parts, tags, strict=True):
            self._insert(part.at, start_rank, tag)
            self._insert(part.end_at, end_rank, f"</{name}>")

    def _insert(self, at: int, rank: int, text: str) -> None:
        self.single.append((4 * at + rank, len(self.texts)))
        self.texts.append(text)

    def _insert_all(self, ats: Longs, rank: int, texts: Column) -> None:
        self.insertions.append((4 * ats + rank, texts.rows.astype(np.int64) + len(self.texts)))
        self.texts += texts.values

    def written(self) -> bytes:
        written, single = self.passages.written, np.array(self.single, np.int64).reshape(-1, 2)
        keys, texts = map(np.concatenate, zip(*self.insertions, single.T, strict=True))
        if not len(keys):
            return written.encode()
        order = np.argsort(keys, kind="stable")
        ats = keys[order] // 4
        before = number_spans(code_points(written), np.append(0, ats[:-1]), ats, absent="\0")
        inserted = Column(self.texts, texts[order].astype(np.int32))
        return join_rows([(Column(*before), ""), (inserted, "")])[0] + written[ats[-1] :].encode()


def _grown(pieces: list[_Piece], cuts: list[int], tags: list[tuple[int, int]]) -> Iterator[_Piece]:
    """A span between each two cuts, grown to hold the partner of each tag that is inside it."""
    for first, end in pairwise(cuts):
        at, end_at = pieces[first].at, pieces[end - 1].end_at
        inside = tags[bisect_left(tags, (at, 0)) : bisect_left(tags, (end_at, 0))]
        edges = [at, end_at, *(partner_at for _, partner_at in inside)]
        yield _Piece(pieces[first].place, pieces[end - 1].end_place, min(edges), max(edges))


def _analyses(batch: Batch) -> tuple[list[Analysis], Ints]:
    """The distinct analyses of a batch, and that of each token."""
    none = Column([EMPTY], np.zeros(len(batch.words), np.int32))
    tags = batch.columns["tag"]
    columns = [
        batch.columns.get(*each) for each in (("lemma", none), ("upos", tags), ("feats", none))
    ]
    of_word = pairs_of(batch.words, tags.rows).of_row
    of_word = pairs_of(of_word, columns[0].rows).of_row
    examples = np.zeros(of_word.max() + 1, np.int64)
    examples[of_word] = np.arange(len(of_word))
    forms = Column(batch.forms, batch.words[examples]).cells()
    cells = [
        [cell or EMPTY for cell in Column(values, rows[examples]).cells()]
        for values, rows in columns
    ]
    analyses = list(map(Analysis.of, forms, *([(cell,) for cell in column] for column in cells)))
    of_token, contractions = of_word[batch.first_word[:-1]], dict[tuple[int, ...], int]()
    split = np.flatnonzero(np.diff(batch.first_word) > 1)
    spans = np.transpose((split, batch.first_word[split], batch.first_word[split + 1])).tolist()
    for token, first, end in spans:
        words = tuple(of_word[first:end].tolist())
        if words not in contractions:
            contractions[words] = len(analyses)
            values = ([column[word] for word in words] for column in cells)
            analyses.append(Analysis.of(batch.forms[batch.tokens[token]], *values))
        of_token[token] = contractions[words]
    return analyses, of_token
