"""Learn lemmas from a treebank: its words, their endings, and how they match a dictionary's."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from ..core.normalisation import normalise
from ..core.tagset import OPEN
from ..morphology.morphology import NO_LEMMA, Morphology, edited, shared_length
from .context import Word, learn_choices
from .finder import Tables, pool_categories, speaks_for_category
from .guesser import CASINGS, LONGEST_SUFFIX, shape_of
from .lemmatiser import Lemmatiser, TaggedWord, plain_sentences
from .mapping import Mapping, learn_mapping
from .tables import Table, category_of

Tallies = defaultdict[str, Counter[str]]

_FEWEST_FORMS_OF_TAG = 10
_ENOUGH_FORMS_OF_TAG = 200
_SHORTER_SUFFIX_VOTES = 1
_LEAST_RIVAL_SHARE = 0.1
_MOST_REPLACEMENTS = 6
_FEWEST_USES_OF_RIVAL = 3


def train_lemmatiser(
    sentences: Iterable[Sequence[TaggedWord]], morphology: Morphology | None = None
) -> Lemmatiser | None:
    """Learn from sentences whose words are triples of form, tag name and lemma.

    The lemmatiser is to be used with the same `morphology`. If no word has a lemma, it gives
    the dictionary's alone; if the dictionary has none either, the result is None.
    """
    rows = list(sentences)
    plain = plain_sentences(rows)
    counts = Counter(word for word in chain.from_iterable(plain) if word[2])
    if not counts:
        has_lemmas = morphology and set(morphology.edits) != {NO_LEMMA}
        return Lemmatiser(Tables({}, {}, {})) if has_lemmas else None
    meant = (word for word in counts if speaks_for_category(word[1]))
    mapping = learn_mapping(meant, morphology) if morphology else Mapping.empty()
    lemmas = _usual_lemmas(counts - _slips(counts, morphology, mapping) if morphology else counts)
    words = {tag: entries for tag, entries in lemmas.items() if tag != category_of(tag)}
    pooled = pool_categories(words)
    tables = Tables(words, {}, {})
    for tag, entries in lemmas.items():
        if tag == category_of(tag):
            implied = pooled.get(tag, {})
            words[tag] = {form: new for form, new in entries.items() if implied.get(form) != new}
            tables.casings[tag] = _learn_casings(entries)
    samples = _dictionary_samples(morphology, lemmas) if morphology else {}
    for tag in sorted({*lemmas, *samples}):
        entries = samples.get(tag, {}) | lemmas.get(tag, {})
        if tag == category_of(tag) or len(entries) >= _FEWEST_FORMS_OF_TAG:
            tables.suffixes[tag] = _learn_suffixes(entries)
    return Lemmatiser(tables, mapping, learn_choices(plain, _rivals(counts, morphology)))


def _slips(counts: Counter[Word], morphology: Morphology, mapping: Mapping) -> Counter[Word]:
    """Lemmas that are given once, look like another word's, and contradict a trusted entry."""
    slips: Counter[Word] = Counter()
    for (form, tag, lemma), count in counts.items():
        is_strange = not set(form.lower()[:2]) & set(lemma.lower()[:2])
        if count == 1 and is_strange and speaks_for_category(tag):
            analyses = morphology.analyses(form)
            listed = {each.lemma for each in analyses if mapping.is_sure(tag, each.category)}
            slips[form, tag, lemma] = bool(listed) and lemma not in listed
    return slips


def _usual_lemmas(counts: Counter[Word]) -> Table:
    seen: defaultdict[str, Tallies] = defaultdict(lambda: defaultdict(Counter))
    for (form, tag, lemma), count in sorted(counts.items()):
        names = (category_of(tag), tag) if speaks_for_category(tag) else (tag,)
        for name in dict.fromkeys(names):
            seen[name][form][lemma] += count
    return {
        tag: {form: _commonest(tally) for form, tally in forms.items()}
        for tag, forms in seen.items()
    }


def _dictionary_samples(morphology: Morphology, lemmas: Table) -> Table:
    """Entries of the whole tags that the treebank has too few forms of to learn their endings."""
    rare = {
        number: category.fine
        for number, category in enumerate(morphology.categories)
        if category.tag
        and category.coarse in lemmas
        and not category.fine.endswith(OPEN)
        and len(lemmas.get(category.fine, ())) < _ENOUGH_FORMS_OF_TAG
    }
    wanted = [
        [(rare[category], edit) for category, edit in members if category in rare]
        for members in morphology.classes
    ]
    found = defaultdict(list)
    for form, number in morphology.transducer if rare else ():
        for tag, edit in wanted[number]:
            if edit != NO_LEMMA:
                found[tag].append((form, edit))
    return {
        tag: {
            form: edited(form, edit)
            for form, edit in entries[:: len(entries) // _ENOUGH_FORMS_OF_TAG + 1]
        }
        for tag, entries in found.items()
    }


def _rivals(
    counts: Counter[Word], morphology: Morphology | None
) -> dict[tuple[str, str], Counter[str]]:
    """The forms that have several well-known lemmas under one tag, with how often they had each.

    A rival may also be a lemma that the dictionary lists under the same category, or one that an
    auxiliary has under another tag.
    """
    tallies: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    uses: Counter[tuple[str, str]] = Counter()
    for (form, tag, lemma), count in counts.items():
        uses[category_of(tag), lemma] += count
        if speaks_for_category(tag) and not tag.endswith(OPEN):
            tallies[form.lower(), tag][lemma] += count
    _pool_auxiliaries(tallies)
    if morphology:
        _add_listed_lemmas(tallies, morphology)
    rivals = {}
    for (form, tag), tally in tallies.items():
        if len(tally) > 1:
            name = category_of(tag)
            known = {new: n for new, n in tally.items() if uses[name, new] >= _FEWEST_USES_OF_RIVAL}
            # The form's own capitals settle a choice between `Internet` and `internet`.
            if len({lemma.lower() for lemma in known}) == len(known) > 1 and any(known.values()):
                rivals[form, tag] = Counter(known)
    return rivals


def _pool_auxiliaries(tallies: dict[tuple[str, str], Counter[str]]) -> None:
    """The verb that follows tells `would` from `had` in `'d` more surely than its own tag does."""
    auxiliaries = {pair: tally for pair, tally in tallies.items() if category_of(pair[1]) == "AUX"}
    of_form: Tallies = defaultdict(Counter)
    for (form, _), tally in auxiliaries.items():
        of_form[form].update(tally)
    for (form, _), tally in auxiliaries.items():
        usual = {lemma: n for lemma, n in of_form[form].items() if n >= _FEWEST_USES_OF_RIVAL}
        if len(usual) > 1 and len(tally) == 1:
            tally.update(usual)


def _add_listed_lemmas(
    tallies: dict[tuple[str, str], Counter[str]], morphology: Morphology
) -> None:
    classes = morphology.classes_of([form for form, _ in tallies], "exact").tolist()
    for ((form, tag), tally), number in zip(tallies.items(), classes, strict=True):
        members = morphology.classes[number] if number >= 0 else ()
        listed = [(category, edited(form, edit)) for category, edit in members]
        used = {category for category, lemma in listed if lemma in tally}
        for category, lemma in listed:
            named = morphology.categories[category]
            if category in used and (not named.tag or named.fine == tag or "|" not in tag):
                tally.setdefault(lemma, 0)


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
