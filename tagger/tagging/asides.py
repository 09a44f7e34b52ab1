"""Tokens that readers look past, such as the marks of italics, and that the search must too.

without_asides   takes them out of a batch's sentences, and adds a sentence of one dash
with_asides      puts them back, tagged as that dash was
"""

import unicodedata
from dataclasses import replace

import numpy as np

from tagchain.fst.arrays import Flags, offsets_of, ranges_of

from ..core.batch import Batch
from ..core.columns import Column
from ..segmentation.spaced.roles import EMPHASIS_MARKS
from .verse import verse_openings

_DASH = "-"


def _is_aside(form: str) -> bool:
    if form.isprintable():
        return form in EMPHASIS_MARKS
    return all(unicodedata.category(character) in ("Cc", "Cf") for character in form)


def find_asides(batch: Batch) -> Flags | None:
    """For each token of raw text, whether it is an aside; None if none is."""
    raw = batch.raw
    forms = [n for n, form in enumerate(batch.forms) if not form.isalnum() and _is_aside(form)]
    if not (raw and forms):
        return None
    asides = np.isin(batch.tokens, forms)
    for token in np.flatnonzero(asides).tolist():
        start, end = raw.starts[token], raw.ends[token]
        sides = raw.text[start - 1 : start] or " ", raw.text[end : end + 1] or " "
        # The star of `2*3` or `2 * 3` means something.
        if raw.text[start] in "_*" and ("".join(sides).isalnum() or "".join(sides).isspace()):
            asides[token] = False
    return asides if asides.any() else None


def without_asides(batch: Batch, asides: Flags) -> Batch:
    forms = batch.forms if _DASH in batch.forms else [*batch.forms, _DASH]
    tokens = np.append(batch.tokens[~asides], np.int32(forms.index(_DASH)))
    sizes = np.diff(np.append(0, np.cumsum(~asides))[batch.first_token])
    return Batch(
        forms,
        tokens,
        offsets_of(np.append(sizes, 1)),
        np.append(batch.splittable, False),
        tokens,
        np.arange(len(tokens) + 1, dtype=np.int32),
        opens_verse=np.append(verse_openings(batch)[~asides], False),
    )


def with_asides(batch: Batch, asides: Flags, tagged: Batch) -> Batch:
    """`batch` with the words and columns of `tagged`, which came from `without_asides`."""
    tokens = np.where(asides, len(tagged.tokens) - 1, np.cumsum(~asides) - 1)
    first_word = offsets_of(np.diff(tagged.first_word)[tokens])
    rows = ranges_of(tagged.first_word, tokens)[1]
    words, places = tagged.words[rows], first_word[:-1][asides]
    words[places] = batch.tokens[asides]
    columns = {name: Column(c.values, c.rows[rows]) for name, c in tagged.columns.items()}
    if lemmas := columns.get("lemma"):
        marks, numbers = np.unique(words[places], return_inverse=True)
        lemmas.rows[places] = len(lemmas.values) + numbers
        values = [*lemmas.values, *(batch.forms[form] for form in marks.tolist())]
        columns["lemma"] = Column(values, lemmas.rows)
    return replace(
        batch,
        forms=tagged.forms,
        words=words,
        first_word=first_word,
        columns=columns,
        values={name: values[: len(batch)] for name, values in tagged.values.items()},
    )
