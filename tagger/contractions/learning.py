"""Learn contractions from the multiword tokens of treebanks."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

from tagchain.contractions.table import Contractions, Split, fold
from tagchain.corpus.sentence import Sentence

_RAREST_READING = 0.02
"""A smaller share of a token's occurrences is taken for a misspelling."""
_FEWEST_HOSTS = 5
_POSSIBLE_ENDING, _CERTAIN_ENDING = 0.2, 0.97
"""The share of the distinct tokens with an ending from which it must come off."""


def learn_contractions(corpora: Sequence[Sequence[Sentence]]) -> Contractions:
    counts = _count_splits(corpora)
    endings = _productive_endings(counts)
    by_ending = Contractions({}, endings)
    by_token = {}
    for token, splits in sorted(counts.items()):
        total = splits.total()
        kept = sorted(split for split, count in splits.items() if count >= _RAREST_READING * total)
        implied = [reading.words for reading in by_ending.readings_of(token)] or [(token,)]
        # A token seen once is left to the endings if they allow it, so that they get trained.
        if set(kept) != set(implied) and not (total == 1 and kept[0] in implied):
            by_token[token] = kept
    return Contractions(by_token, endings)


def _count_splits(corpora: Sequence[Sequence[Sentence]]) -> dict[str, Counter[Split]]:
    folded = cache(fold)
    counts: defaultdict[str, Counter[Split]] = defaultdict(Counter)
    for corpus in corpora:
        # A corpus that marks no multiword token cannot say which tokens stay whole.
        if any(sentence.multiwords for sentence in corpus):
            for sentence in corpus:
                for first, end, token in sentence.token_ranges():
                    counts[folded(token)][tuple(map(folded, sentence.forms[first:end]))] += 1
    return counts


def _productive_endings(counts: dict[str, Counter[Split]]) -> dict[str, bool]:
    hosts = Counter(
        split[1]
        for token, splits in counts.items()
        for split in splits
        if len(split) == 2 and "".join(split) == token
    )
    endings = {}
    for ending, count in sorted(hosts.items()):
        if count >= _FEWEST_HOSTS:
            share = count / sum(token.endswith(ending) and token != ending for token in counts)
            if share >= _POSSIBLE_ENDING:
                endings[ending] = share >= _CERTAIN_ENDING
    return endings
