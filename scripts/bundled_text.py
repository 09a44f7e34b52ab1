"""The plain text behind the bundled models.

Informal text may name private people. So a model learns only from those of its sentences in which
every token is public: found in edited text, in a treebank or dictionary, or in many messages.
"""

import gzip
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from tagchain.core.chunks import token_forms
from tagchain.core.sentence import Sentence
from tagchain.corpus.reading import read
from tagchain.files import atomic_output, open_text
from tagchain.segmentation.segmenter import Segmenter
from tagchain.training.data.sources import PlainText

LEAST_MESSAGES = 10


def write_plain_text(source: Path, output: Path, folder: Path) -> None:
    """Make each line a paragraph. Leave out those of *Nanon*, on which the model is measured."""
    novel = gzip.decompress((folder / "documents/nanon.xml.gz").read_bytes()).decode()
    paragraphs = re.sub(r"<(?!p\b)[^>]*>", "", novel).split("<p>")
    measured = set(map(_opening, paragraphs))
    with atomic_output(output) as file:
        for line in open_text(source):
            if source.name != "eltec.txt.gz" or _opening(line) not in measured:
                file.write(f"{line}\n\n".encode())


def _opening(paragraph: str) -> str:
    return "".join(filter(str.isalpha, paragraph[:200]))[:40]


def public_tokens(
    edited: Sequence[Path], informal: Sequence[Path], segmenter: Segmenter
) -> set[str]:
    """In lower case, the tokens of edited text, and those of LEAST_MESSAGES different messages."""
    tokens = {form.lower() for batch in PlainText(edited, segmenter) for form in batch.forms}
    messages = set()
    for path in informal:
        for _, sentences in groupby(read(path, segmenter=segmenter), lambda each: each.line):
            messages.add(tuple(form.lower() for each in sentences for form in each.forms))
    counts = Counter(token for message in messages for token in set(message))
    return tokens | {token for token, count in counts.items() if count >= LEAST_MESSAGES}


def without_slips(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """The sentences in which the teacher took no word, such as `sudo`, for punctuation."""
    return (
        each
        for each in sentences
        if not any(
            upos == "PUNCT" and form.isalpha()
            for form, upos in zip(each.forms, each.columns["upos"], strict=True)
        )
    )


def only_public(sentences: Iterable[Sentence], public: set[str]) -> Iterator[Sentence]:
    """Those of the sentences whose every token is public."""
    return (each for each in sentences if public.issuperset(map(str.lower, token_forms(each))))
