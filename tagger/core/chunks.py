"""A sentence as chunks see it: a form, a tag and a label for each written token."""

from collections.abc import Callable

from .sentence import EMPTY, Multiword, Sentence
from .span_labels import LABEL_IN_MISC
from .tag_columns import has_column


def token_forms(sentence: Sentence) -> list[str]:
    """The forms as written: `du`, where the words are `de` and `le`."""
    return _by_token(sentence.forms, sentence, lambda token: token.form)


def token_tags(sentence: Sentence) -> list[str]:
    """One coarse tag for each written form: `ADP+DET` for `du`."""
    name = next((name for name in ("upos", "tag", "xpos") if has_column(sentence, name)), None)
    if not name:
        return [EMPTY] * len(token_forms(sentence))
    tags = sentence.columns[name]
    return _by_token(tags, sentence, lambda token: "+".join(tags[token.first : token.end]))


def token_labels(sentence: Sentence) -> list[str]:
    """One label for each written form: that of its first word, from `chunk` or else MISC."""
    labels = sentence.word_labels()
    return _by_token(labels, sentence, lambda token: labels[token.first])


def _by_token(
    values: list[str], sentence: Sentence, merge: Callable[[Multiword], str]
) -> list[str]:
    merged: list[str] = []
    done = 0
    for token in sentence.multiwords:
        merged += values[done : token.first]
        merged.append(merge(token))
        done = token.end
    return merged + values[done:] if done else values


def has_chunks(sentence: Sentence) -> bool:
    return "chunk" in sentence.columns or any(
        map(LABEL_IN_MISC.search, sentence.columns.get("misc", ()))
    )
