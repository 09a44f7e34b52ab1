"""Choose the spelling of each token of a batch, from its form, its sentence and its neighbours.

All the evidence comes from within the sentence, so the result does not depend on how a text is cut
into batches. A sentence in standard spelling costs one look-up for each distinct form.
"""

import re
import unicodedata
from functools import cache, cached_property
from itertools import compress, count
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Floats, Ints, Longs, offsets_of, ranges_of

from ..core.batch import Batch
from ..core.hashing import Key, Keys, Strings
from ..core.normalisation import normalised
from ..core.vocabulary import Vocabulary
from ..morphology.transducer import Transducer
from ..segmentation.pictographs import LETTER_EMOTICONS, is_pictograph
from ..segmentation.words.contractions import Contractions
from .context import OFFSETS, bare, context_costs, neighbour_keys, spelling_keys
from .rewrites import ACCENTS, CASE, CHAT, LONGEST_FORM, OLD, without_accents
from .spelling import EVERY_HABIT, FEW_ACCENTS, SUSPECT, VERSE, Speller, Spelling

# What a form tells, beside the habits that its best spelling assumes.
_SUSPECT, _IS_WORD, _HAS_ACCENT, _HAS_CAPITAL, _HAS_SMALL = (64 << bit for bit in range(5))
SPECIAL = 1 << 11
"""The traits of a form that has a `category`, and is never respelt."""
_HAS_MARK, _HAS_DIGIT, _DOUBT_SHIFT = 2 * SPECIAL, 4 * SPECIAL, 14
_MODES = 2 * _SUSPECT

_LATTICE_MARGIN = 2.0
"""A spelling that is at most this far behind the best is left for the search to weigh."""
_LATTICE_SCALE = 0.7
_STRETCH = re.compile(r"(.)\1\1|(.)(.)\2\3\2")
_REPEATED_LETTER, _REPEATED_PAIR = re.compile(r"(.)\1+"), re.compile(r"(.)(.)(?:\1\2)+(?:\1$)?")
_OUTSIDE = -1  # a place past the sentence


def _needed(mode: int) -> int:
    """The traits of which a form must have one, to have another spelling in this mode."""
    if mode & (_SUSPECT | OLD | VERSE):
        return _IS_WORD
    return (mode & CASE | (ACCENTS if mode & ~CASE else 0)) << _DOUBT_SHIFT


_NEEDED = np.array(list(map(_needed, range(_MODES))), np.int32)


class _Option(NamedTuple):
    spelling: str
    cost: float
    keys: list[int]  # by which the context knows it
    opens_group: bool  # a group's words differ only in what `bare` drops


class Choices(NamedTuple):
    """The spellings of the tokens that have any but their own, by token and then by cost."""

    token: Longs
    spelling: Longs  # an index into `spellings`
    cost: Floats  # 0 for a token's first
    spellings: list[str]


