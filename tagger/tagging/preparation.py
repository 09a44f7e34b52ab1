"""The first stage of tagging: which tokens the search passes over, and how each is looked up."""

import unicodedata
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, offsets_of, ranges_of

from ..core.batch import Batch
from ..core.columns import Column
from ..core.hashing import code_points
from ..core.normalisation import normalise
from ..core.vocabulary import Vocabulary
from ..lexicon.further_columns import joined_graph
from ..model.model import Model
from ..segmentation.spaced.roles import EMPHASIS_MARKS
from ..segmentation.words.word_graph import OWN, WordGraph
from .steering import SteeredGraph

_LONGEST_VERSE = 62
"""Prose is wrapped wider than this, and an alexandrine is shorter."""


class Prepared(NamedTuple):
    """A batch that is ready to be scored."""

    batch: Batch
    skipped: Flags | None  # for each of its tokens, whether the search passes over it; or none is
    searched: Batch  # the same sentences without those tokens
    steered: SteeredGraph  # the words that `searched` may have


def find_skipped(batch: Batch) -> Flags | None:
    """Flag the tokens of raw text that a reader looks past, such as the marks of italics.

    Returns None if there are none.
    """
    raw = batch.raw
    forms = [n for n, form in enumerate(batch.forms) if not form.isalnum() and _is_silent(form)]
    if not (raw and forms):
        return None
    skipped = np.isin(batch.tokens, forms)
    for token in np.flatnonzero(skipped).tolist():
        start, end = raw.starts[token], raw.ends[token]
        sides = raw.text[start - 1 : start] or " ", raw.text[end : end + 1] or " "
        # The star of `2*3` or `2 * 3` means something.
        if raw.text[start] in "_*" and ("".join(sides).isalnum() or "".join(sides).isspace()):
            skipped[token] = False
    return skipped if skipped.any() else None


def _is_silent(form: str) -> bool:
    if form.isprintable():
        return form in EMPHASIS_MARKS
    return all(unicodedata.category(character) in ("Cc", "Cf") for character in form)


def without_skipped(batch: Batch, skipped: Flags) -> Batch:
    """Return the batch's sentences as tokens alone, less those that are flagged."""
    tokens = batch.tokens[~skipped]
    first_token = offsets_of(~skipped)[batch.first_token]
    first_word = np.arange(len(tokens) + 1, dtype=np.int32)
    return Batch(batch.forms, tokens, first_token, batch.splittable, tokens, first_word)


def with_skipped(prepared: Prepared, tagged: Batch, dash: Batch) -> Batch:
    """Return the whole batch, with the words and columns of `tagged`, which lacks some tokens.

    Each of those is its own lemma, and otherwise takes the cells of `dash`, a tagged dash.
    """
    batch, skipped = prepared.batch, prepared.skipped
    assert skipped is not None
    tokens = np.where(skipped, len(tagged.tokens), np.cumsum(~skipped) - 1)
    bounds = np.append(tagged.first_word, tagged.first_word[-1] + 1)
    first_word, rows = offsets_of(np.diff(bounds)[tokens]), ranges_of(bounds, tokens)[1]
    words, places = np.append(tagged.words, np.int32(0))[rows], first_word[:-1][skipped]
    words[places] = batch.tokens[skipped]
    marks, mark_of_place = np.unique(words[places], return_inverse=True)
    columns = {}
    for name, (values, cells) in tagged.columns.items():
        added, added_cells = dash.columns.get(name, Column([""], np.zeros(1, np.int32)))
        if name == "lemma":
            added, added_cells = (
                [batch.forms[form] for form in marks.tolist()],
                mark_of_place.astype(np.int32),
            )
        shift = 0 if added is values else len(values)
        cells = np.append(cells, np.int32(0))[rows]
        cells[places] = added_cells + shift
        columns[name] = Column(values if added is values else [*values, *added], cells)
    return replace(
        batch,
        forms=tagged.forms,
        words=words,
        first_word=first_word,
        columns=columns,
        values=tagged.values,
    )


def with_look_ups(prepared: Prepared, model: Model, vocabulary: Vocabulary) -> Prepared:
    """Return the prepared batch, with the spelling by which each word is to be looked up."""
    graph = prepared.steered.graph
    if joined := joined_graph(graph, prepared.searched, model.lexicon.columns):
        graph = joined
    else:
        graph = graph._replace(spellings=vocabulary.values(respelled, graph.forms, model))
        graph = _with_verse_lowered(graph, prepared, model)
    return prepared._replace(steered=replace(prepared.steered, graph=graph))


def respelled(forms: list[str], model: Model) -> list[str]:
    """Return the forms as the model looks them up. One that training met stays as it is."""
    respell, plain = model.segmenter.conventions.respelled, list(forms)
    odd = [n for n, form in enumerate(forms) if not form.isalnum() and respell(form) != form]
    known = model.lexicon.knows([forms[n] for n in odd]) if odd else []
    for number, is_known in zip(odd, known, strict=True):
        plain[number] = forms[number] if is_known else respell(forms[number])
    return plain


def _with_verse_lowered(graph: WordGraph, prepared: Prepared, model: Model) -> WordGraph:
    """A line of verse starts with a capital that says nothing, so a common word loses it.

    A word is common if the dictionary lists it in lower case alone: not as a name, nor with an
    accent that its capital may hide.
    """
    if not (model.morphology and (starts := _verse_starts(prepared.batch))):
        return graph
    opens = np.zeros(len(prepared.batch.tokens), np.bool_)
    opens[starts] = True
    opens = opens if prepared.skipped is None else opens[~prepared.skipped]
    is_one_word = np.bincount(graph.edges.token, minlength=len(opens)) == 1
    edges = np.flatnonzero((opens & is_one_word)[graph.edges.token])
    forms = [graph.forms[form] for form in graph.edges.window[edges, OWN].tolist()]
    found = zip(forms, model.morphology.matches(forms), strict=True)
    common = [
        at
        for at, (form, matches) in enumerate(found)
        if form.istitle() and [spelling for spelling, _ in matches] == [normalise(form).lower()]
    ]
    window, written = graph.edges.window.copy(), [forms[at] for at in common]
    window[edges[common], OWN] = len(graph.forms) + np.arange(len(common))
    spellings = graph.looked_up + [form.lower() for form in written]
    return WordGraph(graph.forms + written, graph.edges._replace(window=window), spellings)


def _verse_starts(batch: Batch) -> list[int]:
    """The tokens that open a line and go on with a sentence, after a short line with a capital."""
    raw = batch.raw
    if not raw or len(raw.rivals) or "\n" not in raw.text.strip():
        return []
    breaks = np.flatnonzero(code_points(raw.text) == ord("\n"))
    firsts = np.unique(np.append(0, np.searchsorted(raw.starts, breaks)))
    firsts = firsts[firsts < len(raw.starts)]
    starts, ends, tokens = raw.starts[firsts[:-1]], raw.ends[firsts[1:] - 1], firsts[1:]
    chosen = (ends - starts <= _LONGEST_VERSE) & ~np.isin(tokens, batch.first_token)
    return [
        token
        for start, end, token in np.transpose((starts, ends, tokens))[chosen].tolist()
        if next(filter(str.isalpha, raw.text[start:end]), "").isupper()
    ]
