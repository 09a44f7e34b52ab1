"""A user's dictionary: these words take these tags, with no retraining."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from tagchain.fst.arrays import Ints

from ..core.batch import Batch
from ..core.normalisation import normalise
from ..core.tagset import Tagset
from ..corpus.dialect import settle_dialect, table_lines
from ..corpus.format import Source
from ..errors import InputError
from ..files import PathLike, display_name, read_pieces
from .matching import Entry, tags_named

_Row = tuple[str, str, Iterable[str]]  # a place for messages, a word, and its tags


@dataclass(frozen=True, eq=False)
class UserDictionary:
    entries: dict[str, Entry]

    def entries_of(self, batch: Batch) -> tuple[list[Entry], Ints]:
        """Some entries, and the one of each token. A first word is also tried uncapitalised."""
        plain = list(map(normalise, batch.forms))
        found = [self.entries.get(form, ()) for form in plain]
        lowered = [self.entries.get(form[0].lower() + form[1:], ()) for form in plain]
        is_word = np.array([any(map(str.isalnum, form)) for form in plain], np.bool_)
        words = np.append(np.flatnonzero(is_word[batch.tokens]), len(batch.tokens))
        firsts = words[np.searchsorted(words, batch.first_token[:-1])]
        of_token = batch.tokens.copy()
        of_token[firsts[firsts < batch.first_token[1:]]] += len(plain)
        return found + [own or low for own, low in zip(found, lowered, strict=True)], of_token


def read_dictionary(
    source: PathLike | Mapping[str, str | Iterable[str]], tagset: Tagset, encoding: str = "utf-8"
) -> UserDictionary:
    """From a mapping, or a file with a word and then its tags on each line. Lines add up."""
    if isinstance(source, Mapping):
        rows: Iterable[_Row] = (
            (f"the dictionary's word {word!r}", word, [tags] if isinstance(tags, str) else tags)
            for word, tags in source.items()
        )
    else:
        rows = _rows(source, tagset, encoding)
    named = cache(partial(tags_named, tagset=tagset))
    entries: dict[str, Entry] = {}
    for place, word, names in rows:
        try:
            choices = tuple(map(named, names))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        if not (word and choices):
            raise InputError(f"{place}: an entry is a word and its tags, with tabs between")
        word = normalise(word)
        entries[word] = tuple(dict.fromkeys(entries.get(word, ()) + choices))
    return UserDictionary(entries)


def _rows(path: PathLike, tagset: Tagset, encoding: str) -> Iterator[_Row]:
    text = "".join(read_pieces(path, encoding))
    source = settle_dialect(text, Source(name=display_name(path)))
    for number, line in table_lines([text], source):
        if line:
            word, *cells = map(str.strip, line.split("\t") if "\t" in line else line.split())
            names = [[cell] if cell in tagset.numbers else cell.split() for cell in cells]
            yield f"{source.name}, line {number}", word, [name for cell in names for name in cell]
