"""The tagger: a model, and the options under which it is searched."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tagchain import defaults
from tagchain.automata.fsts import acceptor_fst, sentence_fst
from tagchain.automata.pynini_support import require_pynini
from tagchain.corpus.sentence import Sentence
from tagchain.errors import InputError
from tagchain.files import PathLike
from tagchain.fst.openfst import Fst
from tagchain.lexicon.word_graph import build_graph
from tagchain.model.model import Model
from tagchain.model.settings import Settings
from tagchain.model.store import load_model, save_model
from tagchain.progress import Progress, silent
from tagchain.tagging.batches import batched
from tagchain.tagging.decoder import Decoder, Decoding
from tagchain.tagging.filling import fill_sentences, holds_tokens, tagged_words
from tagchain.tagging.rule_use import RuleUse, rules_used

TaggedSentence = Sequence[tuple[str, str | None]]


@dataclass(frozen=True)
class Tagger:
    """Never changes, so it can be shared between threads and sent to other processes."""

    decoder: Decoder
    engine: str = defaults.ENGINES[0]
    exact: bool = False

    def __post_init__(self) -> None:
        if self.engine not in defaults.ENGINES:
            raise InputError(f"the engine must be fast or openfst, not {self.engine!r}")
        if self.engine == "openfst":
            require_pynini()

    def __repr__(self) -> str:
        tagset, settings = self.model.tagset, self.model.settings
        return f"<Tagger: {len(tagset)} {tagset.kind} tags, n={settings.n}, {settings.weights}>"

    @classmethod
    def load(cls, name: PathLike) -> "Tagger":
        """A model file, or a bundled model: "en" or "fr"."""
        return cls(Decoder(load_model(name)))

    @classmethod
    def train(
        cls,
        tagged_sentences: Iterable[TaggedSentence | Sentence],
        n: int = defaults.RULE_LENGTH,
        *,
        tagset: str | None = None,
        context: bool = True,
        weights: str = defaults.WEIGHTINGS[0],
        min_count: int = defaults.MIN_COUNT,
        seed: int = defaults.SEED,
        dev: Iterable[TaggedSentence | Sentence] | None = None,
        lexicon: PathLike | None = None,
        progress: Progress = silent,
    ) -> "Tagger":
        """Train on lists of (word, tag) pairs, or on sentences read from a corpus.

        A tag of None is not known. The options are those of `tagchain train`.
        """
        from tagchain.training.sources import corpus_of, outside_lexicon
        from tagchain.training.trainer import train_model

        settings = Settings(n, context, weights, min_count, seed)
        corpora = [corpus_of(tagged_sentences)]
        held_out = None if dev is None else corpus_of(dev)
        outside = outside_lexicon(lexicon)
        return cls(Decoder(train_model(corpora, tagset, settings, held_out, outside, progress)))

    @property
    def model(self) -> Model:
        return self.decoder.model

    def save(self, path: PathLike) -> None:
        save_model(self.model, path)

    def using(self, **options: Any) -> "Tagger":
        """The same model under other options: `engine`, `exact`."""
        return replace(self, **options)

    def tag(self, words: Sequence[str]) -> list[tuple[str, str]]:
        return self.tag_sents([words])[0]

    def tag_sents(self, sentences: Iterable[Sequence[str]]) -> list[list[tuple[str, str]]]:
        """Pair each word with its tag. One call for many sentences is much the fastest way."""
        decodings = map(self.decode, batched(sentences))
        return [pairs for decoding in decodings for pairs in tagged_words(decoding, self.model)]

    def annotate(self, text: str, *, lines: bool = False) -> list[Sentence]:
        """Split raw text into sentences, tokens and words, and tag it.

        With `lines`, each line is one sentence.
        """
        sentences = list(self.model.segmenter.segment([text], lines=lines))
        self.tag_batch(sentences, expand=True)
        return sentences

    def tag_batch(self, sentences: Sequence[Sentence], *, expand: bool = False) -> None:
        """Set the column `tag` and those that the model predicts, whatever they held.

        With `expand`, the forms are tokens, and those that are contractions become words.
        """
        groups: dict[bool, list[Sentence]] = {}
        for sentence in sentences:
            groups.setdefault(expand and holds_tokens(sentence), []).append(sentence)
        for are_tokens, group in groups.items():
            for batch in batched(group):
                decoding = self.decode([sentence.forms for sentence in batch], expand=are_tokens)
                fill_sentences(batch, decoding, self.model)

    def decode(self, sentences: Sequence[Sequence[str]], *, expand: bool = False) -> Decoding:
        """The lattices of one batch, and their shortest paths."""
        graph = build_graph(sentences, self.model.contractions.readings_of if expand else None)
        return self.decoder.search(graph, self.decoder.lattices(graph), self.engine, self.exact)

    def acceptor(self, chained_length: int | None = None) -> Fst:
        """The rules as a deterministic `pynini.Fst` over the tags, with no negative cost.

        A `strict` model has one for each length of rules that it may fall back to.
        """
        return acceptor_fst(self.decoder, chained_length)

    def lattice(self, words: Sequence[str], *, expand: bool = False) -> Fst:
        """A `pynini.Fst` from a sentence's words to their tags, to compose with `acceptor()`."""
        return sentence_fst(self.decoder, self.decode([words], expand=expand))

    def accuracy(self, gold: Iterable[TaggedSentence]) -> float:
        """The share of words whose tag is that of `gold`, as NLTK's taggers measure it."""
        sentences = list(gold)
        tagged = self.tag_sents([[word for word, _ in sentence] for sentence in sentences])
        right = [
            ours[1] == theirs[1]
            for pair in zip(tagged, sentences, strict=True)
            for ours, theirs in zip(*pair, strict=True)
        ]
        if not right:
            raise InputError("there is no word to score")
        return sum(right) / len(right)

    def knows(self, forms: list[str]) -> list[bool]:
        """Whether each form was met in training, typography aside."""
        return self.model.lexicon.knows(forms)

    def rules_used(self, tag_sequences: Sequence[Sequence[str]]) -> RuleUse:
        return rules_used(self.decoder, tag_sequences)

    def chained_lengths(self, sentences: Iterable[Sequence[str]]) -> list[int]:
        """For a `strict` model, the length of rules that each sentence fell back to; else 1."""
        decodings = map(self.decode, batched(sentences))
        return [length for decoding in decodings for length in decoding.chained_length.tolist()]
