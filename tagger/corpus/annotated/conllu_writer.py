"""Writing CoNLL-U. What was read comes back, and raw text keeps its spacing and offsets."""

import re
from dataclasses import replace

import numpy as np

from tagchain.fst.arrays import Flags, Longs

from ...core.batch import Batch
from ...core.columns import BLANK, Column, Field, Slices, at, gather
from ...core.placement import NO_FIELDS, Document
from ...core.sentence import EMPTY, EXTRA_COLUMNS, FIELDS
from ..format import Layout
from ..tables.values import as_text
from .lines import framed, positions

_UNWRITABLE = re.compile("[\0\ud800-\udfff]")
# UDPipe's escapes. Other white space is written \uXXXX, as the UD treebanks write it.
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n", "|": r"\p", "\\": "\\\\"}


def write(batch: Batch, ids: Slices, layout: Layout) -> Slices:
    """The lines of each sentence of a finished batch."""
    batch = _spaced_at_ends(batch)
    bounds, nodes = batch.word_bounds, batch.placed.empty_nodes
    numbers, has_words = positions(bounds), np.diff(bounds) > 0
    node_rows = bounds[nodes.sentences] + nodes.places
    is_last = node_rows == bounds[nodes.sentences + 1]
    fields = {name: batch.column(name) for name in FIELDS[:-1]}
    if "tag" in batch.columns and not fields["upos"].has_values().all():
        fields["xpos"] = _with_plain_tags(batch)
    words = [
        at(node_rows[~is_last], len(numbers), nodes.lines.take(~is_last), "\n"),
        _range_lines(batch, numbers),
        numbers,
        "\t",
        Column(batch.forms, batch.words),
        *(part for column in fields.values() for part in ("\t", column)),
        "\t",
        *_misc(batch),
        "\n",
    ]
    last_nodes = at(nodes.sentences[is_last], len(batch), nodes.lines.take(is_last), "\n")
    return framed(
        bounds, _comments(batch, ids, has_words), words, [last_nodes, Column.where(has_words, "\n")]
    )


def _spaced_at_ends(batch: Batch) -> Batch:
    """The format forbids SpaceAfter=No on the last token of a document."""
    placement = batch.placed
    ends = batch.first_token[[*placement.documents, len(batch) if placement.ends_document else 0]]
    lasts = ends[ends > 0] - 1
    lasts = lasts[~placement.spaces.take(lasts).test(bool)]
    spaces = placement.spaces.put(lasts, Column.filled(" ", 1)) if len(lasts) else placement.spaces
    return replace(batch, placement=placement._replace(spaces=spaces))


def _with_plain_tags(batch: Batch) -> Column:
    """XPOS, which holds the whole tag of a word that has no column for UPOS or XPOS."""
    is_plain = np.ones(len(batch.words), np.bool_)
    for name in batch.columns.keys() & {"upos", "xpos"}:
        is_plain &= ~batch.columns[name].test(bool)
    return batch.column("xpos").put(is_plain, batch.column("tag").take(is_plain))


def _range_lines(batch: Batch, numbers: Longs) -> Field:
    firsts, ends, forms, fields = batch.placed.multiwords
    tokens = np.searchsorted(batch.first_word, firsts)
    is_placed = batch.placed.starts[tokens] != BLANK
    rest = fields.map(lambda given: given or NO_FIELDS)
    rest = rest.put(is_placed, Column.filled(NO_FIELDS.removesuffix(EMPTY), 1))
    line = numbers[firsts], "-", numbers[ends - 1], "\t", forms, "\t", rest
    return at(firsts, len(numbers), *line, *_spacing(batch, tokens, is_placed), "\n")


def _misc(batch: Batch) -> list[Field]:
    """The items of each word: those given, or else its spacing, and then the extra columns."""
    sizes, size = np.diff(batch.first_word), len(batch.words)
    tokens = np.repeat(np.arange(len(sizes)), sizes)
    is_placed = (batch.placed.starts != BLANK)[tokens]
    extras = {
        name.capitalize(): batch.column(name) for name in EXTRA_COLUMNS if name in batch.columns
    }
    given = batch.column("misc")
    for key in extras:
        given = given.map(lambda items: with_item(items, key, EMPTY))  # noqa: B023 (called at once)
    if not (extras or is_placed.any()):
        return [given]
    has_given = given.has_values() & ~is_placed
    is_placed &= (sizes == 1)[tokens]
    is_placed[batch.placed.multiwords.firsts] = False
    if not (extras or has_given.any()):
        return _spacing(batch, tokens, is_placed, EMPTY)
    fields = _spacing(batch, tokens, is_placed)
    if has_given.any():
        fields.append(given.put(~has_given, Column.filled("", 1)))
    has_items = has_given | is_placed
    for key, column in extras.items():
        items = column.map(lambda value: with_item(EMPTY, key, value).removeprefix(EMPTY))  # noqa: B023
        is_shown = items.test(bool)
        fields += Column.where(has_items & is_shown, "|"), items
        has_items |= is_shown
    return [*fields, at(np.flatnonzero(~has_items), size, EMPTY)]


