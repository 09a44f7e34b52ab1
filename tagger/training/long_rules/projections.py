"""The projections that long rules read, defined by UPOS and FEATS so that they serve any language.

A link is a word that opens a clause: a subordinating conjunction, or a relative or interrogative
word. The projections over links decide such features as mood. Those over subjects and enclitics
also decide agreement, and tell imperatives by their lack of a subject.
Those over governors and prepositions decide whether a token such as `des` holds a preposition.
"""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

AGREEMENT = ("Gender", "Number", "Person")
FINITE = "finite"


class Symbol(NamedTuple):
    """A tag on a word, as projections see it. A word that rules do not name has only its tag."""

    tag: int
    upos: str
    features: tuple[tuple[str, str], ...]
    form: str = ""
    lemma: str = ""
    may_be_conjunction: bool = False  # by the dictionary
    is_enclitic: bool = False
    is_object: bool = False  # a pronoun that is never a subject

    @property
    def is_finite(self) -> bool:
        return any(name == "Mood" or value == "Fin" for name, value in self.features)

    @property
    def is_link(self) -> bool:
        # Treebanks tag some conjunctions as adverbs, and taggers follow them.
        is_conjunction = self.upos == "SCONJ" or (self.upos == "ADV" and self.may_be_conjunction)
        return is_conjunction or dict(self.features).get("PronType") in ("Rel", "Int")

    @property
    def is_negation(self) -> bool:
        return ("Polarity", "Neg") in self.features

    @property
    def by_form(self) -> str:
        return f"{self.form}/{self.upos}" if self.form else self.upos

    @property
    def by_lemma(self) -> str:
        return f"{self.lemma}/{self.upos}" if self.lemma else self.upos


class Reading(NamedTuple):
    """What a projection reads in the place of a symbol, as `fst.cascade.Projection` defines it."""

    term: str = ""
    held: str = ""
    takes: bool = False


class Definition(NamedTuple):
    """`read` is given a symbol, and its outcome if it has one."""

    name: str
    read: Callable[[Symbol, str], Reading]
    longest: int  # the most terms that a rule has beside its outcome
    decides_agreement: bool = False
    looks_ahead: bool = False  # its rules start at the verb, and later words pay for them

    def reading(self, symbol: Symbol, outcome: str, named: Collection[str] | None) -> Reading:
        """Return how a symbol is read, if only the `named` terms may name a word. None is any."""
        reading = self.read(symbol, outcome)
        if named is None:
            return reading
        unnamed = self.read(symbol._replace(form="", lemma=""), outcome)
        term = reading.term if reading.term in named else unnamed.term
        return Reading(term, reading.held if reading.held in named else unnamed.held, reading.takes)


def verb_outcome(features: Mapping[str, str], definition: Definition) -> str:
    """Return the part of a verb's features that a projection predicts, written as FEATS is."""
    names = [name for name in features if definition.decides_agreement or name not in AGREEMENT]
    return "|".join(f"{name}={features[name]}" for name in sorted(names) if features[name]) or "_"


def parts_of(outcome: str) -> tuple[str, str]:
    """Return an outcome's agreement and the rest. Outcomes that share a part share its weights."""
    pairs = outcome.split("|")
    agreement = [pair for pair in pairs if pair.partition("=")[0] in AGREEMENT]
    return "|".join(agreement), "|".join(pair for pair in pairs if pair not in agreement)


def _clause_term(symbol: Symbol, outcome: str) -> str:
    if symbol.is_link:
        # Without its tag, since a tagger often takes a relative `que` for a conjunction.
        return symbol.lemma or symbol.upos
    return outcome or (FINITE if symbol.is_finite else "")


def _links_and_words(symbol: Symbol, outcome: str) -> Reading:
    """Each link with the word just before it: `pour que`, `parce que`, `heureux que`."""
    return Reading(_clause_term(symbol, outcome), symbol.by_lemma, symbol.is_link)


def _links_and_predicates(symbol: Symbol, outcome: str) -> Reading:
    """Each link with the last verb or adjective before it: `croire pas que`, `croire -tu que`."""
    term = _clause_term(symbol, outcome)
    if not term and (symbol.is_negation or symbol.is_enclitic):
        term = "negation" if symbol.is_negation else "enclitic"
    held = symbol.by_lemma if symbol.upos in ("VERB", "AUX", "ADJ") else ""
    return Reading(term, held, symbol.is_link)


def _clauses(symbol: Symbol, outcome: str) -> Reading:
    """The outline of the sentence, in which a clause may be coordinated or interrupted."""
    breaks = {"CCONJ": symbol.upos, "PUNCT": symbol.by_form}
    term = _clause_term(symbol, outcome) or breaks.get(symbol.upos, "")
    if symbol.is_link:
        return Reading(symbol.by_lemma, takes=True)
    if symbol.upos in ("ADV", "DET", "ADP"):  # as in `le plus beau que`, `si grand que`
        return Reading(term, symbol.by_lemma)
    return Reading(term, symbol.upos if symbol.upos in ("VERB", "AUX", "PUNCT", "CCONJ") else "")


def _subjects(symbol: Symbol, outcome: str) -> Reading:
    """Subject pronouns and all that bounds a clause, with the last head of the phrases between."""
    if term := _clause_term(symbol, outcome):
        return Reading(term, takes=True)
    if symbol.is_object:
        return Reading()
    if symbol.upos in ("PRON", "PUNCT") or symbol.is_negation:
        return Reading(symbol.by_form, takes=True)
    if symbol.upos == "CCONJ":
        return Reading(symbol.upos, takes=True)
    if symbol.upos in ("NOUN", "PROPN", "ADJ", "NUM", "SYM", "X"):
        return Reading(held="nominal")
    return Reading(held=symbol.upos if symbol.upos in ("ADP", "VERB") else "")


def _enclitics(symbol: Symbol, outcome: str) -> Reading:
    """Verbs that have an enclitic, and question marks: `connais -tu`, `prenons -nous … ?`."""
    if outcome or symbol.is_finite:
        return Reading(held=outcome or FINITE)
    if symbol.is_enclitic:
        return Reading(symbol.by_form, takes=True)
    return Reading(symbol.by_form if symbol.form == "?" else "")


def _governors(symbol: Symbol, outcome: str) -> Reading:
    """Every word but adverbs: `parler souvent des`, `avoir peur des`."""
    return Reading("" if symbol.upos == "ADV" else symbol.by_lemma)


def _prepositions(symbol: Symbol, outcome: str) -> Reading:
    """What a phrase may be coordinated with: `de la ville et des champs`."""
    if symbol.upos in ("ADP", "CCONJ", "SCONJ", "PUNCT"):
        return Reading(symbol.by_lemma)
    return Reading(symbol.upos if symbol.upos in ("VERB", "AUX", "DET") else "")


OF_ARTICLES = (Definition("governors", _governors, 3), Definition("prepositions", _prepositions, 6))
OF_VERBS = (
    Definition("links", _links_and_words, 4),
    Definition("predicates", _links_and_predicates, 5),
    Definition("clauses", _clauses, 6),
    Definition("subjects", _subjects, 5, decides_agreement=True),
    Definition("enclitics", _enclitics, 2, decides_agreement=True, looks_ahead=True),
)
