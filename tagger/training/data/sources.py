"""What a model is trained from, with the names and hashes that it records."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...core.batch import BATCH_WORDS, Batch, batched
from ...core.raw_text import RawText, gathered
from ...core.sentence import EMPTY, Sentence
from ...core.spans import Scheme
from ...corpus.raw import scan
from ...corpus.reading import open_source, parse
from ...corpus.registry import RAW_FORMATS
from ...corpus.source import Source
from ...corpus.tagged import Corpus, default_kind
from ...errors import InputError
from ...files import PathLike, digest_of, sha256
from ...lexicon.ambiguities import Ambiguities
from ...lexicon.further_columns import further_columns
from ...model.model import Origin
from ...morphology.lexicon import read_lexicon
from ...morphology.morphology import Morphology
from ...progress import Progress
from ...segmentation.segmenter import Segmenter
from .gold import Gold, read_gold
from .silver import Silver, with_silver
from .spans import bioes_labels, check_labels, scheme_of, span_gold
from .tag_dictionary import TagDictionary


class Sources(NamedTuple):
    """All that training reads beside its gold corpora."""

    dev: Corpus | None = None
    lexicons: Sequence[PathLike] = ()
    texts: Sequence[PathLike] = ()
    silver: Sequence[Silver] = ()


class PlainText:
    """Files of plain text, read as batches of tokens. Once read, `origins` describes them."""

    def __init__(self, paths: Sequence[PathLike], segmenter: Segmenter) -> None:
        self._paths, self._segmenter = paths, segmenter
        self.origins: list[Origin] = []

    def __iter__(self) -> Iterator[Batch]:
        self.origins = []
        for path in self._paths:
            pieces, source = open_source(path, Source(segmenter=self._segmenter))
            if source.format in RAW_FORMATS and not source.markup:
                stretches = gathered(scan(pieces, source), BATCH_WORDS)
                batches = (Batch.of_text(RawText.joined(group)) for group in stretches)
            else:
                batches = (Batch.of_sentences(group) for group in batched(parse(pieces, source)))
            size = 0
            for batch in batches:
                size += len(batch.tokens)
                yield batch
            if not size:
                raise InputError(f"{source.name} holds no text")
            digest = sha256(path) if Path(path).is_file() else ""
            self.origins.append(Origin("text", Path(path).name, digest, size))


def as_paths(paths: PathLike | Iterable[PathLike] | None) -> list[PathLike]:
    """The files of an option that takes none, one or several."""
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths or ())


def corpus_of(sentences: Iterable[Sequence[tuple[str, str | None]] | Sentence]) -> Corpus:
    """A corpus of sentences, or of lists of (word, tag) pairs. Raises InputError for others."""
    held = [s if isinstance(s, Sentence) else _sentence_of(s) for s in sentences]
    return Corpus("sentences from Python", digest_of([(s.forms, s.columns) for s in held]), held)


def _sentence_of(pairs: Sequence[tuple[str, str | None]]) -> Sentence:
    forms, tags = [], []
    for pair in pairs:
        match pair:
            case (str(form), str() | None as tag):
                forms.append(form)
                tags.append(tag or EMPTY)
            case _:
                raise InputError(
                    f"a tagged sentence is a list of (word, tag) pairs; found {pair!r}"
                )
    return Sentence(forms, {"tag": tags})


def origin_of(corpus: Corpus, role: str) -> Origin:
    """The corpus as a model records it: without its folder, as models are passed on."""
    name = Path(corpus.name).name
    return Origin(role, name, corpus.sha256, sum(map(len, corpus.sentences)))


class TrainingData(NamedTuple):
    """Corpora, silver text and lexicons, brought to one tagset."""

    gold: Gold
    tag_dictionary: TagDictionary
    spans: Scheme | None  # if the labels mark spans, which are learned as BIOES
    columns: list[str]  # the further columns that a span model reads
    origins: list[Origin]


def read_training_data(
    corpora: Sequence[Corpus], kind: str | None, sources: Sources, seed: int, progress: Progress
) -> TrainingData:
    """Label the corpora, and add the lexicons and silver text of `sources`.

    Raises InputError for a source that cannot be read, or whose tags do not fit `kind`.
    """
    kind, silver, columns = kind or default_kind(corpora), sources.silver, []
    if spans := scheme_of(corpora) if kind == "plain" else None:
        if sources.dev:
            check_labels(sources.dev)
        gold = span_gold([corpus.sentences for corpus in corpora])
        columns = max((further_columns(sentence) for sentence, _ in gold.sentences), key=len)
        silver = [each._replace(sentences=bioes_labels(each.sentences)) for each in silver]
    else:
        gold = read_gold([corpus.sentences for corpus in corpora], kind)

    progress("Reading lexicons", 0, 1)
    lexicons = list(map(read_lexicon, sources.lexicons))
    dictionary = TagDictionary(gold, Ambiguities.of(Morphology.of(lexicons)))
    progress("Reading silver text", 0, 1)
    gold = dictionary.applied_to(with_silver(replace(gold, tagset=dictionary.tagset), silver), seed)

    origins = [origin_of(corpus, "train") for corpus in corpora]
    for path, lexicon in zip(sources.lexicons, lexicons, strict=True):
        # A pipe cannot be read again.
        digest = sha256(path) if Path(path).is_file() else digest_of(lexicon.forms)
        origins.append(Origin("lexicon", Path(path).name, digest, len(set(lexicon.forms))))
    for each, corpus in zip(silver, gold.silver, strict=True):
        role = f"silver, model-labelled by {each.teacher or 'an unnamed model'}"
        words = sum(len(labels) for _, labels in corpus)
        origins.append(Origin(role, Path(each.name).name, each.sha256, words))
    origins += [origin_of(sources.dev, "dev")] if sources.dev else []
    return TrainingData(gold, dictionary, spans, columns, origins)
