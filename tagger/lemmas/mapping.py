"""How a dictionary's categories and lemmas map to those of a treebank.

Mapping         what training has learned of that
Ranker          uses it to rank the dictionary's lemmas for a form under a tag
learn_mapping   learns it from the treebank's words
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..core.normalisation import normalise
from ..morphology.morphology import NO_LEMMA, Category, Edit, Match, Morphology, edited
from ..storage.section import Fields, Section
from .guesser import shape_of, transfer
from .tables import Table, category_of, read_table, table_fields

CAPITALS = ("lower", "exact", "keep")
"""For a form with capitals: prefer the lower-case entry, prefer the entry that is spelled like it,
or give the lemma the form's own capitals."""

_LEAST_TRUST = 0.7
_LEAST_EDIT_PERCENT = 50
_SURE_PERCENT = 98
_TRUST_IN_SAME_NAME, _TRUST_IN_OTHER_NAME = 0.95, 0.3
_BACK_OFF_FORMS = 3
_STATED, _UNSTATED, _CONTRADICTED = 0.9, 0.6, 0.03
_FAMILIARITY_WEIGHT = 0.7
_CAPITALS_COST, _ACCENTS_COST = 1.0, 0.5
_FEWEST_VOTES = 5


class Mapping(NamedTuple):
    """Shares are of distinct forms, in percent. They are keyed by fine and by coarse categories."""

    trust: Table  # for a tag's category: how often a dictionary category has the treebank's lemma
    parts: Table  # for a part of a tag: how often the words of a dictionary category have it
    renamed: Table  # for a tag's category: the treebank's name for a dictionary lemma
    capitals: Table  # for a tag or its category: one of CAPITALS for each shape of form

    @classmethod
    def empty(cls) -> "Mapping":
        return cls({}, {}, {}, {})

    def is_sure(self, tag: str, category: Category) -> bool:
        """Whether the treebank all but always takes this category's lemma under such a tag."""
        row = self.trust.get(category_of(tag), {})
        return int(row.get(_keys(category)[1], 0)) >= _SURE_PERCENT

    def to_fields(self) -> Fields:
        return {name: table_fields(table) for name, table in self._asdict().items()}

    @classmethod
    def from_section(cls, section: Section) -> "Mapping":
        mapping = cls(*(read_table(section.section(name)) for name in cls._fields))
        shares = {s for table in mapping[:2] for row in table.values() for s in row.values()}
        section.require(shares <= set(map(str, range(1, 101))), "trust")
        return mapping


def _keys(category: Category) -> tuple[str, str]:
    return f"fine {category.fine}", f"coarse {category.coarse}"


def _edit_key(category: Category, edit: Edit) -> str:
    """A treebank may take a dictionary's `ami` for `amis`, and refuse it for `amies`."""
    return f"cut {min(edit[0], 2)} {category.fine}"


def _prior_trust(name: str, category: Category) -> float:
    is_named = name in (category.coarse, category.fine, *(category.tag or ()))
    return _TRUST_IN_SAME_NAME if is_named else _TRUST_IN_OTHER_NAME


def _share(row: dict[str, str], category: Category, otherwise: float) -> float:
    fine, coarse = _keys(category)
    percent = row.get(fine) or row.get(coarse)
    return int(percent) / 100 if percent else otherwise


