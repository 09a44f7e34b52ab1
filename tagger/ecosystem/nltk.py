"""The tagger as one of NLTK's own, for code that needs more than `Tagger` has."""

from collections.abc import Iterable, Sequence

from nltk.tag import SequentialBackoffTagger

from ..tagger import TaggedSentence, Tagger


class NltkTagger(SequentialBackoffTagger):  # type: ignore[misc]
    """A `TaggerI`, with its `confusion` and `evaluate_per_tag`, that can be another's `backoff`.

    With the `column` "upos" or "xpos", it gives that part of each tag alone.
    """

    def __init__(self, tagger: Tagger, column: str = "tag") -> None:
        super().__init__()
        self.tagger = tagger
        self.column = column
        self._latest: tuple[tuple[str, ...], list[tuple[str, str]]] = ((), [])

    def tag(self, tokens: Sequence[str]) -> list[tuple[str, str]]:
        return self.tagger.tag(tokens, column=self.column)

    def tag_sents(self, sentences: Iterable[Sequence[str]]) -> list[list[tuple[str, str]]]:
        return self.tagger.tag_sents(sentences, column=self.column)

    def accuracy(self, gold: Iterable[TaggedSentence]) -> float:
        """Whole tags are scored by the part of them that `gold` has, as by `Tagger.accuracy`."""
        return self.tagger.accuracy(gold) if self.column == "tag" else float(super().accuracy(gold))

    def choose_tag(self, tokens: Sequence[str], index: int, history: Sequence[str]) -> str:
        """The word's tag on the sentence's best path, whatever other taggers have chosen."""
        # NLTK asks word by word, and one search answers for the whole sentence.
        words, tagged = self._latest
        if words != tuple(tokens):
            tagged = self.tag(tokens)
            self._latest = tuple(tokens), tagged
        return tagged[index][1]
