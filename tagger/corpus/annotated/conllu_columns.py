"""CoNLL-U from the columns of a batch of raw text, with no Python object for a word.

The bytes are those that `conllu_writer.render` gives for the batch's sentences.
"""

from collections.abc import Iterable

import numpy as np

from tagchain.fst.arrays import Ints, Longs

from ...core.batch import Batch
from ...core.columns import BLANK, Column, join_rows
from ...core.sentence import EMPTY
from ..passages import Excerpt, Placement
from .conllu_writer import escape_space, opening_comments, space_item


def render_text(excerpt: Excerpt, numbers: Iterable[str]) -> list[bytes]:
    """The output of each sentence of a tagged batch."""
    batch, placement = excerpt.batch, excerpt.placement()
    assert batch.raw
    table, bounds = _word_lines(batch, placement)
    output, documents = [], placement.documents
    rows = zip(batch.raw.sentence_texts(), placement.starts_paragraph, numbers, strict=False)
    for at, (text, starts_paragraph, number) in enumerate(rows):
        comments = "\n".join(opening_comments(text, number, starts_paragraph, documents.get(at)))
        output.append(b"%b\n%b\n" % (comments.encode(), table[bounds[at] : bounds[at + 1]]))
    return output


def _word_lines(batch: Batch, placement: Placement) -> tuple[bytes, list[int]]:
    """The lines of all the words and ranges, and where each sentence's start among them."""
    sizes = np.diff(batch.first_word)
    split = sizes > 1
    ranges_before = np.cumsum(split)
    token_rows = batch.first_word[:-1] + ranges_before - split
    word_rows = np.arange(len(batch.words)) + np.repeat(ranges_before, sizes)
    range_rows, size = token_rows[split], len(batch.words) + int(split.sum())
    sentence_rows = token_rows[batch.first_token[:-1]]

    def numbers_at(rows: Ints | Longs, numbers: Longs) -> Longs:
        column = np.full(size, BLANK)
        column[rows] = numbers
        return column

    ids = np.arange(1, len(batch.words) + 1)
    ids -= np.repeat(batch.word_bounds[:-1], np.diff(batch.word_bounds))
    range_starts, last_ids = ids[batch.first_word[:-1][split]], numbers_at(word_rows, ids)
    last_ids[range_rows] = range_starts + sizes[split] - 1
    forms = Column(batch.forms, batch.words).spread(word_rows, size, EMPTY)
    forms.rows[range_rows] = batch.tokens[split]
    spaces, leading = placement.spaces, Column.of(placement.leading)
    spacing = Column([f"{space_item(space)}TokenRange=" for space in spaces.values], spaces.rows)
    before = [space and f"|SpacesBefore={escape_space(space)}" for space in leading.values]
    table, ends = join_rows(
        [
            (numbers_at(range_rows, range_starts), "-"),
            (last_ids, "\t"),
            (forms, "\t"),
            (_lemmas(batch).spread(word_rows, size, EMPTY), "\t"),
            (_tag_fields(batch).spread(word_rows, size, "_\t_\t_"), "\t_\t_\t_\t"),
            (spacing.spread(token_rows, size, EMPTY), ""),
            (numbers_at(token_rows, placement.starts), ":"),
            (numbers_at(token_rows, placement.ends), ""),
            (Column(before, leading.rows).spread(sentence_rows, size, ""), "\n"),
        ]
    )
    return table, ends[np.append(sentence_rows, size)].tolist()


def _lemmas(batch: Batch) -> Column:
    return batch.columns.get("lemma") or Column([EMPTY], np.zeros(len(batch.words), np.int32))


def _tag_fields(batch: Batch) -> Column:
    """UPOS, XPOS and FEATS as one field, since a tag decides them all."""
    tags, columns = batch.columns["tag"], batch.columns
    blank = [EMPTY] * len(tags.values)
    fields = [columns[n].values if n in columns else blank for n in ("upos", "xpos", "feats")]
    return Column(list(map("\t".join, zip(*fields, strict=True))), tags.rows)
