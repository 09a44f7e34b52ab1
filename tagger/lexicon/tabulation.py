"""From a linear lexicon that sees one word to a finite table.

tabulate        scores each known form in its usual cases, and samples of each class of others
most_telling    keeps only the forms whose own rows matter most
scored          the rows that any lexicon gives to some forms
reading_costs   what a lexicon charges for each reading of a contraction
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from tagchain.fst.arrays import offsets_of
from tagchain.fst.lattice import Pruning

from ..core.batch import Batch
from ..core.normalisation import normalise
from ..core.vocabulary import Vocabulary
from ..morphology.morphology import Morphology
from ..segmentation.words.word_graph import OWN, READING, build_graph
from .ambiguities import category_sets
from .entries import UNKNOWN, case_of, listed_class, unknown_classes
from .protocol import Lexicon
from .restriction import Restriction
from .table import COST_UNIT, SEPARATOR, Rows, TableLexicon

_FORMS_AT_ONCE = 20_000
_RARE = 3
"""Unknown words are like those that training meets at most this often."""
_FEWEST_MEMBERS, _MOST_MEMBERS, _MOST_LISTED_MEMBERS = 4, 400, 6
_LONG_FORM = 10
_SAMPLE_MARGIN = 2.0
"""Samples keep more tags than a row does, since a class's mean brings their rivals closer."""
_UNMET_CASE_SHARE, _LEAST_LOSS, _ABSENT_SHARE = 0.03, 0.02, 1e-3


