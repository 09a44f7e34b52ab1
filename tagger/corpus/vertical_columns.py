"""What the columns of a vertical file hold, and where its sentences end."""

import logging
import re
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from tagchain.corpus.dialect import first_lines, is_structure, settle_dialect, table_lines
from tagchain.corpus.format import Source
from tagchain.errors import InputError

_SYNONYMS = {
    "form": "form forms word words wordform token tokens text mot mots forme",
    "tag": "tag tags pos postag partofspeech label category cat étiquette etiquette catégorie",
    "lemma": "lemma lemmas lemme",
    "upos": "upos upostag",
    "xpos": "xpos xpostag",
    "feats": "feats features morph",
}
_NAMES = {word: name for name, words in _SYNONYMS.items() for word in words.split()}
_SENTENCE_MARK = re.compile(r"</?s[\s>]")
_LONGER_THAN_A_SENTENCE = 500


@lru_cache(maxsize=256)
def column_name(title: str) -> str:
    """Our name for a column, given any of its usual titles."""
    return _NAMES.get(re.sub(r"[\s_-]", "", title.lower()), title.strip())


def settle_vertical(head: str, source: Source) -> Source:
    source = settle_dialect(head, source)
    lines = list(table_lines(["\n".join(first_lines(head)).strip("\ufeff")], source))
    rows = [(n, line.split("\t")) for n, line in lines if line and not is_structure(line)]
    columns = source.columns and tuple(map(column_name, source.columns))
    if rows and _is_header(titles := tuple(map(column_name, rows[0][1])), columns):
        source = replace(source, header_line=rows.pop(0)[0])
        columns = columns or titles
    columns = columns or _default_columns([cells for _, cells in rows], source)
    named = [name for name in columns if name not in ("", "_")]
    if "form" not in named or len(set(named)) < len(named):
        raise InputError(
            f"{source.name}: the columns must include form, and no name twice, as in "
            f"--columns form,_,tag; they are now {','.join(columns)}"
        )
    width = max((len(cells) for _, cells in rows[:1]), default=0)
    columns = (*columns, *["_"] * (width - len(columns)))
    columns = tuple(n if n in named else f"column{at}" for at, n in enumerate(columns, 1))
    ends = source.sentence_ends or _sentence_ends([line for _, line in lines], source)
    return replace(source, columns=columns, sentence_ends=ends)


def _is_header(titles: tuple[str, ...], columns: tuple[str, ...] | None) -> bool:
    return len(titles) > 1 and (
        titles == columns or ("form" in titles and len(set(titles) & set(_SYNONYMS)) > 1)
    )


def _default_columns(rows: list[list[str]], source: Source) -> tuple[str, ...]:
    width = len(rows[0]) if rows else 1
    if source.format == "treetagger":
        return ("form", "tag", "lemma")[:width]
    numbered = width > 1 and len(rows) > 2 and all(cells[0].isdigit() for cells in rows)
    if numbered or (width > 2 and source.needs_tags):
        example = ["_", "form", "tag"] if numbered else ["form", "tag", *["_"] * (width - 2)]
        raise InputError(
            f"{source.name} has {width} columns ({' | '.join(rows[0])[:80]}); say what they hold "
            f"with --columns, as in --columns {','.join(example)} or --columns form,lemma,tag"
        )
    if width == 1 and len(rows) and sum(len(cells) > 1 for cells in rows) > len(rows) / 2:
        return ("form", "tag")
    return ("form", "tag") if width == 2 else ("form",)


def _sentence_ends(lines: list[str], source: Source) -> str:
    structure = [line for line in lines if is_structure(line)]
    blank = any(before and not line for before, line in pairwise(lines[:-1]))
    if blank or any(map(_SENTENCE_MARK.match, structure)):
        return "marks"
    if not structure and len(lines) < _LONGER_THAN_A_SENTENCE:
        return "marks"
    logging.getLogger("tagchain").info(
        f"{source.name} marks no sentences, so they end at final punctuation (see --sentence-ends)."
    )
    return "punctuation"