class Ranker:
    """Ranks a dictionary's lemmas under a tag, and remembers each tag and ambiguity class.

    `form_counts` says, for a category, how many forms of each lemma the treebank has.
    """

    def __init__(
        self, mapping: Mapping, morphology: Morphology, form_counts: Callable[[str], Counter[str]]
    ) -> None:
        self.morphology = morphology
        self._mapping, self._form_counts = mapping, form_counts
        self._fits: dict[tuple[str, int], float | None] = {}
        self._edits: dict[tuple[str, int], list[tuple[Edit, float]]] = {}

    def lemmas(self, key: str, tag: str, matches: list[Match], capitals: str = "") -> list[str]:
        """The lemmas that suit the tag, the best first. `key` is the normalised form."""
        suiting = [(form, *each) for form, number in matches for each in self.edits(tag, number)]
        if not suiting:
            return []
        name = category_of(tag)
        renamed = self._mapping.renamed.get(name, {})
        capitals = capitals or self.capitals(tag, key)
        if len(suiting) == 1 and (suiting[0][0] == key or capitals != "keep"):
            lemma = edited(*suiting[0][:2])
            return [renamed.get(lemma, lemma)]
        lower, counts = key.lower(), self._form_counts(name)
        scores: dict[str, float] = {}
        for spelling, edit, score in suiting:
            lemma, has_same_accents = edited(spelling, edit), spelling.lower() == lower
            lemma = renamed.get(lemma, lemma)
            score += _FAMILIARITY_WEIGHT * math.log1p(counts.get(lemma, 0))
            score -= _CAPITALS_COST * (spelling.islower() != (capitals == "lower"))
            score -= _ACCENTS_COST * (not has_same_accents)
            if capitals == "keep" and spelling != key and has_same_accents:
                lemma = transfer(lower, lemma.lower(), key)
            scores[lemma] = max(score, scores.get(lemma, score))
        return sorted(scores, key=scores.__getitem__, reverse=True)

    def only_lemma(self, form: str, tag: str, number: int) -> str:
        """Return the lemma of a listed form of that class if only one suits the tag."""
        edits = self.edits(tag, number)
        if len(edits) != 1:
            return ""
        lemma = edited(form, edits[0][0])
        return self._mapping.renamed.get(category_of(tag), {}).get(lemma, lemma)

    def edits(self, tag: str, number: int) -> list[tuple[Edit, float]]:
        """The edits of a class that suit the tag, each with the log probability of its best fit."""
        found = self._edits.get((tag, number))
        if found is None:
            best: dict[Edit, float] = {}
            trust = self._mapping.trust.get(category_of(tag), {})
            for category, edit in self.morphology.members(number):
                if (tag, category) not in self._fits:
                    self._fits[tag, category] = self.fit(tag, self.morphology.categories[category])
                key = _edit_key(self.morphology.categories[category], edit)
                # A compound's long edit, as from `sages-femmes`, is no change of gender.
                share = 100 if "-" in edit[1] else int(trust.get(key, 100))
                is_trusted = edit != NO_LEMMA and share >= _LEAST_EDIT_PERCENT
                if is_trusted and (fit := self._fits[tag, category]) is not None:
                    best[edit] = max(fit, best.get(edit, fit))
            found = self._edits[tag, number] = list(best.items())
        return found

    def fit(self, tag: str, category: Category) -> float | None:
        """The log probability that a category suits a tag, part by part; None if not trusted."""
        name, *_ = parts = tag.split("|")
        trust = _share(self._mapping.trust.get(name, {}), category, _prior_trust(name, category))
        if trust < _LEAST_TRUST:
            return None
        if not category.tag:
            rows = (self._mapping.parts.get(part) for part in parts)
            shares = [_share(row, category, _CONTRADICTED) for row in rows if row]
        else:
            stated = category.fine.split("|")
            kinds = {part.rpartition("=")[0] for part in stated}
            shares = [
                _STATED if part in stated else _CONTRADICTED if kind in kinds else _UNSTATED
                for part in parts
                for kind in part.rpartition("=")[:1]
            ]
        return sum(map(math.log, (trust, *shares)))

    def capitals(self, tag: str, key: str) -> str:
        """Which of CAPITALS the treebank follows for a form of this shape."""
        table, shape = self._mapping.capitals, shape_of(key)
        own = table.get(tag, {}).get(shape)
        return own or table.get(category_of(tag), {}).get(shape, CAPITALS[0])


