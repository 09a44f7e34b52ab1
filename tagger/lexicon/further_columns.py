"""The input's other columns, such as a part of speech, as attributes for a span model.

The lexicon describes forms, so a word and its cells are joined into one form while it is scored.
"""

from collections.abc import Sequence

from ..core.batch import Batch
from ..core.sentence import EMPTY, EXTRA_COLUMNS, Sentence
from ..core.tag_columns import has_column
from ..segmentation.words.word_graph import WordGraph, build_graph

MOST_COLUMNS = 3
_MARK, _SEPARATOR = "\x1e", "\x1f"
_NOT_FEATURES = ("tag", "head", "deps", "misc", *EXTRA_COLUMNS)


def further_columns(sentence: Sentence) -> list[str]:
    """The names of those that a sentence fills, in the order of the input."""
    names = [name for name in sentence.columns if name not in _NOT_FEATURES]
    return [name for name in names if has_column(sentence, name)][:MOST_COLUMNS]


def joined_forms(sentence: Sentence, names: Sequence[str]) -> list[str]:
    """Each form with its cells. Without its labels, a table's columns may go by other names."""
    if sentence.comments is None and not sentence.columns.keys() >= set(names):
        names = further_columns(sentence)
    blank = [EMPTY] * len(sentence)
    columns = (sentence.columns.get(name, blank) for name in names)
    rows = zip(sentence.forms, *columns, strict=True)
    return [form + _MARK + _SEPARATOR.join(cells) for form, *cells in rows]


def split_forms(joined: Sequence[str]) -> list[list[str]]:
    """The forms, and then each column. A form that was not joined has EMPTY cells."""
    pieces = (each.rpartition(_MARK) for each in joined)
    blank = [EMPTY] * MOST_COLUMNS
    rows = [[a, *b.split(_SEPARATOR), *blank] if a else [mark + b, *blank] for a, mark, b in pieces]
    return [[row[column] for row in rows] for column in range(1 + MOST_COLUMNS)]


def joined_graph(graph: WordGraph, batch: Batch, names: Sequence[str]) -> WordGraph | None:
    """The batch's graph, looked up by joined forms; None without columns, or with a contraction."""
    if not (names and batch.placement) or len(graph.edges.token) != len(batch.tokens):
        return None
    forms = [joined_forms(sentence, names) for sentence in batch.sentences()]
    joined = build_graph(Batch.of_words(forms))
    return WordGraph(split_forms(joined.forms)[0], joined.edges, joined.forms)
