"""The attributes of a form, each a key: its spelling, and what the dictionaries say of it."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagchain.fst.compiled.jit import inner_kernel, subroutine

from ..core.hashing import SEED, Key, Keys, Strings, code_points, hash_span, look_up, mix
from ..core.normalisation import normalised
from .ambiguities import Ambiguities
from .dictionary import TRAITS, Dictionary, DictionaryTable
from .further_columns import MOST_COLUMNS, split_forms

_SUFFIXES, _PREFIXES, _TRIGRAMS, _STEMS = 6, 5, 8, 3
CLASS_TRAITS = ("broad", "coarse", "fine", "capital")
"""What plain text says of a word: its cluster at three grains, and how often it has a capital."""

NAMES = (
    *("bias", "form", "lower", "shape", "case", "length", "head", "tail"),
    *(f"suffix{size}" for size in range(1, _SUFFIXES + 1)),
    *(f"prefix{size}" for size in range(1, _PREFIXES + 1)),
    *(f"trigram#{place}" for place in range(_TRIGRAMS)),
    *(f"stem{cut}" for cut in range(1, _STEMS + 1)),
    *(f"{source}.{trait}" for source in ("seen", "folded", "outside") for trait in TRAITS),
    *("outside.lower", "outside.exact", "outside.readings"),
    *(f"class.{trait}" for trait in CLASS_TRAITS),
    *(f"column{number}" for number in range(1, MOST_COLUMNS + 1)),
)
_BIAS, _FORM, _LOWER, _SHAPE, _CASE, _LENGTH, _HEAD, _TAIL, _SUFFIX = range(9)
_PREFIX, _TRIGRAM, _STEM, _SEEN, _FOLDED, _OUTSIDE, _CLASS = map(
    NAMES.index,
    ("prefix1", "trigram#0", "stem1", "seen.all", "folded.all", "outside.all", "class.broad"),
)
_USUAL = TRAITS.index("main")
_UPPER, _LETTER, _DIGIT, _HYPHEN = map(ord, "Xx0-")


class Dictionaries(NamedTuple):
    seen: Dictionary  # the training forms
    folded: Dictionary  # the same in lower case
    outside: Ambiguities | Dictionary
    classes: Dictionary


class _Tables(NamedTuple):
    seen: DictionaryTable
    folded: DictionaryTable
    classes: DictionaryTable


class _Shapes(dict[int, int]):
    """What stands for each character in a form's shape, worked out when it is first met."""

    def __missing__(self, code: int) -> int:
        letter = chr(code)
        is_of_kind = letter.isdigit(), letter.isupper(), letter.isalpha()
        self[code] = next(compress((_DIGIT, _UPPER, _LETTER), is_of_kind), code)
        return self[code]


_SHAPES = _Shapes()


def attributes_of(forms: Sequence[str], dictionaries: Dictionaries, joined: bool = False) -> Keys:
    """A row for each of NAMES, a column for each form, and one for beyond a sentence's ends.

    With `joined`, a form may carry the cells of its further columns.
    """
    attributes = np.zeros((len(NAMES), len(forms) + 1), Key, "F")
    if joined:
        forms, *columns = split_forms(forms)
        attributes[-MOST_COLUMNS:, :-1] = [Strings.of(cells).keys() for cells in columns]
    plain = normalised(forms)
    lower = list(map(str.lower, plain))
    exact = Strings.of(plain)
    shapes = code_points("".join(plain).translate(_SHAPES))
    seen, folded, outside, classes = dictionaries
    tables = _Tables(seen.table, folded.table, classes.table)
    _describe(exact, Strings.of(lower), shapes, tables, attributes)
    for name, keys in outside.describe(plain, lower).items() if outside else ():
        first = NAMES.index(f"outside.{name}")
        attributes[first : first + len(keys), :-1] = keys
    attributes[:, -1] = 1
    return attributes


@inner_kernel
def _describe(
    exact: Strings,
    lower: Strings,
    shapes: NDArray[np.uint32],
    dictionaries: _Tables,
    attributes: Keys,
) -> None:
    for index in range(attributes.shape[1] - 1):
        keys = attributes[:, index]
        start, end = exact.bounds[index], exact.bounds[index + 1]
        keys[_BIAS], keys[_FORM] = SEED, hash_span(exact.codes, start, end)
        _describe_shape(shapes[start:end], keys)
        codes = lower.codes[lower.bounds[index] : lower.bounds[index + 1]]
        keys[_LOWER] = hash_span(codes, 0, len(codes))
        _describe_affixes(codes, keys)
        _describe_relatives(codes, dictionaries.folded, keys)
        _copy_traits(dictionaries.seen, keys[_FORM], keys[_SEEN:_FOLDED])
        _copy_traits(dictionaries.folded, keys[_LOWER], keys[_FOLDED:_OUTSIDE])
        _copy_traits(dictionaries.classes, keys[_LOWER], keys[_CLASS : _CLASS + len(CLASS_TRAITS)])


@subroutine
def _describe_shape(shapes: NDArray[np.uint32], keys: Keys) -> None:
    shape, runs = SEED, 0
    capitals = small = digits = 0
    for position in range(len(shapes)):
        if runs < 6 and (position == 0 or shapes[position] != shapes[position - 1]):
            shape, runs = mix(shape, shapes[position]), runs + 1
        capitals += shapes[position] == _UPPER
        small += shapes[position] == _LETTER
        digits += shapes[position] == _DIGIT
    starts_upper = len(shapes) > 0 and shapes[0] == _UPPER
    keys[_SHAPE] = shape
    keys[_CASE] = 2 + starts_upper + 2 * (capitals > 1) + 4 * (small > 0) + 8 * (digits > 0)
    keys[_LENGTH] = 2 + min(len(shapes), 10)


@subroutine
def _describe_affixes(codes: NDArray[np.uint32], keys: Keys) -> None:
    key = SEED
    for size in range(min(_SUFFIXES, len(codes))):
        key = keys[_SUFFIX + size] = mix(key, codes[len(codes) - 1 - size])
    key = SEED
    for size in range(min(_PREFIXES, len(codes))):
        key = keys[_PREFIX + size] = mix(key, codes[size])
    for place in range(min(_TRIGRAMS, len(codes) - 4)):
        keys[_TRIGRAM + place] = hash_span(codes, place + 1, place + 4)


@subroutine
def _describe_relatives(codes: NDArray[np.uint32], folded: DictionaryTable, keys: Keys) -> None:
    """What is known of the form without its last letters, and of what follows its last hyphen."""
    for cut in range(1, min(_STEMS, len(codes) - 3) + 1):
        entry = look_up(folded.rows, hash_span(codes, 0, len(codes) - cut))
        if entry >= 0:
            keys[_STEM + cut - 1] = mix(keys[_SUFFIX + cut - 1], folded.traits[entry, _USUAL])
    for hyphen in range(len(codes) - 2, 0, -1):
        if codes[hyphen] == _HYPHEN:
            tail = look_up(folded.rows, hash_span(codes, hyphen + 1, len(codes)))
            keys[_HEAD], keys[_TAIL] = hash_span(codes, 0, hyphen), folded.traits[tail, 0]
            break


@subroutine
def _copy_traits(dictionary: DictionaryTable, key: Key, traits: Keys) -> None:
    entry = look_up(dictionary.rows, key)
    for trait in range(len(traits)):
        traits[trait] = dictionary.traits[entry, trait]
