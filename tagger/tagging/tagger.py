"""The tagger: a model, and the options under which it is searched."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from tagchain import defaults
from tagchain.automata.fsts import acceptor_fst, sentence_fst
from tagchain.automata.pynini_support import require_pynini
from tagchain.corpus.sentence import EMPTY, Sentence
from tagchain.errors import InputError
from tagchain.files import PathLike
from tagchain.fst.openfst import Fst
from tagchain.lexicon.word_graph import build_graph
from tagchain.model.model import Model
from tagchain.model.settings import Settings
from tagchain.model.store import load_model, save_model
from tagchain.progress import Progress, silent
from tagchain.tagging.batches import LARGE_BATCH_WORDS, batched
from tagchain.tagging.decoded_batch import DecodedBatch, decoded_batches
from tagchain.tagging.decoder import Decoder, Decoding
from tagchain.tagging.pairs import tag_words, tagged_words
from tagchain.tagging.rule_use import RuleUse, rules_used

if TYPE_CHECKING:
    from tagchain.fst.constraint import Constraint
    from tagchain.tagging.confidence import Assessment
    from tagchain.tagging.explanation import Explanation
    from tagchain.tagging.n_best import Ranked
    from tagchain.tagging.user_dictionary import UserDictionary

TaggedSentence = Sequence[tuple[str, str | None]]


@dataclass(frozen=True)
class Tagger:
    """Never changes, so it can be shared between threads and sent to other processes."""

    decoder: Decoder
    engine: str = defaults.ENGINES[0]
    exact: bool = False
    confidence: bool = False
    alternatives: float | None = None  # the least probability of a tag that is listed
    keep_tags: bool = False
    dictionary: "UserDictionary | None" = None
    constraint: "Constraint | None" = None

    def __post_init__(self) -> None:
        if self.engine not in defaults.ENGINES:
            raise InputError(f"the engine must be fast or openfst, not {self.engine!r}")
        if self.engine == "openfst":
            require_pynini()
        if self.alternatives is not None and not 0 <= self.alternatives <= 1:
            raise InputError(f"alternatives takes a probability, not {self.alternatives}")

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

    def using(self, *, encoding: str = "utf-8", **options: Any) -> "Tagger":
        """The same model under other options, named as the fields are.

        A `dictionary` is a file, or maps words to their tags. A `constraint` is a file or a
        `pynini.Fst`. `encoding` is that of these files.
        """
        tagset = self.model.tagset
        if (words := options.get("dictionary")) is not None:
            from tagchain.tagging.user_dictionary import read_dictionary

            options["dictionary"] = read_dictionary(words, tagset, encoding)
        if (acceptor := options.get("constraint")) is not None:
            from tagchain.tagging.constraint_reading import read_constraint

            options["constraint"] = read_constraint(acceptor, tagset, encoding)
        return replace(self, **options)

    def tag(self, words: Sequence[str]) -> list[tuple[str, str]]:
        return self.tag_sents([words])[0]

    def tag_sents(self, sentences: Iterable[Sequence[str]]) -> list[list[tuple[str, str]]]:
        """Pair each word with its tag. One call for many sentences is much the fastest way."""
        if self.dictionary or self.constraint:
            tagged = (tagged_words(self.decode(batch), self.model) for batch in batched(sentences))
        else:
            batches = batched(sentences, LARGE_BATCH_WORDS)
            tagged = (tag_words(self.decoder, b, self.engine, self.exact) for b in batches)
        return list(chain.from_iterable(tagged))

    def annotate(self, text: str, *, lines: bool = False) -> list[Sentence]:
        """Split raw text into sentences, tokens and words, and tag it.

        With `lines`, each line is one sentence.
        """
        sentences = list(self.model.segmenter.segment([text], lines=lines))
        self.tag_batch(sentences, expand=True)
        return sentences

    def tag_batch(
        self, sentences: Sequence[Sentence], *, expand: bool = False, name: str = ""
    ) -> None:
        """Set the column `tag`, those that the model predicts, and those that options ask for.

        With `expand`, the forms are tokens, and those that are contractions become words.
        `name` is the input's, for messages.
        """
        for batch in decoded_batches(self, sentences, expand, name):
            batch.fill()

    def complete(self, words: TaggedSentence) -> list[tuple[str, str]]:
        """Keep the tags that are given, whole or partial, and find those that are None."""
        sentence = Sentence([w for w, _ in words], {"tag": [tag or EMPTY for _, tag in words]})
        self.using(keep_tags=True).tag_batch([sentence])
        return list(zip(sentence.forms, sentence.columns["tag"], strict=True))

    def assess(self, words: Sequence[str], *, expand: bool = False) -> "Assessment":
        return self.assess_sents([words], expand=expand)[0]

    def assess_sents(
        self, sentences: Iterable[Sequence[str]], *, expand: bool = False
    ) -> list["Assessment"]:
        """The tags, how sure each word and sentence is, and the probabilities of other tags."""
        batches = (DecodedBatch.of_words(self, batch, expand) for batch in batched(sentences))
        return [found for batch in batches for found in batch.assessments()]

    def n_best(self, words: Sequence[str], n: int, *, expand: bool = False) -> list["Ranked"]:
        """The `n` cheapest distinct tag sequences, or as many as the lattice has."""
        return DecodedBatch.of_words(self, [words], expand).n_best(n)

    def n_best_batch(
        self, sentences: Sequence[Sentence], n: int, *, expand: bool = False, name: str = ""
    ) -> list[list[Sentence]]:
        """As `tag_batch`, but on a copy of each sentence for each rank."""
        copies: dict[int, list[Sentence]] = {}
        for batch in decoded_batches(self, sentences, expand, name):
            copies.update(zip(map(id, batch.sentences), batch.ranked_copies(n), strict=True))
        return [copies[id(sentence)] for sentence in sentences]

    def explain(self, words: Sequence[str], *, expand: bool = False) -> "Explanation":
        """Each word's candidates, the longest rule that fired, and the margin of the best tag."""
        return DecodedBatch.of_words(self.using(exact=True), [words], expand).explanation()

    def decode(self, sentences: Sequence[Sequence[str]], *, expand: bool = False) -> Decoding:
        """The lattices of one batch, and their shortest paths."""
        if self.dictionary or self.constraint:
            return DecodedBatch.of_words(self, sentences, expand).decoding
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
