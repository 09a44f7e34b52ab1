"""Copies of training sentences as people also write them, with the same tags.

Treebanks hold few headlines, missing accents, lost apostrophes, mentions and emoji. The copies
teach the weights what the spelling stage leaves. No dictionary, rule or lemma counts them.
"""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from ...core.sentence import Multiword, Sentence
from ...spelling.rewrites import without_accents
from .gold import Gold, GoldSentence, Label

_FEWEST_SENTENCES = 100
"""A smaller fold has too few words to spare any weight for other spellings."""
_LONGEST_HEADLINE = 16
_HEADLINES, _CAPITALS, _LOWER_CASE, _BARE_CAPITALS = 0.06, 0.02, 0.02, 0.3
_CARELESS, _MENTIONS, _EMOJI = 0.02, 0.01, 0.01
"""The share of the sentences that get each kind of copy, among those that it would change."""
_SHORT_WORD = 3
_STOPS = (".",)
_SOME_EMOJI = ("😂", "😊", "👍", "❤️", "🙏", "😭", "🔥", "🎉", ":)", ":D", ";)", ":(", "^^", "xD")


def altered_copies(sentences: Sequence[GoldSentence], gold: Gold, seed: int) -> list[GoldSentence]:
    if len(sentences) < _FEWEST_SENTENCES:
        return []
    random = Random(seed)
    copies = [copy for each in sentences for copy in _copies(each, gold.labels, random)]
    symbols = [n for each in sentences for n in each.labels if gold.labels[n].tag.upos == "SYM"]
    if symbols:
        chosen = random.sample(sentences, int(_EMOJI * len(sentences)))
        copies += (_with_emoji(each, random.choice(symbols), random) for each in chosen)
    return copies


def _copies(original: GoldSentence, labels: list[Label], random: Random) -> Iterator[GoldSentence]:
    forms = original.sentence.forms
    is_cased = forms[0][0].swapcase() != forms[0][0]
    if is_cased and len(forms) <= _LONGEST_HEADLINE and random.random() < _HEADLINES:
        yield _without_stop(_respelled(original, _in_headline(random.choice((0, _SHORT_WORD)))))
    if is_cased and random.random() < _CAPITALS:
        bare = random.random() < 0.5
        yield _respelled(original, lambda form: (_unaccented(form) if bare else form).upper())
    if is_cased and random.random() < _LOWER_CASE:
        yield _respelled(original, str.lower)
    if _bare_capital(forms[0]) != forms[0] and random.random() < _BARE_CAPITALS:
        yield _respelled(original, _bare_capital)
    if random.random() < _CARELESS and list(map(_careless, forms)) != forms:
        yield _respelled(original, _careless)
    if random.random() < _MENTIONS:
        yield from _with_mentions(original, labels, random)


def _respelled(original: GoldSentence, spell: Callable[[str], str]) -> GoldSentence:
    sentence = original.sentence
    forms = list(map(spell, sentence.forms))
    multiwords = [token._replace(form=spell(token.form)) for token in sentence.multiwords]
    for first, end, token in multiwords:
        if not token.isupper():
            forms[first + 1 : end] = sentence.forms[first + 1 : end]
    return GoldSentence(Sentence(forms, multiwords=multiwords), original.labels)


def _in_headline(longest_left: int) -> Callable[[str], str]:
    return lambda form: form[0].upper() + form[1:] if len(form) > longest_left else form


def _without_stop(copy: GoldSentence) -> GoldSentence:
    sentence, labels = copy
    in_token = sentence.multiwords and sentence.multiwords[-1].end == len(sentence)
    if len(sentence) == 1 or sentence.forms[-1] not in _STOPS or in_token:
        return copy
    return GoldSentence(Sentence(sentence.forms[:-1], multiwords=sentence.multiwords), labels[:-1])


def _unaccented(form: str) -> str:
    return without_accents(form) or form


def _careless(form: str) -> str:
    """As typed in haste: without accents, and a word without its apostrophe."""
    letters = form.replace("'", "").replace("’", "")
    return _unaccented(letters if letters.isalpha() else form)


def _with_emoji(original: GoldSentence, label: int, random: Random) -> GoldSentence:
    """An emoji ends the sentence, after its stop or in place of it."""
    sentence, labels = _without_stop(original) if random.random() < 0.5 else original
    forms = [*sentence.forms, random.choice(_SOME_EMOJI)]
    return GoldSentence(Sentence(forms, multiwords=sentence.multiwords), [*labels, label])


def _bare_capital(form: str) -> str:
    return _unaccented(form[0]) + form[1:] if form[0].isupper() and not form.isascii() else form


def _with_mentions(
    original: GoldSentence, labels: list[Label], random: Random
) -> Iterator[GoldSentence]:
    """A name becomes a mention, in its place and before the sentence, and a noun a hashtag."""
    sentence, numbers = original
    in_tokens = {word for first, end, _ in sentence.multiwords for word in range(first, end)}
    forms, mention = list(sentence.forms), None
    for word, (form, number) in enumerate(zip(sentence.forms, numbers, strict=True)):
        category = labels[number].tag.upos
        if form.isalpha() and word not in in_tokens:
            if category == "PROPN" and not mention:
                forms[word] = f"@{random.choice((form, form.lower()))}"
                mention = forms[word], number
            elif category == "NOUN" and random.random() < 0.3:
                forms[word] = f"#{form}"
    if mention:
        yield GoldSentence(Sentence(forms, multiwords=sentence.multiwords), numbers)
        moved = [Multiword(first + 1, end + 1, form) for first, end, form in sentence.multiwords]
        opened = Sentence([mention[0], *sentence.forms], multiwords=moved)
        yield GoldSentence(opened, [mention[1], *numbers])
