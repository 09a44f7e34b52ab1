"""What is held out, and what is resampled. Neighbouring sentences are alike, so both keep them
together: as whole documents where there are enough, and otherwise as contiguous blocks."""

from collections.abc import Sequence
from typing import NamedTuple

from tagchain.errors import InputError

from ..in_definition.loading import Document, sentences_of
from ..in_definition.stream import TaggedSentence

_PARTS_WITHOUT_FOLDS = 10
_BLOCKS_A_PART = 5
_LONGEST_BLOCK = 50
_FEWEST_RESAMPLED_UNITS = 20


class Fold(NamedTuple):
    train: list[TaggedSentence]
    test: list[TaggedSentence]


class Split(NamedTuple):
    folds: list[Fold]
    held_out: str  # "test", "documents" or "blocks"
    resampled: str  # "documents" or "blocks"
    unit_sizes: list[int]  # the held-out sentences of all folds, cut into resampled units

    @property
    def sentences(self) -> list[TaggedSentence]:
        return [sentence for fold in self.folds for sentence in fold.test]


def split_corpus(
    documents: Sequence[Document], test: Sequence[Document] | None = None, folds: int | None = None
) -> Split:
    """Hold out `test`, or each of `folds` parts in turn, or else one part in ten."""
    if folds is not None and (test is not None or folds < 2):
        raise InputError("--folds must be at least 2, and cannot be given with --test")
    documents = _without_empty(documents)
    if test is not None:
        test = _without_empty(test)
        if not test:
            raise InputError("the test corpus holds no sentence")
        return _with_units([Fold(sentences_of(documents), sentences_of(test))], "test", test)

    parts, size = folds or _PARTS_WITHOUT_FOLDS, sum(map(len, documents))
    if size < parts:
        raise InputError(f"{parts} parts need {parts} sentences, and there are {size}; give --test")
    whole = len(documents) >= parts and max(map(len, documents)) <= 2 * size / parts
    pieces = documents if whole else _blocks(documents, parts * _BLOCKS_A_PART)
    # Dealt in turn, so that every part draws on the whole corpus, however it is ordered.
    held = range(parts) if folds else [parts - 1]
    made = [
        Fold(
            sentences_of(piece for at, piece in enumerate(pieces) if at % parts != part),
            sentences_of(pieces[part::parts]),
        )
        for part in held
    ]
    tested = [piece for part in held for piece in pieces[part::parts]]
    return _with_units(made, "documents" if whole else "blocks", tested)


def _with_units(folds: list[Fold], held_out: str, pieces: Sequence[Document]) -> Split:
    enough = len(pieces) >= _FEWEST_RESAMPLED_UNITS
    units = pieces if enough else _blocks(pieces, _FEWEST_RESAMPLED_UNITS)
    resampled = "documents" if enough and held_out != "blocks" else "blocks"
    return Split(folds, held_out, resampled, list(map(len, units)))


def _blocks(documents: Sequence[Document], fewest: int) -> list[Document]:
    size = min(_LONGEST_BLOCK, max(1, sum(map(len, documents)) // fewest))
    return [doc[start : start + size] for doc in documents for start in range(0, len(doc), size)]


def _without_empty(documents: Sequence[Document]) -> list[Document]:
    return [kept for document in documents if (kept := list(filter(None, document)))]