def _spacing(batch: Batch, tokens: Longs, is_shown: Flags, otherwise: str = "") -> list[Field]:
    """The items that say where each of those tokens stands in its raw text."""
    placement = batch.placed
    spaces, rows = placement.spaces.map(lambda space: f"{_space_item(space)}TokenRange=").take(
        tokens
    )
    starts, ends, hidden = (
        placement.starts.take(tokens),
        placement.ends.take(tokens),
        np.flatnonzero(~is_shown),
    )
    starts[hidden] = ends[hidden] = BLANK
    rows[hidden] = len(spaces)
    fields: list[Field] = [
        Column([*spaces, otherwise], rows),
        starts,
        Column.where(is_shown, ":"),
        ends,
    ]
    if any(placement.leading):
        leading = Column.of(placement.leading).map(
            lambda space: space and f"|SpacesBefore={_escape_space(space)}"
        )
        by_token = leading.spread(batch.first_token[:-1], len(batch.tokens) + 1, "")
        fields.append(by_token.take(np.where(is_shown, tokens, -1)))
    return fields


def _comments(batch: Batch, ids: Slices, has_words: Flags) -> list[Field]:
    """A sentence that was read from CoNLL-U keeps its own, and any other is given the usual."""
    placement, size = batch.placed, len(batch)
    given = [block or "" for block in placement.comments]
    is_bare = has_words & np.array([block is None for block in placement.comments], np.bool_)
    fields: list[Field] = []
    for name, values in batch.values.items():
        if any(given):
            earlier = re.compile(f"(?m)^# {re.escape(name)} = .*\n")
            pairs = zip(given, values, strict=True)
            given = [earlier.sub("", block) if value else block for block, value in pairs]
        rows = np.flatnonzero(has_words & np.array(list(map(bool, values)), np.bool_))
        fields.append(at(rows, size, f"# {name} = ", Slices.of(values).take(rows), "\n"))
    if not len(rows := np.flatnonzero(is_bare)):
        return [Slices.of(given), *fields]
    others = placement.other_fields() if any(placement.records) else []
    documents = {n: Document.of_fields(each, "") for n, each in enumerate(others) if each}
    documents |= {n: document for n, document in placement.documents.items() if document.name}
    openings = Column.of(map(_document_lines, documents.values()))
    usual = (
        openings.spread(np.array(list(documents), np.int64), size, "").take(rows),
        Column.where(np.array(placement.starts_paragraph)[rows], "# newpar\n"),
        *("# sent_id = ", ids.take(rows), "\n# text = ", _texts(batch).take(rows), "\n"),
    )
    if len(rows) == size:
        return [*usual, *fields]
    return [Slices.of(given), at(rows, size, *usual), *fields]


def _document_lines(document: Document) -> str:
    fields = ((name, as_text(value).strip()) for name, value in (document.metadata or {}).items())
    lines = [f"# newdoc id = {document.name}"] if document.name else []
    lines += (f"# meta::{name} = {value}" for name, value in fields if value)
    return "".join([f"{_on_one_line(line)}\n" for line in lines])


def _texts(batch: Batch) -> Slices:
    """The text of each sentence on one line, as it is given or as its tokens spell it."""
    placement, bounds = batch.placed, batch.first_token
    spaces = placement.spaces.map(lambda space: _on_one_line(f".{space}.")[1:-1])
    spaces = spaces.put(bounds[1:][np.diff(bounds) > 0] - 1, Column.filled("", 1))
    spelt = gather(Column(batch.forms, batch.tokens), spaces).grouped(bounds)
    if not any(placement.texts):
        return spelt
    pairs = zip(placement.texts, spelt.cells(), strict=True)
    return Slices.of([_on_one_line(given) if given else text for given, text in pairs])


def _on_one_line(text: str) -> str:
    if text.isprintable():
        return text
    text = _UNWRITABLE.sub("\ufffd", text).replace("\t", " ")
    return " ".join(filter(None, map(str.strip, text.splitlines())))


def _space_item(space: str) -> str:
    if space == " ":
        return ""
    return f"SpacesAfter={_escape_space(space)}|" if space else "SpaceAfter=No|"


def _escape_space(space: str) -> str:
    return "".join(_ESCAPES.get(c) or (f"\\u{ord(c):04X}" if c.isspace() else c) for c in space)


def with_item(misc: str, key: str, value: str) -> str:
    """MISC with that item in place of any of the same key, or with none if the value is EMPTY."""
    items = [item for item in misc.split("|") if item != EMPTY and not item.startswith(f"{key}=")]
    if value != EMPTY:
        items.append(f"{key}={value.replace('|', _ESCAPES['|'])}")
    return "|".join(items) or EMPTY
