"""The part of a model that cuts raw text into tokens and sentences.

The kernel in `spaced/boundaries.py` decides nearly all. The rare things that need a look-up by
spelling are settled here: clipped endings, forms that must stay whole, and marks of emphasis.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ..core.batch import sentences_of
from ..core.normalisation import normalise
from ..core.raw_text import NO_RIVALS, Mend, RawText, mend_shifts, mended_text
from ..core.sentence import Sentence
from ..defaults import MAX_WORD_CHARACTERS
from ..storage.section import Fields, Section, component
from .characters import DIGIT, UNCASED, key_of, plain
from .conventions import Conventions
from .hyphenation import KnownWords, line_end_mends, unspaced_mends, without_open_break
from .spaced import roles
from .spaced.atoms import PARAGRAPH, TIGHT, WIDE, AtomReader, Atoms, Bytes, with_role
from .spaced.boundaries import INSIDE, SENTENCE, TOKEN, Weights, mark_boundaries
from .spaced.scanner import Marked, Scanner
from .spaced.tokens import HYPHEN, SINGLE_QUOTE

if TYPE_CHECKING:
    from .unspaced.cutter import Cutter


@dataclass(frozen=True, eq=False)
class Segmenter:
    weights: Weights
    conventions: Conventions
    vocabulary: KnownWords = field(default_factory=lambda: KnownWords.of([]))
    cutter: "Cutter | None" = None  # for a language that is written without spaces
    entries: frozenset[str] = frozenset()  # a user's forms to keep whole, which are never saved

    @classmethod
    def default(cls) -> "Segmenter":
        """The splitter that has the default conventions and knows no exception to them."""
        return cls(Weights(*np.zeros((len(Weights._fields), 1), np.int8)), Conventions.default())

    def keeping(self, entries: Iterable[str]) -> "Segmenter":
        """The same splitter, except that it never cuts inside one of these forms."""
        cuttable = (form for form in entries if not (form.isalpha() and form.isascii()))
        return replace(self, entries=frozenset(map(_spaced_once, cuttable)) - {""})

    def segment(
        self, pieces: Iterable[str], *, lines: bool = False, offset: int = 0, line: int = 1
    ) -> Iterator[Sentence]:
        """The sentences of the text that `pieces` make up, each as soon as it is certain.

        With `lines`, each line that is not blank is one sentence. `offset` and `line` say where
        the text starts in a longer one, cut where `scanner.last_cut` allows. Raises InputError
        for a line or a run of white space that passes the limits.

        The text is, for each sentence, its `leading` and then each form with its space. A
        sentence's `text` is the slice of the input, line breaks included. In both, a token that
        a line end breaks is mended, as `RawText.mends` says. The last space of a
        paragraph stops after one blank line, so that the sentence need not wait; further white
        space leads the next sentence or, if none comes, is added to that space in the end.
        """
        return sentences_of(self.scan(pieces, lines=lines, offset=offset, line=line))

    def scan(
        self, pieces: Iterable[str], *, lines: bool = False, offset: int = 0, line: int = 1
    ) -> Iterator[RawText]:
        """As `segment`, but in stretches of many sentences, with no object for a token."""
        return Scanner(self.mark, lines, offset, line).stretches(pieces)

    def last_sentence_start(self, text: str) -> int:
        """Where the last certain sentence starts in a text that goes on; 0 for the first."""
        atoms, marks, *_ = self.mark(text, lines=False, final=False)
        last = np.flatnonzero(marks[:-1] == SENTENCE).max(initial=0)
        return int(atoms["start"][last]) if last else 0

    def mark(self, text: str, lines: bool, final: bool) -> Marked:
        """Split a text that starts a sentence. Unless `final`, what may yet change has no mark."""
        # A last carriage return may be half of a line break.
        text = text if final else text.removesuffix("\r")
        mends = []
        if self.cutter and not lines:
            mends = unspaced_mends(text)
        elif not lines:
            text = text if final else without_open_break(text)
            mends = line_end_mends(text, self.vocabulary, self.conventions)
        text = mended_text(text, mends)
        atoms = self.reader.read(text, lines)
        if final:
            atoms["gap"][-1] = PARAGRAPH
        elif atoms["gap"][-1] == TIGHT:
            atoms = _without_last_word(atoms)
        if self.conventions.endings and ("'" in text or "’" in text):
            self._find_clippings(text, atoms)
        if self._entry_spans:
            atoms = self._keep_entries(text, atoms)
        marks, rivals = self._marks(atoms, lines), NO_RIVALS
        starts, ends = atoms["start"], atoms["end"]
        if self.cutter:
            rivals = self.cutter.cut(text, atoms, marks)
        if mends:
            mends = _restore_places(atoms, marks, mends)
        if len(rivals):
            rivals = np.column_stack((starts[rivals[:, 0]], ends[rivals[:, 1]], rivals[:, 2]))
        if self.entries:
            kept = with_role(atoms, roles.KEPT)
            broken = kept[(atoms["gap"][kept] == WIDE) & (marks[kept] == INSIDE)]
            gaps = zip(ends[broken - 1].tolist(), starts[broken].tolist(), strict=True)
            mends = sorted([*mends, *(Mend(start, end, " ") for start, end in gaps)])
        return Marked(atoms, marks, mends, rivals)

    @cached_property
    def reader(self) -> AtomReader:
        """What reads a text as atoms, with the roles that this splitter gives them."""
        words = self.conventions.words_by_role() | {roles.IN_ENTRY: list(self._entry_spans)}
        return AtomReader(words, self.weights.commonness, bool(self.cutter))

    @cached_property
    def _entry_spans(self) -> dict[str, set[tuple[int, int]]]:
        """By the longest atom of each entry: how many atoms precede it, and how many there are."""
        spans = defaultdict(set)
        if entries := self.entries | self.conventions.words("compounds"):
            text = "\n\n".join(["", *entries, ""])
            atoms = AtomReader({}, self.weights.commonness, bool(self.cutter)).read(text)
            parts = [plain(text[start:end]) for start, end in atoms[["start", "end"]].tolist()]
            for first, end in pairwise(np.flatnonzero(atoms["gap"] == PARAGRAPH).tolist()):
                words = [n for n in range(first, end) if atoms["key"][n] == key_of(parts[n])]
                if end - first > 1 and words:
                    longest = max(words, key=lambda index: len(parts[index]))
                    spans[parts[longest]].add((longest - first, end - first))
        return spans

    def _keep_entries(self, text: str, atoms: Atoms) -> Atoms:
        """Mark the longest entry that starts at each place, and drop what one may yet cover."""
        starts, ends, gaps, keys = atoms["start"], atoms["end"], atoms["gap"], atoms["key"]
        found = with_role(atoms, roles.IN_ENTRY)
        if len(found) and not self.entries:  # a compound has a mark beside each of its words
            beside = keys.take((found - 1, found + 1), mode="clip")
            found = found[((beside == HYPHEN) | (beside == SINGLE_QUOTE)).any(axis=0)]
        candidates = sorted(
            (index - before, -size)
            for index in found.tolist()
            for before, size in self._entry_spans.get(plain(text[starts[index] : ends[index]]), ())
        )
        free = 0
        for first, end in ((first, first - size) for first, size in candidates):
            if free <= first and end < len(atoms) and PARAGRAPH not in gaps[first + 1 : end]:
                form = _spaced_once(text[starts[first] : ends[end - 1]])
                is_entry = form in self.entries or form[:1].lower() + form[1:] in self.entries
                if is_entry or plain(form) in self.conventions.words("compounds"):
                    atoms["roles"][first + 1 : end] |= roles.KEPT
                    free = end
        if not self.entries:
            return atoms  # a compound holds no space, so the last word covers any that is open
        paragraph = np.flatnonzero(gaps == PARAGRAPH).max(initial=0)
        return atoms[: max(paragraph + 1, len(atoms) - self._longest_entry)]

    @cached_property
    def _longest_entry(self) -> int:
        return max((size for spans in self._entry_spans.values() for _, size in spans), default=0)

    def _find_clippings(self, text: str, atoms: Atoms) -> None:
        """Mark the apostrophes that stand for letters, as in `goin'`."""
        gaps, kinds = atoms["gap"], atoms["kind"]
        found = (atoms["key"][1:-1] == SINGLE_QUOTE).nonzero()[0] + 1
        found = found[(gaps[found + 1] != TIGHT) | (kinds[found + 1] > DIGIT)]
        found = found[(gaps[found] == TIGHT) & (kinds[found - 1] <= UNCASED)]
        for index in found.tolist():
            form = text[atoms["start"][index - 1] : atoms["end"][index]]
            if len(form) > len(self.conventions.ending_of(form)) > 0:
                full = self.vocabulary.holds(self.conventions.respelled(form))
                bare = self.vocabulary.holds(form[:-1])
                if full or not bare:
                    atoms["roles"][index] |= roles.KEPT if full and not bare else roles.CLIPPING

    def _marks(self, atoms: Atoms, lines: bool) -> Bytes:
        """A mark of emphasis is a token, and all the rest is cut as if it were not there."""
        found = with_role(atoms[:-1], roles.IGNORED)
        if self.cutter or not len(found):
            return mark_boundaries(atoms, self.weights, lines)
        gaps, kinds, bits = atoms["gap"], atoms["kind"], atoms["roles"]
        before = (found > 0) & (gaps[found] == TIGHT) & (bits[found - 1] & roles.IGNORED == 0)
        after = (gaps[found + 1] == TIGHT) & (bits[found + 1] & roles.IGNORED == 0)
        in_word = before & after & (np.maximum(kinds[found - 1], kinds[found + 1]) <= DIGIT)
        chosen = (before | after) & ~in_word & ((bits[found] | bits[found + 1]) & roles.KEPT == 0)
        ignored, opening = found[chosen], ~before[chosen]
        gaps[ignored + 1] = np.maximum(gaps[ignored], gaps[ignored + 1])
        rows, marks = np.delete(np.arange(len(atoms)), ignored), np.zeros(len(atoms), np.int8)
        marks[rows] = mark_boundaries(atoms.take(rows), self.weights, lines)
        marks[ignored] = np.where(opening, marks[ignored + 1].clip(TOKEN), TOKEN)
        marks[ignored + 1] = np.where(opening, TOKEN, marks[ignored + 1].clip(TOKEN))
        return marks

    def to_fields(self) -> Fields:
        fields = {
            "conventions": self.conventions.to_fields(),
            "vocabulary": self.vocabulary.bits,
            "cutter": self.cutter.to_fields() if self.cutter else None,
        }
        return component("junctions", 2, self.weights._asdict() | fields)

    @classmethod
    def from_section(cls, section: Section) -> "Segmenter":
        section.kind(junctions=2)
        tables = {name: section.array(name, np.int8) for name in Weights._fields}
        for name, table in tables.items():
            section.require(len(table).bit_count() == 1, name)
        vocabulary = section.array("vocabulary", np.uint8)
        section.require(len(vocabulary) < 1 << 29, "vocabulary")
        cutter = None
        if "cutter" in section:
            from .unspaced.cutter import Cutter

            cutter = Cutter.from_section(section.section("cutter"))
        return cls(
            # Numba would compile again for a read-only array.
            Weights(*(table.copy() for table in tables.values())),
            Conventions.from_section(section.section("conventions")),
            KnownWords(vocabulary),
            cutter,
        )


def _spaced_once(form: str) -> str:
    return " ".join(normalise(form).split())


def _without_last_word(atoms: Atoms) -> Atoms:
    """Drop the atoms of an unfinished last word, which could yet turn out to be a URL."""
    far = np.searchsorted(atoms["start"], atoms["start"][-1] - 2 * MAX_WORD_CHARACTERS)
    first = max(far - 1, 0)
    return atoms[: first + np.flatnonzero(atoms["gap"][first:] != TIGHT).max(initial=0) + 1]


def _restore_places(atoms: Atoms, marks: Bytes, mends: list[Mend]) -> list[Mend]:
    """Give the atoms their places in the text as written. Returns the mends inside tokens."""
    shifts, starts, ends = mend_shifts(mends), atoms["start"], atoms["end"]
    places = np.array([mend.end for mend in mends]) - shifts[1:]
    between = np.isin(places, starts[marks != INSIDE])
    starts += shifts[np.searchsorted(places, starts, "right")]
    ends += shifts[np.searchsorted(places, ends, "left")]
    return [mend for mend, outside in zip(mends, between.tolist(), strict=True) if not outside]
