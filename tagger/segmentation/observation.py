"""The conventions that treebanks show in their tokens."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from ..core.normalisation import normalise
from .characters import plain
from .conventions import Conventions

_FEWEST = 2
"""What is seen once is left to the classifier, which must learn to meet what is not listed."""
_FEWEST_TOKENS = 2_000
_INVISIBLE = "".join(
    map(chr, (0xAD, 0x34F, 0x61C, 0x180E, 0xFEFF, *range(0x200B, 0x2010), *range(0x202A, 0x202F)))
) + "".join(map(chr, range(0x2060, 0x206A)))
_LETTERS = r"[^\W\d_]+"
_ABBREVIATION = re.compile(rf"({_LETTERS})\.")
_ELIDED = re.compile(rf"({_LETTERS})'")
_CLITIC = re.compile(rf"(?:-{_LETTERS})+")
_VARIANT = re.compile(rf"{_LETTERS}\(({_LETTERS})\)")
_FAMILIES = (
    ("leading", "trailing", "before_numbers", "capitalised", "capital_words"),
    ("elided",),
    ("clitics", "last_clitics", "no_clitic_after"),
)


def observed_conventions(sentences: Sequence[Sequence[str]], stock: Conventions) -> Conventions:
    """From the tokens of each sentence.

    A treebank shows only the commonest members of a family, such as that of elided words. Where
    it shows several of those in `stock`, or is too small to show any, it gets the rest of them too.
    """
    spelled = cache(normalise)
    tokens = [list(map(spelled, sentence)) for sentence in sentences]
    counts = Counter(token for sentence in tokens for token in sentence)
    lists = _abbreviations(tokens) | _clitics(counts)
    # A longer word before an apostrophe is more often a possessive or the end of a quotation.
    often = _frequent(counts, _ELIDED, 5)
    lists["elided"] = often | {word for word in _frequent(counts, _ELIDED) if len(word) == 1}
    variants = dict.fromkeys(sorted(_frequent(counts, _VARIANT)), "")
    tiny = counts.total() < _FEWEST_TOKENS
    for family in _FAMILIES:
        seen = {word for name in family for word in lists[name]}
        if tiny or len(seen & {word for name in family for word in stock.words(name)}) > 2:
            lists |= {name: lists[name] | stock.words(name) for name in family}
    lists["clitics"] -= lists["last_clitics"]
    if tiny or len(variants.keys() & stock.variants.keys()) > 1:
        variants |= stock.variants
    # Some scripts spell with joiners, as Persian does.
    written = Counter("".join(token for token in counts if not token.isprintable()))
    ignored = "".join(mark for mark in _INVISIBLE if written[mark] < 10)
    return Conventions(
        {n: frozenset(words) for n, words in lists.items()}, variants, {}, {}, ignored
    )


def _frequent(counts: Counter[str], pattern: re.Pattern[str], fewest: int = _FEWEST) -> set[str]:
    found: Counter[str] = Counter()
    for token, count in counts.items():
        if match := pattern.fullmatch(token):
            found[plain(match[1])] += count
    return {word for word, count in found.items() if count >= fewest}


def _abbreviations(sentences: list[list[str]]) -> defaultdict[str, set[str]]:
    uses: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    bare: Counter[str] = Counter()
    stopped: Counter[str] = Counter()
    for tokens in sentences:
        for token, following in pairwise(tokens):
            if token.endswith(".") and (match := _ABBREVIATION.fullmatch(token)):
                uses[plain(match[1])].append((match[1], following))
            else:
                bare[token.lower()] += 1
                stopped[token] += following == "."
    lists = defaultdict(set)
    for word, pairs in uses.items():
        small = [form for form, _ in pairs if form.islower()]
        lower, title = pairs[0][0].lower(), pairs[0][0].capitalize()
        if len(pairs) < _FEWEST:
            continue
        if 2 * sum(following[:1].isdigit() for _, following in pairs) > len(pairs):
            lists["before_numbers"].add(word)
        elif len(word) == 1:
            if len(small) >= _FEWEST + stopped[lower]:
                lists["lower_case"].add(word)
        elif bare[lower] > len(pairs):
            if len(pairs) - len(small) > _FEWEST + 2 * stopped[title]:
                lists["capitalised"].add(word)
        else:
            named = sum(following[:1].isupper() for _, following in pairs) > 0.7 * len(pairs)
            ends = stopped[lower] or stopped[title]
            lists["trailing" if ends or not named else "leading" if small else "capitalised"].add(
                word
            )
    return lists


def _clitics(counts: Counter[str]) -> dict[str, set[str]]:
    """Words that come off with their hyphen more often than they end a compound."""
    off: Counter[str] = Counter()
    on: Counter[str] = Counter()
    hosts: Counter[tuple[str, str]] = Counter()
    inner = set()
    for token, count in counts.items():
        if "-" in token:
            first, *parts = map(plain, token.split("-"))
            if _CLITIC.fullmatch(token) and token.islower():
                off.update(dict.fromkeys(parts, count))
            else:
                on[parts[-1]] += 1
                inner.update(parts[:-1])
            hosts.update(dict.fromkeys(pairwise([first, *parts]), count))
    clitics = {word for word, count in off.items() if count >= max(_FEWEST, on[word])}
    whole = {a for (a, b), count in hosts.items() if a and b in clitics and count >= _FEWEST}
    return {"clitics": clitics, "last_clitics": clitics & inner, "no_clitic_after": whole}