def tabulate(
    lexicon: Lexicon,
    tag_count: int,
    pruning: Pruning,
    counts: Counter[str],
    readings: Sequence[str],
    morphology: Morphology | None,
) -> TableLexicon:
    """`counts` are those of the normalised training forms, and `readings` the names of readings."""
    cased = {other for form, count in counts.items() for other in _usual_cases(form, count)}
    cased = {form for form in cased if normalise(form) == form and SEPARATOR not in form} or {"x"}
    forms = sorted(cased, key=lambda form: (form.lower(), form))
    members = _unknown_members(counts, cased)
    group = np.empty(0, np.int32)
    if morphology:
        group = category_sets(morphology)[0]
        members |= _listed_members(morphology, group.tolist(), cased)
    known = scored(lexicon, tag_count, pruning, forms)
    rows = Rows.joined([known, _mean_rows(lexicon, tag_count, pruning, list(members.values()))])
    typical = [sorted(each, key=case_of)[len(each) // 2] for each in members.values()]
    return TableLexicon(
        tag_count,
        forms,
        list(members),
        rows._replace(cost=np.round(rows.cost / COST_UNIT) * np.float32(COST_UNIT)),
        typical,
        np.array([form in counts for form in forms], np.bool_),
        reading_costs(lexicon, tag_count, readings),
        morphology or None,
        group,
    )


def most_telling(table: TableLexicon, frequencies: Mapping[str, float], most: int) -> TableLexicon:
    """Return the table with at most so many forms. The others are left to another case or a class.

    A form is worth its frequency, times the divergence of its row from the one that it would get.
    """
    size = len(table.forms)
    if size <= most:
        return table
    rows, shares = table.rows, table.rows.probabilities()
    owners = np.repeat(np.arange(len(rows.first) - 1), np.diff(rows.first))
    keys, own = owners * table.tag_count + rows.tag, slice(rows.first[size])
    wanted = np.array(table.fallbacks(table.forms))[owners[own]] * table.tag_count + rows.tag[own]
    order = np.argsort(keys)
    found = order[np.searchsorted(keys, wanted, sorter=order).clip(max=len(keys) - 1)]
    otherwise = np.where(keys[found] == wanted, shares[found], _ABSENT_SHARE)
    losses = np.bincount(owners[own], shares[own] * np.log(shares[own] / otherwise))
    in_any_case: defaultdict[str, float] = defaultdict(float)
    for form, frequency in frequencies.items():
        in_any_case[form.lower()] += frequency
    expected = np.array([frequencies.get(form, 0) for form in table.forms])
    expected += _UNMET_CASE_SHARE * np.array(
        [in_any_case[form.lower()] / (10 if form.isupper() else 1) for form in table.forms]
    )
    kept = np.sort(np.argsort(-expected * (losses + _LEAST_LOSS), kind="stable")[:most])
    entries = np.append(kept, np.arange(size, len(rows.first) - 1)).astype(np.int32)
    forms = [table.forms[entry] for entry in kept.tolist()]
    return replace(table, forms=forms, rows=rows.picked(entries), seen=table.seen[kept])


def scored(
    lexicon: Lexicon, tag_count: int, pruning: Pruning, forms: Sequence[str], place: int = OWN
) -> Rows:
    """A row for each form, put at that place of a window. The lexicon must see no neighbour."""
    parts, vocabulary = [Rows.of([])], Vocabulary()
    unhurried = pruning._replace(sure_margin=np.inf)
    for start in range(0, len(forms), _FORMS_AT_ONCE):
        some = forms[start : start + _FORMS_AT_ONCE]
        graph = build_graph(Batch.of_words([["x"] * len(some)]))._replace(forms=["x", *some])
        graph.edges.window[:, place] = np.arange(1, len(some) + 1)
        lattices = lexicon.lattices(
            graph, unhurried, Restriction.none(graph, tag_count), vocabulary
        )
        parts.append(Rows(lattices.first_arc, lattices.label, lattices.cost))
    return Rows.joined(parts)


def reading_costs(lexicon: Lexicon, tag_count: int, names: Sequence[str]) -> dict[str, float]:
    """Of a learned lexicon, in which a word's best tag costs nothing but its reading."""
    rows = scored(lexicon, tag_count, Pruning(1, 1.0), names, READING)
    return dict(zip(names, rows.cost[rows.first[:-1]].tolist(), strict=True))


def _usual_cases(form: str, count: int) -> Iterator[str]:
    lower = form.lower()
    capital = lower.capitalize()
    yield from (form, lower, capital)
    if count > 1:
        yield form.upper()
    if capital[0].isupper() and not capital[0].isascii():
        yield unicodedata.normalize("NFD", capital[0])[0] + capital[1:]


def _unknown_members(counts: Mapping[str, int], known: set[str]) -> dict[str, list[str]]:
    """For each class, rare training forms, as they are and with a letter changed to be unknown."""
    in_any_case: Counter[str] = Counter()
    for form, count in counts.items():
        in_any_case[form.lower()] += count
    rare = sorted(form for form in counts if in_any_case[form.lower()] <= _RARE) or sorted(counts)
    random, initials = Random(0), defaultdict(list)
    random.shuffle(rare)
    for form in rare:
        initials[unicodedata.category(form[0])].append(form[0])
    members: defaultdict[str, list[str]] = defaultdict(list)
    for form in rare:
        at = len(form) // 2 if len(form) >= _LONG_FORM else 0
        like = initials.get(unicodedata.category(form[at])) if form[at].isalnum() else None
        changed = form[:at] + random.choice(like or form[at]) + form[at + 1 :]
        if changed in known:
            changed = form[:2] + form[1:2] * 2 + form[2:] if len(form) > 1 else form * 3
        for member in (form, changed):
            for name in unknown_classes(member):
                if len(members[name]) < _MOST_MEMBERS:
                    members[name].append(member)
    return {
        name: forms
        for name, forms in sorted(members.items())
        if len(forms) >= _FEWEST_MEMBERS or name == UNKNOWN
    }


def _listed_members(
    morphology: Morphology, group: list[int], known: set[str]
) -> dict[str, list[str]]:
    """For each case and each of the dictionary's sets of tags, some forms that training lacks."""
    of_group = defaultdict(list)
    for form, number in morphology.transducer:
        if form not in known:
            of_group[group[number]].append(form)
    members = defaultdict(list)
    for number, forms in sorted(of_group.items()):
        for form in forms[:: -(-len(forms) // _MOST_LISTED_MEMBERS)]:
            for spelling in dict.fromkeys((form, form[:1].upper() + form[1:], form.upper())):
                members[listed_class(spelling, number)].append(spelling)
    return dict(members)


def _mean_rows(
    lexicon: Lexicon, tag_count: int, pruning: Pruning, classes: list[list[str]]
) -> Rows:
    """For each class, the mean of its members' probabilities, pruned as any row is."""
    numbers: dict[str, int] = {}
    members = [numbers.setdefault(form, len(numbers)) for forms in classes for form in forms]
    wide = pruning._replace(margin=pruning.margin + _SAMPLE_MARGIN)
    rows = scored(lexicon, tag_count, wide, list(numbers)).picked(np.array(members, np.int32))
    sizes, shares = np.diff(rows.first), rows.probabilities()
    owners = np.repeat(np.repeat(np.arange(len(classes)), list(map(len, classes))), sizes)
    keys, key_of_arc = np.unique(owners * tag_count + rows.tag, return_inverse=True)
    costs = -np.log(np.bincount(key_of_arc, shares))
    order = np.lexsort((costs, keys // tag_count))
    (owners, tags), costs = np.divmod(keys[order], tag_count), costs[order]
    best = np.searchsorted(owners, owners)
    costs -= costs[best]
    kept = (costs <= pruning.margin) & (np.arange(len(costs)) - best < pruning.width)
    first = offsets_of(np.bincount(owners[kept]))
    return Rows(first, tags[kept].astype(np.int32), costs[kept].astype(np.float32))
