"""Writing a word a line, with the input's markup, and `<s>` marks that nest properly in it."""

import re
from dataclasses import replace
from html import escape

from ...core.sentence import EMPTY, EXTRA_COLUMNS, FIELDS, Sentence
from ...core.tag_columns import shown_tags
from ...errors import InputError
from ..format import Layout, interleave
from .vertical_columns import GLUE, column_name

_ELEMENT = re.compile(r"<(/?)([^\s<>/!?]+)[^<>]*(?<!/)>")
_OPTIONAL = (*FIELDS, *EXTRA_COLUMNS)


def render_vertical(sentence: Sentence, number: str, layout: Layout) -> str:
    """A line for each word, with <g/> as in CWB if the layout has sentence marks or says so."""
    if (layout.cwb or layout.sentence_marks) and all(tag != GLUE for _, tag in sentence.markup):
        glue = [(at, GLUE) for at, spaced in enumerate(sentence.spaced()[:-1], 1) if not spaced]
        sentence = replace(sentence, markup=sorted(sentence.markup + glue, key=lambda tag: tag[0]))
    return _render(sentence, layout, ("form", "tag"), by_token=False)


def render_treetagger(sentence: Sentence, number: str, layout: Layout) -> str:
    """As TreeTagger writes: a contraction keeps one line, its words' values joined by +."""
    layout = replace(layout, sentence_marks=True)
    return _render(sentence, layout, ("form", "tag", "lemma"), by_token=True)


def _render(sentence: Sentence, layout: Layout, usual: tuple[str, ...], by_token: bool) -> str:
    if not sentence.forms:
        return "".join(f"{tag}\n" for _, tag in sentence.markup)
    names = tuple(map(column_name, layout.columns)) if layout.columns else usual
    extras = [name for name in EXTRA_COLUMNS if name in sentence.columns] + list(sentence.values)
    names += tuple(name for name in extras if name not in names)
    columns = [_column(sentence, name) for name in names]
    multiwords = sentence.multiwords
    is_like_xml = layout.sentence_marks or layout.cwb
    if is_like_xml if layout.escaped is None else layout.escaped:
        spelt = sentence.spellings or {}
        columns = [[spelt.get(c) or escape(c, quote=False) for c in column] for column in columns]
        multiwords = [each._replace(form=escape(each.form, quote=False)) for each in multiwords]
    rows = list(map("\t".join, zip(*columns, strict=True)))
    for first, end, form in reversed(multiwords):
        whole, named = sentence.values | {"form": form}, zip(names, columns, strict=True)
        joined = [whole.get(name) or "+".join(column[first:end]) for name, column in named]
        rows[first:end] = ["\t".join(joined) if by_token else "\n".join(rows[first:end])]
    markup = sentence.markup
    marked = any(tag == "</s>" for _, tag in markup)
    if layout.sentence_marks and not marked:
        markup, marked = _with_sentence_marks(markup, len(rows)), True
    return "\n".join(interleave(rows, markup)) + ("\n" if marked else "\n\n")


def _column(sentence: Sentence, name: str) -> list[str]:
    if name == "form":
        return sentence.forms
    if name == "tag":
        return shown_tags(sentence)
    if name in sentence.columns:
        return sentence.columns[name]
    if name not in _OPTIONAL and name not in sentence.values:
        raise InputError(f"there is no column {name!r}; try form, tag, {', '.join(_OPTIONAL[:4])}")
    return [sentence.values.get(name, EMPTY)] * len(sentence)


def _with_sentence_marks(markup: list[tuple[int, str]], tokens: int) -> list[tuple[int, str]]:
    """Mark the sentence, in several parts if an element starts or ends in its middle only."""
    outer = _outer_tags(markup, tokens)
    bounds = [-1, *outer, len(markup)]
    places = [0, *(markup[at][0] for at in outer), tokens]
    marked: list[tuple[int, str]] = []
    for part in range(len(bounds) - 1):
        inner = markup[bounds[part] + 1 : bounds[part + 1]]
        start, end = places[part : part + 2]
        marked += [(start, "<s>"), *inner, (end, "</s>")] if start < end else inner
        marked += markup[bounds[part + 1] : bounds[part + 1] + 1]
    return marked


def _outer_tags(markup: list[tuple[int, str]], tokens: int) -> list[int]:
    """The tags whose partner is outside the sentence, and the pairs that hold all of it."""
    outer: list[int] = []
    unclosed: list[tuple[int, str]] = []
    for at, (place, tag) in enumerate(markup):
        if not (element := _ELEMENT.fullmatch(tag)):
            continue
        if not element[1]:
            unclosed.append((at, element[2]))
        elif unclosed and unclosed[-1][1] == element[2]:
            opening = unclosed.pop()[0]
            if (markup[opening][0], place) == (0, tokens):
                outer += (opening, at)
        else:
            outer.append(at)
    return sorted(outer + [at for at, _ in unclosed])
