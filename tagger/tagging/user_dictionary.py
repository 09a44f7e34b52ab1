"""A user's dictionary: these words take these tags, with no retraining."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial

from tagchain.corpus.dialect import settle_dialect, table_lines
from tagchain.corpus.format import Source
from tagchain.errors import InputError
from tagchain.files import PathLike, display_name, read_pieces
from tagchain.model.tagset import Tagset
from tagchain.normalisation import normalise
from tagchain.tagging.matching import Choice, tags_named

Entry = tuple[Choice, ...]
"""What a word may be. Each choice puts its best tags in the lattice; with none, it is free."""

_Row = tuple[str, str, Iterable[str]]  # a place for messages, a word, and its tags


@dataclass(frozen=True, eq=False)
class UserDictionary:
    entries: dict[str, Entry]

    def entries_of(self, words: Iterable[str]) -> list[Entry]:
        """For a sentence's words. The first may owe its capital to its place."""
        plain = list(map(normalise, words))
        found = [self.entries.get(word, ()) for word in plain]
        first = next((at for at, word in enumerate(plain) if any(map(str.isalnum, word))), None)
        if first is not None and not found[first]:
            found[first] = self.entries.get(plain[first][0].lower() + plain[first][1:], ())
        return found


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