class Chooser:
    """Chooses spellings for a model, given its spelling, dictionary and contractions."""

    def __init__(
        self, spelling: Spelling, dictionary: Transducer, contractions: Contractions
    ) -> None:
        self._speller, self._contractions = Speller(spelling, dictionary), contractions

    def category(self, form: str) -> str:
        """Return the UPOS of an emoji, an emoticon or a listed word of chat; else nothing."""
        listed = self._speller.spelling.categories
        if form.isalpha() and (upos := listed.get(form.lower()) or self._stretched(form.lower())):
            return upos
        is_ornament = len(form) == 1 and form >= "←" and unicodedata.category(form) == "So"
        return "SYM" if is_ornament or is_pictograph(form) else ""

    def _stretched(self, word: str) -> str:
        """The UPOS of the listed word that this one draws out, as `lmaooo` and `hahahah` do."""
        return self._squeezed.get(_squeeze(word), "") if _STRETCH.search(word) else ""

    @cached_property
    def _squeezed(self) -> dict[str, str]:
        return {_squeeze(word): upos for word, upos in self._speller.spelling.categories.items()}

    def traits(self, forms: list[str]) -> list[int]:
        """Return what each form tells of itself and of its sentence, as bits."""
        plain, listed = normalised(forms), self._speller.spelling.categories
        small, traits = list(map(str.lower, plain)), _letter_traits(plain)
        others = np.flatnonzero(traits & _HAS_MARK).tolist()
        others += compress(count(), map(listed.__contains__, small))
        others += compress(count(), map(LETTER_EMOTICONS.__contains__, small))
        traits[traits & (_HAS_MARK | _HAS_DIGIT) > 0] &= _HAS_DIGIT
        traits[[place for place in others if self.category(forms[place])]] = SPECIAL
        doubts = self._speller.doubts(plain, small) * (traits & _IS_WORD > 0)
        traits |= (doubts & (ACCENTS | CASE)) << _DOUBT_SHIFT
        if places := (doubts & SUSPECT).nonzero()[0].tolist():
            keys = [plain[place] for place in places]
            # A capitalised form may be a name, so it is evidence of nothing.
            shown = [FEW_ACCENTS if key.islower() else 0 for key in keys]
            allowed = [_allowed(key, _SUSPECT) for key in keys]
            found = self._speller.candidates(keys, shown, allowed)
            for place, key, ranked in zip(places, keys, found, strict=True):
                if ranked and not self._contractions.readings_of(key):
                    traits[place] |= _SUSPECT | (ranked[0].habits & ~CASE if key.islower() else 0)
                elif self._stretched(small[place]):
                    traits[place] = SPECIAL
        bits: list[int] = traits.tolist()
        return bits

    def choose(
        self, batch: Batch, traits: Ints, verse_starts: Longs, vocabulary: Vocabulary
    ) -> Choices | None:
        """Return the spellings of the tokens in doubt, or None. `traits` are those of the forms."""
        of_token = traits[batch.tokens]
        starts, sizes = batch.first_token[:-1], batch.first_token[1:] - batch.first_token[:-1]
        told = np.bitwise_or.reduceat(np.append(of_token, np.int32(0)), starts)
        shown = self._shown[told & SPECIAL - 1]
        if not (len(verse_starts) or (shown | told & _SUSPECT).any()):
            return None
        modes = np.repeat(shown, sizes) | of_token & _SUSPECT
        modes[verse_starts] |= VERSE
        tokens = (modes != 0).nonzero()[0]
        tokens = tokens[of_token[tokens] & _NEEDED[modes[tokens]] > 0]
        # After a number, `mm` and `l` are units.
        is_unit = (of_token[tokens] & CHAT > 0) & (of_token[tokens - 1] & _HAS_DIGIT > 0)
        tokens = tokens[~is_unit | np.isin(tokens, starts)] if is_unit.any() else tokens
        if not len(tokens):
            return None
        pairs, of_pair = np.unique(
            batch.tokens[tokens] * _MODES + modes[tokens], return_inverse=True
        )
        options = vocabulary.values(self._options, batch.forms, *np.divmod(pairs, _MODES))
        listed = [option for each in options for option in each]
        if not listed:
            return None
        bounds = offsets_of(list(map(len, options)))
        doubted = np.diff(bounds)[of_pair] > 0
        tokens, of_pair = tokens[doubted], of_pair[doubted].astype(np.int32)
        first_row, (owner, rows) = offsets_of(np.diff(bounds)[of_pair]), ranges_of(bounds, of_pair)
        spellings, costs, keys, opens_group = zip(*listed, strict=True)
        around = neighbours_of(batch, tokens, vocabulary)[owner]
        weights = self._speller.spelling.context
        prior, opens = np.array(costs, np.float32)[rows], np.array(opens_group)[rows]
        cost = prior + context_costs(weights, np.array(keys, Key)[rows], around)
        # The context was trained to choose within a group, so a group's best keeps its cost.
        shifts = [np.minimum.reduceat(each, opens.nonzero()[0]) for each in (prior, cost)]
        cost += (shifts[0] - shifts[1])[opens.cumsum() - 1]
        cost -= np.minimum.reduceat(cost, first_row[:-1])[owner]
        near = np.flatnonzero(cost <= _LATTICE_MARGIN)
        near = near[np.lexsort((cost[near], owner[near]))]
        return Choices(tokens[owner[near]], rows[near], cost[near] * _LATTICE_SCALE, [*spellings])

    def _options(self, tokens: list[str], modes: list[int]) -> list[list[_Option]]:
        """The options of each token, in its mode."""
        forms = normalised(tokens)
        allowed = list(map(_allowed, forms, modes))
        found = self._speller.candidates(forms, modes, allowed)
        keys = iter(spelling_keys([each.word for ranked in found for each in ranked]).tolist())
        options = []
        for written, form, ranked in zip(tokens, forms, found, strict=True):
            groups: dict[str, list[_Option]] = {}
            for cost, spelling, word, _ in ranked:
                group = groups.setdefault(bare(word), [])
                spelling = written if spelling == form else spelling
                group.append(_Option(spelling, cost, next(keys), not group))
            options.append([option for group in groups.values() for option in group])
        return options

    @cached_property
    def _shown(self) -> Ints:
        """From all that the forms of a sentence tell, to the habits that it shows."""
        told, speller = np.arange(SPECIAL), self._speller
        shown = told & (OLD | CHAT)
        if speller.has_accents:
            lacks, has_none = told & ACCENTS > 0, told & _HAS_ACCENT == 0
            # Only counts can tell which good word is likelier to be another without its accent.
            few = lacks | has_none if speller.has_counts else lacks
            shown |= np.select((lacks & has_none, few), (ACCENTS, FEW_ACCENTS))
        if speller.has_counts:
            shown |= np.where((told & _HAS_CAPITAL > 0) != (told & _HAS_SMALL > 0), CASE, 0)
        return shown.astype(np.int32)


