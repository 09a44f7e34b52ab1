"""Read a lexicon in a tagset of its own: a form, a tab, a category, and any further columns."""

from collections import defaultdict
from functools import cache
from itertools import zip_longest

from ..core.normalisation import normalise
from ..errors import InputError
from ..files import PathLike, display_name, open_text
from ..lexicon.dictionary import Category, Dictionary, Profile, profile_of

_MOST_CODES = 1000
"""A further column with no more values than this, often repeated, holds codes such as morphology
and refines the category. Any other holds lemmas or glosses, and is left aside."""


def read_outside_lexicon(path: PathLike, encoding: str = "utf-8") -> Dictionary:
    rows = []
    for number, line in enumerate(open_text(path, encoding), 1):
        fields = [field.strip() for field in line.split("\t")]
        if len(fields) > 1 and fields[0] and fields[1]:
            rows.append(fields)
        elif any(fields):
            problem = "a lexicon line needs a form, a tab and a category"
            raise InputError.at(display_name(path), number, problem)
    if not rows:
        raise InputError(f"{display_name(path)} holds no lexicon entry")
    forms, categories, *further = zip_longest(*rows, fillvalue="")
    codes = [column for column in further if len(set(column)) <= min(_MOST_CODES, len(rows) // 10)]
    entries: defaultdict[str, set[Category]] = defaultdict(set)
    for form, category, *details in zip(forms, categories, *codes, strict=True):
        entries[normalise(form)].add((category, " ".join((category, *details))))
    return Dictionary.of({form: _profile(frozenset(found)) for form, found in entries.items()})


@cache
def _profile(categories: frozenset[Category]) -> Profile:
    return profile_of(dict.fromkeys(categories, 1))
