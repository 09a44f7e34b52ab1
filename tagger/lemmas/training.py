"""Learn lemmas from a treebank: its words as they are, and their endings for other words."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from tagchain.corpus.sentence import EMPTY
from tagchain.lemmas.lemmatiser import (
    CASINGS,
    LONGEST_RIVAL,
    LONGEST_SUFFIX,
    Lemmatiser,
    Tables,
    category_of,
    shape_of,
    shared_length,
)
from tagchain.lemmas.tables import Table
from tagchain.normalisation import normalise

Tallies = defaultdict[str, Counter[str]]

_FEWEST_FORMS_OF_TAG = 10
_FEWEST_RIVAL_FORMS = 2
_SHORTER_SUFFIX_VOTES = 1.5


def train_lemmatiser(examples: Iterable[tuple[str, str, str]]) -> Lemmatiser | None:
    """Learn from triples of form, tag and lemma. None if no word has a lemma."""
    seen: defaultdict[str, Tallies] = defaultdict(lambda: defaultdict(Counter))
    for (form, tag, lemma), count in sorted(Counter(examples).items()):
        if lemma.strip() not in ("", EMPTY):
            # What a misspelling stood for says nothing of the same form rightly spelt.
            for name in [tag] if "Typo=Yes" in tag else dict.fromkeys((category_of(tag), tag)):
                seen[name][normalise(form)][" ".join(lemma.split())] += count
    if not seen:
        return None
    lemmas = {
        tag: {form: _commonest(tally) for form, tally in forms.items()}
        for tag, forms in seen.items()
    }
    tables = Tables(*_split_homographs(lemmas), {}, {}, {})
    for tag, entries in lemmas.items():
        is_category = tag == category_of(tag)
        if is_category or len(entries) >= _FEWEST_FORMS_OF_TAG:
            pairs = sorted({(form.lower(), normalise(entries[form]).lower()) for form in entries})
            tables.suffixes[tag] = _learn_suffixes(pairs)
            tables.rivals[tag] = _learn_rivals(pairs)
        if is_category:
            tables.casings[tag] = _learn_casings(entries)
    return Lemmatiser(tables)


def _commonest(tally: Counter[str]) -> str:
    return max(tally, key=tally.__getitem__)


def _split_homographs(lemmas: Table) -> tuple[Table, Table]:
    words = {tag: dict(entries) for tag, entries in lemmas.items() if tag == category_of(tag)}
    homographs: Table = {}
    for tag, entries in lemmas.items():
        category = category_of(tag)
        for form, lemma in entries.items():
            usual = lemmas.get(category, {}).get(form)
            if lemma != usual:
                homographs.setdefault(tag, {})[form] = lemma
                if usual:
                    homographs.setdefault(category, {})[form] = usual
                    words[category].pop(form, None)
    return words, homographs


def _learn_suffixes(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """The replacement of each suffix that does not follow from a shorter one."""
    votes: Tallies = defaultdict(Counter)
    for form, lemma in pairs:
        for cut in range(max(1, len(form) - LONGEST_SUFFIX), shared_length(form, lemma) + 1):
            votes[form[cut:]][lemma[cut:]] += 1
    implied: dict[str, str] = {}
    kept: dict[str, str] = {}
    suffixes = {form[-length:] for form, _ in pairs for length in range(1, LONGEST_SUFFIX + 1)}
    for suffix in sorted(sorted(suffixes), key=len):
        implied[suffix] = suffix[:1] + implied.get(suffix[1:], "")
        if tally := votes.get(suffix):
            best = _commonest(tally)
            if tally[best] > tally[implied[suffix]] + _SHORTER_SUFFIX_VOTES:
                implied[suffix] = kept[suffix] = best
    return kept


def _learn_rivals(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """Every replacement of each ending that several forms attest, the commonest first."""
    votes: Tallies = defaultdict(Counter)
    for form, lemma in pairs:
        stem = shared_length(form, lemma)
        if stem and len(form) - stem <= LONGEST_RIVAL and " " not in lemma[stem:]:
            votes[form[stem:]][lemma[stem:]] += 1
    return {
        ending: " ".join(new for new, count in tally.most_common() if count >= _FEWEST_RIVAL_FORMS)
        for ending, tally in votes.items()
        if max(tally.values()) >= _FEWEST_RIVAL_FORMS
    }


def _learn_casings(lemmas: dict[str, str]) -> dict[str, str]:
    votes: Tallies = defaultdict(Counter)
    for form, lemma in lemmas.items():
        for name, recase in CASINGS.items():
            length = shared_length(form.lower(), lemma.lower())
            votes[shape_of(form)][name] += recase(form[:length]) == lemma[:length]
    return {shape: _commonest(tally) for shape, tally in votes.items()}