def neighbours_of(batch: Batch, tokens: Longs, vocabulary: Vocabulary) -> Keys:
    """Return the keys of the neighbours of these tokens, as `feature_slots` takes them."""
    ends = np.searchsorted(batch.first_token, tokens, "right")[:, None]
    places = tokens[:, None] + OFFSETS
    inside = (places >= batch.first_token[ends - 1]) & (places < batch.first_token[ends])
    around = np.where(inside, batch.tokens.take(places, mode="clip"), _OUTSIDE)
    distinct, rows = np.unique(np.append(_OUTSIDE, around), return_inverse=True)
    found = vocabulary.values(_neighbour_rows, batch.forms, distinct[1:])
    keys: Keys = np.array([_row_of_no_word(), *found], Key)[rows[1:].reshape(around.shape)]
    return keys


def _neighbour_rows(forms: list[str]) -> list[list[int]]:
    rows: list[list[int]] = neighbour_keys(forms).tolist()
    return rows


@cache
def _row_of_no_word() -> list[int]:
    return _neighbour_rows([""])[0]


def _squeeze(word: str) -> str:
    """A word with no letter or pair of letters twice in a row."""
    return _REPEATED_PAIR.sub(r"\1\2", _REPEATED_LETTER.sub(r"\1", word))


def _letter_traits(forms: list[str]) -> Longs:
    """What the characters of each form tell. A form that is too long to respell has a digit."""
    codes, bounds = Strings.of(forms)
    distinct = np.flatnonzero(np.bincount(codes))
    table = np.zeros(distinct[-1] + 1, np.int64)
    table[distinct] = list(map(_character_traits, distinct.tolist()))
    traits: Longs = np.bitwise_or.reduceat(table[codes], bounds[:-1])
    traits[np.diff(bounds) > LONGEST_FORM] |= _HAS_DIGIT
    return traits


@cache
def _character_traits(code: int) -> int:
    character = chr(code)
    if not character.isalpha():
        return 0 if character in "-'" else _HAS_DIGIT if character.isdecimal() else _HAS_MARK
    case = _HAS_CAPITAL if character.isupper() else _HAS_SMALL if character.islower() else 0
    return _IS_WORD | case | (0 if without_accents(character) == character else _HAS_ACCENT)


def _allowed(form: str, mode: int) -> int:
    """The habits that may be assumed of a form. A good word or a name is seldom rewritten."""
    if not mode & _SUSPECT:
        return mode & (CASE | OLD) | (ACCENTS if mode & ~CASE else 0)
    return EVERY_HABIT if form.islower() or mode & (OLD | CASE) else EVERY_HABIT & ~OLD
