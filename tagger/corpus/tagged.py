"""Tagged corpora, read whole, for training and evaluation."""

import hashlib
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from unicodedata import normalize

from ..core.sentence import EMPTY, Sentence
from ..core.spans import span_labels
from ..core.tag_columns import TAGSET_COLUMNS, has_column, tags_of
from ..core.tagset import UPOS_TAGS
from ..defaults import MAX_TAGS
from ..errors import InputError
from ..files import PathLike, sha256
from .reading import open_source, parse
from .source import Source

_log = logging.getLogger("tagchain")


@dataclass(frozen=True)
class Corpus:
    name: str
    sha256: str
    sentences: list[Sentence]
    source: Source = Source()  # noqa: RUF009 (it is frozen)

    def has(self, column: str) -> bool:
        return any(has_column(sentence, column) for sentence in self.sentences)


def load_corpora(
    paths: Iterable[PathLike],
    tagset: str | None = None,
    *,
    format: str | None = None,
    encoding: str | None = None,
    columns: Sequence[str] | None = None,
    sentence_ends: str | None = None,
    richest: bool = False,
) -> tuple[list[Corpus], str]:
    """The corpora and their kind of tagset: by default UPOS, or "plain" for plain tags.

    With `richest`, the default is all the columns that the corpora fill.
    """
    if tagset is not None and tagset not in TAGSET_COLUMNS:
        raise InputError(f"the tagset must be one of {', '.join(TAGSET_COLUMNS)}, not {tagset!r}")
    source = Source(format, encoding, tuple(columns) if columns else None, sentence_ends)
    corpora = [load_corpus(path, source) for path in paths]
    kind = tagset or default_kind(corpora)
    if richest and tagset is None and kind == "upos":
        xpos, feats = (any(c.has(column) for c in corpora) for column in ("xpos", "feats"))
        kind = "all" if xpos else "upos+feats" if feats else kind
    for corpus in corpora:
        announce(corpus, kind)
    if tagset is None and kind == "upos":
        richer = {"xpos": "xpos", "feats": "upos+feats"}
        if found := [column for column in richer if any(c.has(column) for c in corpora)]:
            options = [richer[column] for column in found] + ["all"] * (len(found) > 1)
            _log.info(f"There are richer tags too: see --tagset {', '.join(options)}.")
    return corpora, kind


def default_kind(corpora: Sequence[Corpus]) -> str:
    if all(span_labels(corpus.sentences[0]) for corpus in corpora if corpus.sentences):
        return "plain"
    present = [name for name in ("upos", "xpos") if any(corpus.has(name) for corpus in corpora)]
    return (*present, "plain")[0]


def load_corpus(path: PathLike, source: Source) -> Corpus:
    pieces, source = open_source(path, replace(source, needs_tags=True))
    sentences = list(filter(None, parse(pieces, source)))
    if not sentences:
        raise InputError(f"{source.name} holds no sentence")
    if Path(path).is_file():
        digest = sha256(path)
    else:  # a pipe cannot be read again
        digest = hashlib.sha256(
            repr([(s.forms, s.columns) for s in sentences]).encode()
        ).hexdigest()
    return Corpus(source.name, digest, sentences, source)


def announce(corpus: Corpus, kind: str) -> None:
    """Log where the tags come from and how many there are. Refuse none, and too many."""
    words = sum(map(len, corpus.sentences))
    if 2 * sum(sentence.forms.count(EMPTY) for sentence in corpus.sentences) > max(words, 20):
        raise InputError(
            f"{corpus.name} has _ in place of its words, as treebanks do that may not publish "
            "their text; its README says how to put them back"
        )
    tags: set[str | None] = set()
    for sentence in corpus.sentences:
        tags.update(tags_of(sentence, kind))
    tags.discard(None)
    origin = _origin(corpus, kind)
    if not tags:
        others = [name for name in ("upos", "xpos") if corpus.has(name)]
        if others:
            raise InputError(f"{corpus.name} has no tags in {origin}; try --tagset {others[0]}")
        raise InputError(f"{corpus.name} has words but no tags; a tagged corpus is needed")
    phrases = [tag for tag in tags if tag and " " in tag]
    # The ids of a table never repeat, and its texts seldom do.
    if 2 * len(phrases) > len(tags) and (2 * len(tags) > words or _are_distinct(corpus, words)):
        raise InputError(
            f"{corpus.name} has no tags: {origin} holds text, such as {min(phrases)[:40]!r}; "
            "give a tagged corpus, or tag this file with `tagchain tag`"
        )
    _check_upos(corpus)
    if len(tags) > MAX_TAGS:
        raise InputError(
            f"{corpus.name} has {len(tags):,} different tags in {origin}, past the limit of "
            f"{MAX_TAGS:,}; if those are not its tags, see --columns and --tagset"
        )
    _log.info(
        f"{corpus.name}: {len(corpus.sentences):,} sentences, "
        f"{words:,} words, {len(tags):,} tags from {origin}."
    )


def _check_upos(corpus: Corpus) -> None:
    """A tag that was corrected by hand to `noun` or `NOUN.` must not become a tag of its own."""
    given = set(chain.from_iterable(each.columns.get("upos", ()) for each in corpus.sentences))
    for tag in sorted(given - UPOS_TAGS):
        if (meant := normalize("NFKC", tag).upper().strip(" .,;")) in given & UPOS_TAGS:
            line = next(s.line for s in corpus.sentences if tag in s.columns.get("upos", ()))
            problem = f"this sentence has the tag {tag!r}; write {meant}, as elsewhere"
            raise InputError.at(corpus.name, line, problem)


def _are_distinct(corpus: Corpus, words: int) -> bool:
    return len({form for sentence in corpus.sentences for form in sentence.forms}) == words


def _origin(corpus: Corpus, kind: str) -> str:
    source = corpus.source
    if source.format == "slash":
        return "what follows each word's last slash"
    if corpus.has("tag") and (kind == "plain" or not (corpus.has("upos") or corpus.has("xpos"))):
        columns = source.columns or ()
        return f"column {columns.index('tag') + 1}" if "tag" in columns else '"tag"'
    if kind == "plain":
        return "UPOS" if corpus.has("upos") else "XPOS"
    return "+".join(TAGSET_COLUMNS[kind]).upper()
