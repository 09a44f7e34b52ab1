"""Learn lemmas from a treebank: its words as they are, and their endings for other words."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ..core.normalisation import normalise
from ..core.sentence import EMPTY
from .guesser import CASINGS, LONGEST_SUFFIX, shape_of, shared_length
from .lemmatiser import Lemmatiser, Tables, category_of, pool_categories, speaks_for_category
from .tables import Table

Tallies = defaultdict[str, Counter[str]]

_FEWEST_FORMS_OF_TAG = 10
_SHORTER_SUFFIX_VOTES = 1
_LEAST_RIVAL_SHARE = 0.1
_MOST_REPLACEMENTS = 6


def train_lemmatiser(examples: Iterable[tuple[str, str, str]]) -> Lemmatiser | None:
    """Learn from triples of form, tag and lemma. None if no word has a lemma."""
    lemmas = _usual_lemmas(examples)
    if not lemmas:
        return None
    words = {tag: entries for tag, entries in lemmas.items() if tag != category_of(tag)}
    pooled = pool_categories(words)
    tables = Tables(words, {}, {})
    for tag, entries in lemmas.items():
        is_category = tag == category_of(tag)
        if is_category:
            implied = pooled.get(tag, {})
            words[tag] = {form: new for form, new in entries.items() if implied.get(form) != new}
            tables.casings[tag] = _learn_casings(entries)
        if is_category or len(entries) >= _FEWEST_FORMS_OF_TAG:
            tables.suffixes[tag] = _learn_suffixes(entries)
    return Lemmatiser(tables)


def _usual_lemmas(examples: Iterable[tuple[str, str, str]]) -> Table:
    seen: defaultdict[str, Tallies] = defaultdict(lambda: defaultdict(Counter))
    for (form, tag, lemma), count in sorted(Counter(examples).items()):
        if lemma.strip() not in ("", EMPTY) and "\t" not in form:
            names = (category_of(tag), tag) if speaks_for_category(tag) else (tag,)
            for name in dict.fromkeys(names):
                seen[name][normalise(form)][" ".join(lemma.split())] += count
    return {
        tag: {form: _commonest(tally) for form, tally in forms.items()}
        for tag, forms in seen.items()
    }


def _commonest(tally: Counter[str]) -> str:
    return max(tally, key=tally.__getitem__)


def _learn_suffixes(lemmas: dict[str, str]) -> dict[str, str]:
    """The replacements of each suffix, where they do not follow from those of a shorter one."""
    votes: Tallies = defaultdict(Counter)
    for form, lemma in sorted({(f.lower(), normalise(lemmas[f]).lower()) for f in lemmas}):
        stem = shared_length(form, lemma)
        for cut in range(max(1, len(form) - LONGEST_SUFFIX), len(form)):
            tally = votes[form[cut:]]
            if cut <= stem and " " not in lemma[cut:]:
                tally[lemma[cut:]] += 1
    endings: dict[str, list[str]] = {"": [""]}
    kept: dict[str, str] = {}
    for suffix in sorted(votes, key=len):
        implied = [suffix[0] + ending for ending in endings[suffix[1:]]]
        endings[suffix] = _rank(votes[suffix], implied)
        if endings[suffix] != implied and " " not in suffix:
            kept[suffix] = " ".join(endings[suffix])
    return kept


def _rank(tally: Counter[str], implied: list[str]) -> list[str]:
    """Add a suffix's own replacements to those that the next shorter suffix implies."""
    least = _LEAST_RIVAL_SHARE * tally.total()
    own = [ending for ending, count in tally.most_common() if count >= least]
    wins = own and tally[own[0]] > tally[implied[0]] + _SHORTER_SUFFIX_VOTES
    return list(dict.fromkeys(own + implied if wins else implied + own))[:_MOST_REPLACEMENTS]


def _learn_casings(lemmas: dict[str, str]) -> dict[str, str]:
    votes: Tallies = defaultdict(Counter)
    for form, lemma in lemmas.items():
        stem = shared_length(form.lower(), lemma.lower())
        for name, recase in CASINGS.items():
            votes[shape_of(form)][name] += recase(form[:stem]) == lemma[:stem]
    return {shape: _commonest(tally) for shape, tally in votes.items()}
