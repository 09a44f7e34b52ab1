"""Which columns of gold and of a tagger's output can be compared."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from tagchain.core.sentence import EMPTY, Sentence
from tagchain.core.tag_columns import TAGSET_COLUMNS, has_column, tag_name
from tagchain.errors import InputError

Columns = tuple[str, ...]

_PLAIN = TAGSET_COLUMNS["plain"]
_CONLLU = TAGSET_COLUMNS["all"]
# Below this share of tags known to the other side, in enough words, the tagsets are not the same.
_LEAST_OVERLAP = 0.2
_FEWEST_WORDS = 20


class View(NamedTuple):
    """The columns of gold, and those of a tagger's output, that are compared with each other."""

    gold: Columns
    system: Columns

    @property
    def name(self) -> str:
        return "+".join(self.system if self.gold == _PLAIN else self.gold)


SPAN_LABELS = View(_PLAIN, _PLAIN)


def filled_columns(sentences: Sequence[Sentence]) -> Columns:
    """The CoNLL-U tag columns that hold something, or else the plain tag."""
    filled = (name for name in _CONLLU if any(has_column(s, name) for s in sentences))
    return tuple(filled) or _PLAIN


def joined(sentence: Sentence, columns: Columns) -> list[str]:
    """Each word's tag in those columns, or EMPTY where the first of them is."""
    values = [sentence.columns.get(name) or [EMPTY] * len(sentence) for name in columns]
    if len(values) == 1:
        return values[0]
    return [EMPTY if row[0] == EMPTY else tag_name(row) for row in zip(*values, strict=True)]


def common_view(gold: Sequence[Sentence], system: Sequence[Sentence], name: str) -> View:
    """The columns that both fill. Plain tags are compared with whichever columns they resemble."""
    ours, theirs = filled_columns(gold), filled_columns(system)
    if shared := tuple(column for column in ours if column in theirs):
        views = [View(shared, shared)]
    else:
        views = [View(left, right) for left in _tagsets(ours) for right in _tagsets(theirs)]
    best = max(views, key=lambda view: _overlap(gold, system, view))
    coarse = View(best.gold[:1], best.system[:1]) if shared else best
    either_way = _overlap(gold, system, coarse), _overlap(system, gold, View(*coarse[::-1]))
    if max(either_way) < _LEAST_OVERLAP and sum(map(len, gold)) >= _FEWEST_WORDS:
        raise InputError(
            f"{name} has tags such as {_examples(gold, best.gold)} where the tagger has "
            f"{_examples(system, best.system)}; use the same tagset for both, or see --columns"
        )
    return best


def _tagsets(filled: Columns) -> list[Columns]:
    return [c for c in TAGSET_COLUMNS.values() if set(c) <= set(filled)] or [filled]


def _tags(sentences: Sequence[Sentence], columns: Columns) -> list[str]:
    return [
        tag for tag in chain.from_iterable(joined(s, columns) for s in sentences) if tag != EMPTY
    ]


def _overlap(gold: Sequence[Sentence], system: Sequence[Sentence], view: View) -> float:
    tags, offered = _tags(gold, view.gold), set(_tags(system, view.system))
    return sum(map(offered.__contains__, tags)) / max(len(tags), 1)


def _examples(sentences: Sequence[Sentence], columns: Columns) -> str:
    return ", ".join(list(dict.fromkeys(_tags(sentences, columns)))[:3]) or "none"
