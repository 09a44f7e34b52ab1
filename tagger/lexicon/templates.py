"""Feature templates: which attributes of which words around an edge make a feature.

A term is `attribute@place`. Places -2 to 2 are words, 0 (the default) being the edge's own; `r` is
the reading of a token that has several. A model records its templates, so they may change freely.
Only a guessed reading, such as `host-se` or `span-rival3`, has a `head`, which is its kind.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints
from tagchain.fst.compiled.jit import subroutine

from ..core.hashing import NO_KEY, Key, Keys, Strings, mix
from ..segmentation.words.word_graph import PLACES, READING
from .attributes import NAMES

_MOST_TERMS = 4

_WORD = """
    bias, form, lower, shape, length, head, tail, stem1, stem2, stem3,
    suffix1, suffix2, suffix3, suffix4, suffix5, suffix6,
    prefix1, prefix2, prefix3, prefix4, prefix5,
    trigram#0, trigram#1, trigram#2, trigram#3, trigram#4, trigram#5, trigram#6, trigram#7,
    case suffix2, case seen.coarse folded.coarse, suffix3 seen.main,
    seen.all, seen.usual, seen.first, seen.fine#2, seen.fine#3, seen.fine#4,
    folded.all, folded.usual, folded.first, folded.fine#2, folded.fine#3, folded.fine#4,
    outside.all, outside.coarse, case outside.coarse outside.exact, outside.coarse seen.main,
    outside.first, outside.fine#2, outside.fine#3, outside.fine#4,
    outside.main, outside.other#2, outside.other#3,
    class.broad, class.coarse, class.fine, case class.capital, class.coarse suffix2,
    class.broad seen.main,
    lower@r
"""
_CONTEXT = """
    lower@-2, folded.coarse@-2, case@-2,
    lower@-1, suffix2@-1, suffix3@-1, shape@-1, folded.all@-1, outside.coarse@-1,
    lower@1, suffix1@1, suffix2@1, suffix3@1, shape@1, folded.all@1, seen.usual@1,
    outside.coarse@1, outside.all@1,
    lower@2, folded.coarse@2, case@2, outside.coarse@2,

    lower@-1 lower, lower lower@1, lower@-1 lower@1, lower@-2 lower, lower lower@2,
    lower@-2 lower@-1, lower@1 lower@2,
    lower@-1 folded.coarse, folded.coarse lower@1, lower@-1 suffix2, suffix2 lower@1,
    seen.main@-1 lower, lower seen.main@1, lower seen.main@1 seen.main@2,
    folded.coarse@-1 folded.coarse, folded.coarse folded.coarse@1,
    folded.coarse seen.main@1 seen.main@2, seen.main@-1 suffix3, suffix2@-1 suffix2,
    case@-2 case@-1 case case@1, case@-1 case folded.coarse, case folded.coarse case@1,
    shape@-1 shape, shape shape@1,
    outside.coarse@-1 outside.coarse, outside.coarse outside.coarse@1, lower@-1 outside.coarse,
    lower@-1 outside.all, outside.all lower@1, case@-1 case outside.all,

    class.coarse@-2, class.coarse@-1, class.fine@-1, class.coarse@1, class.fine@1, class.coarse@2,
    class.coarse@-1 class.coarse, class.coarse class.coarse@1, case@-1 case class.capital case@1,
    lower@r class.fine@-1, lower@r class.fine@-2, lower@r class.fine@1,
    lower@r prefix5@-1 class.broad@-1, lower@r prefix5@-2 class.broad@-2 class.broad@-1,
    lower@r class.coarse@-2 class.coarse@-1, lower@r class.coarse@-1 class.coarse@1,
    lower@r lower@-1 class.broad@-2, lower@r class.coarse@-1 lower@-2,
    lower@r lower@-1, lower@r lower@-2, lower@r lower@-2 lower@-1, lower@r suffix2@-1,
    lower@r folded.coarse@-1, lower@r seen.first@-1, lower@r seen.main@-2 seen.main@-1,
    lower@r outside.coarse@-1, lower@r case@-1,
    lower@r lower@1, lower@r lower@2, lower@r folded.coarse@1, lower@r folded.coarse@2,

    head@r lower, head@r length folded.coarse, head@r outside.coarse, head@r shape,
    head@r prefix1 length, head@r prefix2, head@r prefix3,
    head@r suffix1 length, head@r suffix2, head@r suffix3,
    head@r lower@r folded.coarse, head@r lower@r length,
    head@r lower@r prefix2, head@r lower@r suffix1