def learn_mapping(words: Iterable[tuple[str, str, str]], morphology: Morphology) -> Mapping:
    """Learn from distinct triples of normalised form, tag and lemma."""
    triples = sorted(words)
    found = morphology.matches([form for form, _, _ in triples])
    listed = [(*triple, matches) for triple, matches in zip(triples, found, strict=True) if matches]
    mapping = Mapping(*_learn_shares(listed, morphology), {}, {})
    ranker = Ranker(mapping, morphology, lambda _: Counter())
    votes: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    names: defaultdict[tuple[str, str], defaultdict[str, set[str]]]
    names = defaultdict(lambda: defaultdict(set))
    for form, tag, lemma, matches in listed:
        if not (lemmas := ranker.lemmas(form, tag, matches)):
            continue
        if form.islower():
            names[category_of(tag), lemma if lemma in lemmas else lemmas[0]][lemma].add(form)
            continue
        for way in CAPITALS:
            is_right = ranker.lemmas(form, tag, matches, way)[0] == lemma
            for name in {tag, category_of(tag)}:
                votes[name, shape_of(form)][way] += is_right
    for (name, shape), tally in sorted(votes.items()):
        way, count = tally.most_common(1)[0]
        if count >= _FEWEST_VOTES or (count and name == category_of(name)):
            mapping.capitals.setdefault(name, {})[shape] = way
    for (name, theirs), forms_of in names.items():
        ours, *rivals = forms_of
        # One form alone may be an exception, as `regards` is to `regard`.
        if ours != theirs and not rivals and (len(forms_of[ours]) > 1 or normalise(ours) == theirs):
            mapping.renamed.setdefault(name, {})[theirs] = ours
    return mapping


def _learn_shares(
    listed: list[tuple[str, str, str, list[Match]]], morphology: Morphology
) -> tuple[Table, Table]:
    # For a tag's category and a dictionary category: the forms, and those whose lemmas agree.
    agreements: dict[tuple[str, int], dict[str, bool]] = defaultdict(dict)
    of_edit: defaultdict[tuple[str, str], dict[str, bool]] = defaultdict(dict)
    with_part: Counter[tuple[str, str]] = Counter()
    totals: Counter[str] = Counter()
    for form, tag, lemma, matches in listed:
        plain, agreeing = normalise(lemma).lower(), set[str]()
        for spelling, number in matches:
            for category, edit in morphology.classes[number]:
                if edit != NO_LEMMA:
                    agrees = normalise(edited(spelling, edit)).lower() == plain
                    name, key = category_of(tag), _edit_key(morphology.categories[category], edit)
                    for forms in agreements[name, category], of_edit[name, key]:
                        forms[form] = agrees or forms.get(form, False)
                    if agrees and not morphology.categories[category].tag:
                        agreeing.update(_keys(morphology.categories[category]))
        totals.update(agreeing)
        with_part.update((part, key) for part in set(tag.split("|")) for key in agreeing)

    trust: Table = {}
    parts: Table = {}
    pooled: defaultdict[tuple[str, str], list[bool]] = defaultdict(list)
    for (name, number), forms in agreements.items():
        pooled[name, morphology.categories[number].coarse] += forms.values()
    for (name, number), forms in agreements.items():
        theirs = morphology.categories[number]
        (fine, coarse), outcomes = _keys(theirs), pooled[name, theirs.coarse]
        general = _smoothed(sum(outcomes), len(outcomes), _prior_trust(name, theirs), 1)
        particular = _smoothed(sum(forms.values()), len(forms), general)
        trust.setdefault(name, {}).update({coarse: _percent(general), fine: _percent(particular)})
    for (name, key), forms in of_edit.items():
        if (share := _smoothed(sum(forms.values()), len(forms), 1)) < _LEAST_EDIT_PERCENT / 100:
            trust[name][key] = _percent(share)
    keys = [keys for keys in map(_keys, morphology.categories) if keys[0] in totals]
    for part in sorted({part for part, _ in with_part}):
        for fine, coarse in keys:
            if general := with_part[part, coarse] / totals[coarse]:
                particular = _smoothed(with_part[part, fine], totals[fine], general)
                row = parts.setdefault(part, {})
                row.update({coarse: _percent(general), fine: _percent(particular)})
    return trust, parts


def _smoothed(count: int, total: int, prior: float, weight: int = _BACK_OFF_FORMS) -> float:
    return (count + weight * prior) / (total + weight)


def _percent(share: float) -> str:
    return str(max(1, round(100 * share)))
