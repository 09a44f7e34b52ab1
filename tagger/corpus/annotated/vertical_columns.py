"""What the columns of a vertical file hold, and where its sentences end."""

import logging
import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from ...errors import InputError
from ..format import is_cwb_name
from ..source import Source
from ..tables.columns import column_name, looks_like_tags, word_header
from ..tables.dialect import first_lines, is_structure, settle_dialect, table_lines

GLUE = "<g/>"
"""Stands between two tokens that no space parts."""
_SENTENCE_MARK = re.compile(r"</?s[\s>]")
_TITLE = re.compile(r"[^\W\d_][a-zà-ÿ _-]{2,}")
_FIGURE = re.compile(r"[0-9.e-]+")
_LONGER_THAN_A_SENTENCE = 500


def settle_vertical(head: str, source: Source) -> Source:
    source = settle_dialect(head, source)
    lines = list(table_lines(["\n".join(first_lines(head)).strip("\ufeff")], source))
    rows = [(n, line.split("\t")) for n, line in lines if line and not is_structure(line)]
    columns = source.columns and tuple(map(column_name, source.columns))
    first = rows[0][1] if rows else []
    header = word_header([first])
    if header or (len(first) > 1 and tuple(map(column_name, first)) == columns):
        number, cells = rows.pop(0)
        source = replace(source, header_line=number, header="\t".join(cells))
        columns = columns or (header and tuple(header[1]))
    columns = columns or _default_columns([cells for _, cells in rows], source)
    named = [name for name in columns if name not in ("", "_")]
    if "form" not in named or len(set(named)) < len(named):
        raise InputError(
            f"{source.name}: the columns must include form, and no name twice, as in "
            f"--columns form,_,tag; they are now {','.join(columns)}"
        )
    width = _usual_width([cells for _, cells in rows])
    columns = (*columns, *["_"] * (width - len(columns)))
    columns = tuple(n if n in named else f"column{at}" for at, n in enumerate(columns, 1))
    ends = source.sentence_ends or ("marks" if "sentence_id" in columns else None)
    ends = ends or _sentence_ends([line for _, line in lines], source)
    markup = is_cwb_name(source.name) or any(is_structure(line) for _, line in lines)
    return replace(source, columns=columns, sentence_ends=ends, markup=markup)


def _usual_width(rows: list[list[str]]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0] if rows else 1


def _default_columns(rows: list[list[str]], source: Source) -> tuple[str, ...]:
    width = _usual_width(rows)
    if source.format == "treetagger":
        return ("form", "tag", "lemma")[:width]
    # As --confidence and --n-best write them: tags, and then figures.
    has_figures = width > 2 and all(cells[2:] and _FIGURE.fullmatch(cells[2]) for cells in rows)
    if has_figures and looks_like_tags([cells[1] for cells in rows]) > 0.8:
        return "form", "tag"
    if ambiguity := _ambiguity(rows, source):
        example = ["form", "tag", *["_"] * (width - 2)]
        raise InputError(
            f"{source.name} {ambiguity} ({' | '.join(rows[0])[:80]}); name its columns in their "
            f"order, as in --columns {','.join(example)} or --columns form,lemma,tag"
            + ("" if source.needs_tags else "; for a column of running text, give --text-column")
        )
    return ("form", "tag") if width == 2 else ("form",)


def _ambiguity(rows: list[list[str]], source: Source) -> str | None:
    """Why it is not safe to take the first column for the words, and a second for their tags."""
    width = _usual_width(rows)
    first, last = [cells[0] for cells in rows], [cells[-1] for cells in rows]
    if sum(cell.count(" ") > 1 for cell in first) > len(rows) / 2:
        return "seems to have sentences, not words, on its lines; see --input-format"
    if width > 2 and (source.needs_tags or source.separator != "\t"):
        return f"has {width} columns"
    if width == 1 or len(rows) < 3:
        return None
    if all(map(str.isdigit, first)):
        return "starts its lines with numbers"
    if looks_like_tags(first) > 0.8 > 2 * looks_like_tags(last):
        return "seems to have its tags before its words"
    if len(rows) > 10 and looks_like_tags(last[1:]) == 1 and _TITLE.fullmatch(last[0]):
        return "seems to start with a header that is not known, to be removed"
    return None


def _sentence_ends(lines: list[str], source: Source) -> str:
    structure = [line for line in lines if is_structure(line) and line != GLUE]
    blank = any(before and not line for before, line in pairwise(lines[:-1]))
    if blank or any(map(_SENTENCE_MARK.match, structure)):
        return "marks"
    if not structure and len(lines) < _LONGER_THAN_A_SENTENCE:
        return "marks"
    logging.getLogger("tagchain").info(
        f"{source.name} marks no sentences, so they end at final punctuation (see --sentence-ends)."
    )
    return "punctuation"
