"""The first stage of tagging: which tokens the search passes over, and how each is looked up."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, count
from operator import not_
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tagchain.fst.arrays import Flags, Longs, offsets_of, ranges_of

from ..core.batch import Batch
from ..core.columns import Column
from ..core.hashing import code_points
from ..lexicon.further_columns import joined_graph
from ..model.model import Model
from ..segmentation.spaced.atoms import FOOTNOTE
from ..segmentation.spaced.roles import EMPHASIS_MARKS
from ..segmentation.words.contractions import Contractions, fold
from ..segmentation.words.word_graph import Reading
from ..spelling.choice import SPECIAL
from .decoder import Decoder
from .steering import Respellings, Spelt, SteeredGraph, steer

if TYPE_CHECKING:
    from .user_dictionary import UserDictionary

_FOOTNOTE = re.compile(rf"{FOOTNOTE}|\(\d\d?\)", re.IGNORECASE)
_SILENT, _RESPELT = 1, 2
_LONGEST_VERSE = 62
"""Prose is wrapped wider than this, and an alexandrine is shorter."""


class Prepared(NamedTuple):
    """A batch that is ready to be scored."""

    batch: Batch
    skipped: Flags | None  # for each of its tokens, whether the search passes over it; or none is
    searched: Batch  # the same sentences without those tokens
    steered: SteeredGraph  # the words that `searched` may have


def _oddities(forms: list[str], model: Model) -> list[int]:
    """For each form, whether it is _SILENT and whether it is _RESPELT. Most are neither."""
    bits = [0] * len(forms)
    places = list(compress(count(), map(not_, map(str.isalpha, forms))))
    marked = [forms[place] for place in places]
    for place, form, spelling in zip(places, marked, respelled(marked, model), strict=True):
        bits[place] = (_SILENT if _is_silent(form) else 0) | (0 if form == spelling else _RESPELT)
    return bits


def _find_skipped(batch: Batch, forms: list[int]) -> Flags | None:
    """Flag the tokens of raw text that a reader looks past, such as marks of italics or footnotes.

    `forms` are those that such a token may have. Returns None if there are none.
    """
    raw = batch.raw
    if not (raw and forms):
        return None
    skipped = np.isin(np.arange(len(batch.forms)), forms)[batch.tokens]
    for token in np.flatnonzero(skipped).tolist():
        start, end = raw.starts[token], raw.ends[token]
        sides = raw.text[start - 1 : start] or " ", raw.text[end : end + 1] or " "
        # The star of `2*3` or `2 * 3` means something.
        if raw.text[start] in "_*" and ("".join(sides).isalnum() or "".join(sides).isspace()):
            skipped[token] = False
    return skipped if skipped.any() else None


def _is_silent(form: str) -> bool:
    if form.isprintable():
        return form in EMPHASIS_MARKS or _FOOTNOTE.fullmatch(form) is not None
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


def prepare_words(
    batch: Batch,
    may_skip: bool,
    decoder: Decoder,
    keep_tags: bool,
    dictionary: "UserDictionary | None",
) -> Prepared:
    """Return the batch with the words that its tokens may be, and their spellings.

    With `may_skip`, the search passes over marks such as those of italics. A tagger without
    context sees each word alone, as its export does, so it corrects none.
    """
    model, vocabulary = decoder.model, decoder.vocabulary
    oddities = vocabulary.numbers(_oddities, batch.forms, model)
    silent, respelt = ((oddities & bit).nonzero()[0].tolist() for bit in (_SILENT, _RESPELT))
    skipped = _find_skipped(batch, silent) if may_skip else None
    searched = batch if skipped is None else without_skipped(batch, skipped)
    spellings = list(batch.forms)
    for form in respelt:
        spellings[form] = model.segmenter.conventions.respelled(spellings[form])
    readings = _readings(batch.forms, decoder) if batch.splittable.any() else {}
    spelt = Spelt(searched, spellings, readings)
    if model.settings.context and not (model.spans or model.segmenter.cutter):
        starts = np.array(_verse_starts(batch), np.int64)
        if skipped is not None:
            starts = offsets_of(~skipped)[starts].astype(np.int64)
            starts = starts[starts < len(searched.tokens)]
        spelt = _with_spellings(spelt, starts, decoder)
    steered = steer(spelt, decoder, keep_tags, dictionary)
    graph = joined_graph(steered.graph, searched, model.lexicon.columns)
    if not graph:
        words = steered.graph.forms[len(spelt.spellings) :]
        spellings = spelt.spellings + respelled(words, model)
        graph = steered.graph._replace(spellings=spellings)
    return Prepared(batch, skipped, searched, replace(steered, graph=graph))


def _readings(forms: list[str], decoder: Decoder) -> dict[int, Sequence[Reading]]:
    """The readings of each form that may be several words."""
    contractions, vocabulary = decoder.model.contractions, decoder.vocabulary
    places = vocabulary.numbers(contractions.may_have_readings, forms).nonzero()[0]
    found = vocabulary.values(_readings_of_each, forms, places, None, contractions)
    return {form: each for form, each in zip(places.tolist(), found, strict=True) if each}


def _readings_of_each(tokens: list[str], contractions: Contractions) -> list[Sequence[Reading]]:
    return list(map(contractions.readings_of, tokens))


def _with_spellings(spelt: Spelt, verse_starts: Longs, decoder: Decoder) -> Spelt:
    """Give each token that is not spelt as it is written a form of its own, a copy of the old."""
    batch, chooser, vocabulary = spelt.batch, decoder.chooser, decoder.vocabulary
    traits = vocabulary.numbers(chooser.traits, batch.forms)
    special = (traits == SPECIAL).nonzero()[0].tolist()
    for form in special:
        spelt.spellings[form] = batch.forms[form]  # an emoji keeps its joiners
    spelt = spelt._replace(categories={n: chooser.category(batch.forms[n]) for n in special})
    if not (choices := chooser.choose(batch, traits, verse_starts, vocabulary)):
        return spelt
    used, firsts, of_row = np.unique(choices.spelling, return_index=True, return_inverse=True)
    forms, spellings, readings = list(batch.forms), spelt.spellings, dict(spelt.readings)
    numbers = batch.tokens[choices.token[firsts]]
    for place, (form, spelling) in enumerate(zip(numbers.tolist(), used.tolist(), strict=True)):
        if choices.spellings[spelling] != forms[form]:
            numbers[place] = len(forms)
            # `des` is no contraction where it stands for `dès`.
            if form in readings and fold(choices.spellings[spelling]) == fold(forms[form]):
                readings[len(forms)] = readings[form]
            forms.append(forms[form])
            spellings.append(choices.spellings[spelling])
    tokens, is_best = batch.tokens.copy(), np.diff(choices.token, prepend=-1) > 0
    tokens[choices.token[is_best]] = numbers[of_row[is_best]]
    others = Respellings(choices.token[~is_best], numbers[of_row[~is_best]], choices.cost[~is_best])
    batch = replace(batch, forms=forms, tokens=tokens, words=tokens)
    return Spelt(batch, spellings, readings, spelt.categories, others)


def respelled(forms: list[str], model: Model) -> list[str]:
    """Return the forms as the model looks them up. One that training met stays as it is."""
    respell, plain = model.segmenter.conventions.respelled, list(forms)
    odd = [n for n, form in enumerate(forms) if not form.isalnum() and respell(form) != form]
    known = model.lexicon.knows([forms[n] for n in odd]) if odd else []
    for number, is_known in zip(odd, known, strict=True):
        plain[number] = forms[number] if is_known else respell(forms[number])
    return plain


def _verse_starts(batch: Batch) -> list[int]:
    """The tokens that open a line and go on with a sentence, after a short line with a capital."""
    raw = batch.raw
    if not raw or len(raw.rivals) or "\n" not in raw.text.strip():
        return []
    breaks = np.flatnonzero(code_points(raw.text) == ord("\n"))
    firsts = np.append(0, np.searchsorted(raw.starts, breaks))
    firsts = firsts[np.diff(firsts, prepend=-1) > 0]
    firsts = firsts[firsts < len(raw.starts)]
    starts, ends, tokens = raw.starts[firsts[:-1]], raw.ends[firsts[1:] - 1], firsts[1:]
    chosen = (ends - starts <= _LONGEST_VERSE) & (
        batch.first_token[np.searchsorted(batch.first_token, tokens)] != tokens
    )
    return [
        token
        for start, end, token in np.transpose((starts, ends, tokens))[chosen].tolist()
        if next(filter(str.isalpha, raw.text[start:end]), "").isupper()
    ]