"""
_COLUMN = """
    $@-2, $@-1, $, $@1, $@2, $@-2 $@-1, $@-1 $, $ $@1, $@1 $@2, $@-1 $@1,
    $@-2 $@-1 $, $@-1 $ $@1, $ $@1 $@2, $@-2 $@-1 $ $@1, $@-1 $ $@1 $@2,
    lower $, lower@-1 $, $ lower@1, $@-1 lower, lower $@1, $@-1 lower $@1, lower $@1 $@2,
"""


def default_templates(
    context: bool, outside_lexicon: bool, classes: bool = False, columns: int = 0
) -> list[str]:
    """`columns` is the number of further columns that the input gives."""
    of_columns = "".join(_COLUMN.replace("$", f"column{n}") for n in range(1, columns + 1))
    listed = map(str.strip, (_WORD + "," + (of_columns + _CONTEXT) * context).split(","))
    absent = ["outside."] * (not outside_lexicon) + ["class."] * (not classes)
    return [name for name in listed if name and not any(source in name for source in absent)]


class Templates(NamedTuple):
    """Sorted into groups: one for each place whose word alone decides a template, then the
    templates that join several words, then those that weigh a reading rather than a tag.
    """

    seed: Keys
    size: Ints
    place: Ints  # for each template and term
    attribute: Ints
    first_of_group: Ints


JOINT_GROUP, READING_GROUP = READING, READING + 1


def compile_templates(names: Sequence[str]) -> Templates:
    """Raises ValueError for a name that is not a template."""
    terms = {name: list(map(_parse_term, name.split(" "))) for name in names}
    ordered = sorted(terms, key=lambda name: _group(terms[name]))
    table = np.zeros((2, len(ordered), _MOST_TERMS), np.int32)
    for row, name in enumerate(ordered):
        table[:, row, : len(terms[name])] = np.transpose(terms[name])
    # Attributes that differ only after `#` are values of one set, and share their weights.
    seeds = Strings.of([re.sub(r"#\d", "", name) for name in ordered]).keys()
    sizes = np.array([len(terms[name]) for name in ordered], np.int32)
    groups = [_group(terms[name]) for name in ordered]
    firsts = np.searchsorted(groups, np.arange(READING_GROUP + 2)).astype(np.int32)
    return Templates(seeds, sizes, table[0], table[1], firsts)


def _parse_term(term: str) -> tuple[int, int]:
    attribute, _, place = term.partition("@")
    return PLACES.index(place or "0"), NAMES.index(attribute)


def _group(terms: list[tuple[int, int]]) -> int:
    places = {place for place, _ in terms}
    if READING in places:
        return READING_GROUP
    return places.pop() if len(places) == 1 else JOINT_GROUP


@subroutine
def feature_keys(
    templates: Templates, template: int, attributes: Keys, windows: Ints, keys: Keys, spare: Keys
) -> None:
    """A template's key in each window; NO_KEY where a word lacks one of the attributes."""
    for index in range(len(windows)):
        keys[index] = templates.seed[template]
    for term in range(templates.size[template]):
        values = attributes[templates.attribute[template, term]]
        place = np.uint64(templates.place[template, term])
        # Apart from the scattered reads, the mixing is done in vectors.
        for index in range(len(windows)):
            spare[index] = values[windows[index, place]]
        for index in range(len(windows)):
            key, value = keys[index], spare[index]
            keys[index] = mix(key, value) * Key((key != NO_KEY) & (value != NO_KEY))
