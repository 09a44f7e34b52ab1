"""What a count is split by: files, a table's columns, or TEI's speakers and divisions."""

import re
from collections import Counter

import numpy as np

from tagchain.fst.arrays import Longs

from ..core.columns import Column
from ..core.placement import Placement
from ..core.sentence import EMPTY
from ..corpus.markup.stretch import MarkedPassages
from ..corpus.passages import PARAGRAPH_BREAK, Excerpt
from ..corpus.tables.records import Records
from .attributes import columns_of, origin_of

_DIVISIONS = ("div", *(f"div{level}" for level in range(1, 8)))


class Grouping:
    """Says which group each word of one file is in. It is given the file's batches in order."""

    def __init__(self, name: str) -> None:
        self._name, self._current = name, EMPTY
        self._open: dict[tuple[int, str], str] = {}  # labels, by depth and start tag
        self._counts = Counter[tuple[str, str]]()  # of divisions, by their parent's label and type
        self._comment = re.compile(rf"^# *(meta::)?{re.escape(name)} *= *(.*)", re.MULTILINE)

    def labels(self, excerpt: Excerpt) -> list[str]:
        """The group of each word of a finished excerpt, or EMPTY."""
        batch, source, passages = excerpt
        sizes = np.diff(batch.word_bounds)
        if self._name == "file":
            return [source.name] * len(batch.words)
        if batch.raw and isinstance(passages, MarkedPassages):
            runs = passages.runs.spans_of(batch.raw.starts, batch.raw.ends)[0]
            holders = passages.run_parents[runs].repeat(np.diff(batch.first_word))
            found = self._of_elements(passages).take(holders)
        elif batch.raw and isinstance(passages, Records) and self._name != "document":
            cells = Column.of(_label(row.get(self._name)) for row in passages.other_fields())
            found = cells.take(passages.text_of_sentence(batch.raw).repeat(sizes))
        else:
            found = self._of_sentences(batch.placed).take(np.arange(len(batch)).repeat(sizes))
        origin = origin_of(self._name, columns_of(batch))
        if origin and not found.test(EMPTY.__ne__).any():
            return origin.values(batch)
        return found.cells()

    def _of_sentences(self, placement: Placement) -> Column:
        """From a sentence's document, its JSON object, or its comments in CoNLL-U."""
        labels = []
        for number, comments in enumerate(placement.comments):
            if document := placement.documents.get(number):
                fields = {"document": document.name} | (document.metadata or {})
                self._current = _label(fields.get(self._name))
            own = (placement.records[number] or {}).get(self._name)
            if comments and (comment := self._comment.search(comments)):
                own = comment[2]
                self._current = _label(own) if comment[1] else self._current
            labels.append(self._current if own is None else _label(own))
        return Column.of(labels)

    def _of_elements(self, passages: MarkedPassages) -> Column:
        """The label of each item: that of its speech, or of its division."""
        tree, is_speaker = passages.tree, self._name == "speaker"
        elements = tree.named("sp", "u") if is_speaker else tree.named(*_DIVISIONS)
        labels = self._element_labels(passages, elements, is_speaker)
        if is_speaker:  # what is not spoken is nobody's
            chosen = np.append(elements, tree.named("speaker", "stage", "note"))
        elif self._name == "division":
            chosen = elements
        else:
            chosen = elements[tree.values("type").take(elements).test(self._name.__eq__)]
        by_element = Column.of(labels.get(element, EMPTY) for element in chosen.tolist())
        return by_element.spread(chosen, len(tree.kinds), EMPTY).take(tree.innermost(chosen))

    def _element_labels(
        self, passages: MarkedPassages, elements: Longs, is_speaker: bool
    ) -> dict[int, str]:
        """A speech is labelled by `who` or its speaker; a division by its number or its heading."""
        tree, places = passages.tree, passages.places
        heads = tree.children(elements, "speaker" if is_speaker else "head")[::-1]
        head_of = dict(zip(tree.parents[heads].tolist(), heads.tolist(), strict=True))
        outer = tree.innermost(elements)[tree.parents[elements]].tolist()
        values = (tree.values(name).take(elements).cells() for name in ("who", "n", "type"))
        end_places = np.append(places[:-1], len(passages.text))[tree.lasts]
        labels: dict[int, str] = {}
        for element, parent, who, n, kind in zip(elements.tolist(), outer, *values, strict=True):
            if not passages.text[places[element] : end_places[element]].strip():
                continue
            head = head_of.get(element, element)
            text = passages.text[places[head] : end_places[head]] if head != element else ""
            heading = " ".join(text.strip().partition(PARAGRAPH_BREAK)[0].split()).rstrip(" .,:")
            start_tag = tree.text[tree.starts[element] : tree.ends[element]]
            if tree.starts[element] < passages.start and (element, start_tag) in self._open:
                labels[element] = self._open[element, start_tag]
            elif is_speaker:
                labels[element] = who.replace("#", "") or heading or EMPTY
            else:
                path = f"{labels[parent]} / " if parent in labels else ""
                self._counts[path, kind] += 1
                numbered = f"{kind or 'division'} {n or self._counts[path, kind]}"
                labels[element] = path + (heading if heading and not n else numbered)
        # An element that goes on in the next portion is there numbered by its depth.
        chain = [*tree.ancestors(len(tree.kinds) - 1), len(tree.kinds) - 1]
        start_tags = tree.written(np.array(chain)).cells()
        self._open = {
            (depth, start_tag): labels[element]
            for depth, (element, start_tag) in enumerate(zip(chain, start_tags, strict=True), 1)
            if element in labels
        }
        return labels


def _label(value: object) -> str:
    return EMPTY if value is None else " ".join(str(value).split()) or EMPTY
