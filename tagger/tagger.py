"""The tagger as users call it: options in, and one call to the pipeline."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from operator import eq
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar, Unpack

from tagchain.fst.openfst import Fst

from . import defaults
from .core.batch import Batch, batched
from .core.checks import check_forms, check_pairs, check_sentence_type
from .core.sentence import EMPTY, Sentence
from .core.tag_columns import tag_name
from .errors import InputError
from .files import PathLike
from .model.model import Model
from .model.settings import Settings
from .model.store import BUNDLED, load_model, save_model
from .progress import Progress, silent
from .tagging.decoder import Decoding
from .tagging.pipeline import Pipeline
from .tagging.rule_use import RuleUse, rules_used
from .tagging.texts import annotate, annotate_each

if TYPE_CHECKING:
    from .tagging.confidence import Assessment
    from .tagging.explanation import Explanation
    from .tagging.n_best import Ranked

TaggedSentence = Sequence[tuple[str, str | None]]
Item = TypeVar("Item")


class Options(TypedDict, total=False):
    """The keywords of `Tagger.using`."""

    engine: Literal["fast", "openfst"] | str
    exact: bool  # search without a beam
    context: bool  # False for the tagger that sees one word at a time, which `export` writes
    confidence: bool  # add the columns `confidence` and `guessed`
    alternatives: float | None  # list each word's tags that are at least this probable
    keep_tags: bool  # keep the tags that sentences already have, and complete them
    dictionary: PathLike | Mapping[str, str | Iterable[str]] | None  # the tags of some words
    constraint: PathLike | Fst | None  # an acceptor that the tags must match


@dataclass(frozen=True, eq=False, repr=False)
class Tagger:
    """A model and its options. It never changes, so threads and processes can share it."""

    pipeline: Pipeline
    bundled: str | None = None  # the model's name, if it comes with tagchain

    def __repr__(self) -> str:
        tagset, settings = self.model.tagset, self.model.settings
        return f"<Tagger: {len(tagset)} {tagset.kind} tags, n={settings.n}, {settings.weights}>"

    def __reduce__(self) -> tuple[Any, ...]:
        if self.bundled is None:
            return Tagger, (self.pipeline,)
        return _bundled_with, (self.bundled, self.pipeline.options)

    @property
    def model(self) -> Model:
        """The model that tags, which under `using(context=False)` is the one without context."""
        return self.pipeline.model

    @classmethod
    def of(cls, model: Model) -> "Tagger":
        """Return the tagger of a model, under the default options."""
        return cls(Pipeline.of(model))

    @classmethod
    def load(cls, name: PathLike) -> "Tagger":
        """Open a model file, an installed model, or a bundled one: "en" or "fr".

        Raises ModelError if there is no such model, or it is damaged.
        """
        return cls(Pipeline.of(load_model(name)), str(name) if name in BUNDLED else None)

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
        lexicon: PathLike | Iterable[PathLike] | None = None,
        text: PathLike | Iterable[PathLike] | None = None,
        silver: PathLike | Iterable[PathLike] | None = None,
        progress: Progress = silent,
    ) -> "Tagger":
        """Train on lists of (word, tag) pairs, or on sentences read from a corpus.

        A tag of None is not known. The options are those of `tagchain train`.
        """
        from .training.data.silver import open_silver
        from .training.data.sources import Sources, as_paths, corpus_of
        from .training.trainer import train_model

        settings = Settings(n, context, weights, min_count, seed)
        corpora = [corpus_of(tagged_sentences)]
        held_out = None if dev is None else corpus_of(dev)
        labelled = list(map(open_silver, as_paths(silver)))
        sources = Sources(held_out, as_paths(lexicon), as_paths(text), labelled)
        return cls.of(train_model(corpora, tagset, settings, sources, progress))

    def adapted(
        self,
        tagged_sentences: Iterable[TaggedSentence | Sentence],
        *,
        seed: int = defaults.SEED,
        progress: Progress = silent,
    ) -> "Tagger":
        """A new tagger that has also learned these sentences, as `train --from` makes it."""
        from .training.adaptation.adapter import adapt_model
        from .training.data.sources import corpus_of

        corpora = [corpus_of(tagged_sentences)]
        return Tagger.of(adapt_model(self.using(context=True).model, corpora, seed, progress))

    def save(self, path: PathLike) -> None:
        """Write the model, without the options of `using`, to a file that `load` opens."""
        save_model(self.using(context=True).model, path)

    def using(self, *, encoding: str = "utf-8", **given: Unpack[Options]) -> "Tagger":
        """Return the same model under other options. Those that are left out stay as they are.

        `Options` says what each means. `encoding` is that of a constraint's file. Raises
        InputError for a value, a dictionary or a constraint that does not suit the model.
        """
        options: dict[str, Any] = dict(given)
        tagset = self.model.tagset
        if (words := options.get("dictionary")) is not None:
            from .tagging.user_dictionary import read_dictionary

            options["dictionary"] = read_dictionary(words, tagset)
        if (acceptor := options.get("constraint")) is not None:
            from .tagging.constraint_reading import read_constraint

            options["constraint"] = read_constraint(acceptor, tagset, encoding)
        return replace(self, pipeline=replace(self.pipeline, **options))

    def tag(self, words: Sequence[str], *, column: str = "tag") -> list[tuple[str, str]]:
        """Pair each word with its whole tag, or with its "upos", "xpos", "feats" or "lemma".

        The words are taken as given, and none is split. Raises InputError for an empty word,
        and for a column that the model does not predict.
        """
        return self.tag_sents([words], column=column)[0]

    def tag_sents(
        self, sentences: Iterable[Sequence[str]], *, column: str = "tag"
    ) -> list[list[tuple[str, str]]]:
        """As `tag`, for many sentences. One call is much faster than a call for each."""
        columns = [*self.model.tagset.columns, *(["lemma"] if self.model.lemmatiser else [])]
        if column not in columns:
            raise InputError(f"this model has no column {column!r}; it has {', '.join(columns)}")
        run = self.pipeline.run if column == "lemma" else self.pipeline.tags
        batches = map(Batch.of_words, batched(_checked(sentences)))
        return [pairs for batch in batches for pairs in run(batch).pairs(column)]

    def annotate(self, text: str, *, lines: bool = False) -> list[Sentence]:
        """Split raw text into sentences, tokens and words, and return them tagged.

        With `lines`, each line is one sentence. Raises InputError if `text` is not a string, or
        holds a word or a sentence past the limits.
        """
        return annotate(self.pipeline, text, lines)

    def annotate_many(
        self, texts: Iterable[str], *, lines: bool = False
    ) -> Iterator[list[Sentence]]:
        """Yield the sentences of each text in turn, as `annotate` gives them, but much faster.

        `texts` may be any iterable, however long, as only some thousands are read ahead.
        """
        if isinstance(texts, str) or not isinstance(texts, Iterable):
            kind = type(texts).__name__
            raise InputError(f"many texts are needed, not a {kind}; `annotate` takes a single one")
        return annotate_each(self.pipeline, texts, lines)

    def table(self, texts: Any, text_column: str | None = None) -> Any:
        """Tag a text, many texts, or a column of a DataFrame. Returns a row for each word.

        The result is a pandas DataFrame. It has the input's index and other columns, or else each
        text's position as `document`; then sentence, word, start, end, form, lemma, upos, xpos and
        feats. The column named text, or the only one that holds prose, is the default.
        Raises InputError if there is no such column, and TagchainError without pandas.
        """
        from .corpus.source import Source
        from .corpus.tables.frames import word_frame

        source = Source("table", segmenter=self.pipeline.segmenter, name="the texts")
        return word_frame(texts, text_column, source, self.pipeline.run)

    def tag_batch(
        self, sentences: Sequence[Sentence], *, expand: bool = False, name: str = ""
    ) -> None:
        """Set the column `tag`, those that the model predicts, and those that options ask for.

        With `expand`, the forms are tokens, and those that are contractions become words.
        `name` is the input's, for messages.
        """
        for group in batched(_sentence_objects(sentences)):
            self.pipeline.run(Batch.of_sentences(group, expand, name)).update(group)

    def complete(self, words: TaggedSentence) -> list[tuple[str, str]]:
        """Keep the tags that are given, whole or partial, and find those that are None."""
        check_pairs(words)
        sentence = Sentence([w for w, _ in words], {"tag": [tag or EMPTY for _, tag in words]})
        self.using(keep_tags=True).tag_batch([sentence])
        return list(zip(sentence.forms, sentence.columns["tag"], strict=True))

    def assess(self, words: Sequence[str], *, expand: bool = False) -> "Assessment":
        """As `assess_sents`, for one sentence."""
        return self.assess_sents([words], expand=expand)[0]

    def assess_sents(
        self, sentences: Iterable[Sequence[str]], *, expand: bool = False
    ) -> list["Assessment"]:
        """The tags, how sure each word and sentence is, and the probabilities of other tags."""
        decodings = (self.decode(group, expand=expand) for group in batched(_checked(sentences)))
        return [
            found for each in decodings for found in self.pipeline.posterior(each).assessments(each)
        ]

    def n_best(self, words: Sequence[str], n: int, *, expand: bool = False) -> list["Ranked"]:
        """The `n` cheapest distinct tag sequences, or as many as the lattice has."""
        from .tagging.n_best import Ranked

        pipeline = self.pipeline
        prepared = pipeline.prepare(Batch.of_words([words], expand))
        return [
            Ranked(pipeline.with_tags(prepared, each).pairs()[0], float(each.paths.cost[0]))
            for each, _ in pipeline.ranked(pipeline.search(pipeline.score(prepared)), n)
        ]

    def explain(self, words: Sequence[str], *, expand: bool = False) -> "Explanation":
        """Each word's candidates, the longest rule that fired, and the margin of the best tag."""
        from .tagging.explanation import explain

        return explain(self.pipeline, Batch.of_words([words], expand))

    def decode(self, sentences: Sequence[Sequence[str]], *, expand: bool = False) -> Decoding:
        """The lattices of one batch, and their shortest paths."""
        return self.pipeline.decode(Batch.of_words(list(_checked(sentences)), expand))

    def acceptor(self, chained_length: int | None = None) -> Fst:
        """The rules as a deterministic `pynini.Fst` over the tags, with no negative cost.

        A `strict` model has one for each length of rules that it may fall back to.
        """
        from .automata.fsts import acceptor_fst

        return acceptor_fst(self.pipeline.decoder, chained_length)

    def lattice(self, words: Sequence[str], *, expand: bool = False) -> Fst:
        """A `pynini.Fst` from a sentence's words to their tags, to compose with `acceptor()`."""
        from .automata.fsts import sentence_fst

        return sentence_fst(self.pipeline.decoder, self.decode([words], expand=expand))

    def accuracy(self, gold: Iterable[TaggedSentence]) -> float:
        """The share of words whose tag is that of `gold`, as NLTK's taggers measure it.

        Where `gold` has only UPOS, only XPOS, or UPOS and FEATS, that part of the tag is compared.
        Raises InputError if there is no word, or if the model has none of the tags.
        """
        sentences = list(_checked(gold))
        for sentence in sentences:
            check_pairs(sentence)
        expected = [tag for sentence in sentences for _, tag in sentence]
        if not expected:
            raise InputError("there is no word to score")
        part = self._part_in_use(expected)
        tagged = self.tag_sents([[word for word, _ in sentence] for sentence in sentences])
        found = (part[tag] for sentence in tagged for _, tag in sentence)
        return sum(map(eq, found, expected)) / len(expected)

    def _part_in_use(self, tags: list[str | None]) -> dict[str, str]:
        """From each whole tag to that part of it which the most of `tags` are spelt as."""
        tagset, counts = self.model.tagset, Counter(tags)
        parts = [
            tagset.names,
            [tag.upos for tag in tagset.tags],
            [tag.xpos for tag in tagset.tags],
            [tag_name((tag.upos, tag.feats)) for tag in tagset.tags],
        ]
        covered = [sum(counts[name] for name in set(part) - {EMPTY}) for part in parts]
        if not any(covered):
            raise InputError(
                f"the model has none of these tags, such as {tags[0]!r}; "
                f"its own are such as {tagset.names[0]!r}"
            )
        return dict(zip(tagset.names, parts[covered.index(max(covered))], strict=True))

    def knows(self, forms: Sequence[str]) -> list[bool]:
        """Whether each form was met in training, typography aside."""
        if isinstance(forms, str):
            raise InputError(f"`knows` takes a list of forms, as in knows([{forms[:40]!r}])")
        check_sentence_type(type(forms))
        check_forms(forms := list(forms))
        return self.model.lexicon.knows(forms)

    def rules_used(
        self, tag_sequences: Sequence[Sequence[str]], words: Sequence[Sequence[str]] | None = None
    ) -> RuleUse:
        """Which rules fire on those tags. One that names a word fires only if `words` are given."""
        return rules_used(self.pipeline.decoder, tag_sequences, words)

    def chained_lengths(self, sentences: Iterable[Sequence[str]]) -> list[int]:
        """For a `strict` model, the length of rules that each sentence fell back to; else 1."""
        decodings = map(self.decode, batched(_checked(sentences)))
        return [length for decoding in decodings for length in decoding.chained_length.tolist()]


_load_once = cache(Tagger.load)


def _bundled_with(name: str, options: dict[str, Any]) -> Tagger:
    """A worker that is sent a bundled model with each task opens it only once."""
    return Tagger(replace(_load_once(name).pipeline, **options), name)


def _checked(sentences: Iterable[Item]) -> Iterator[Item]:
    """The sentences, checked before their lengths are asked for."""
    if not isinstance(sentences, Iterable):
        raise InputError(f"a list of sentences is needed, not {type(sentences).__name__}")
    for sentence in sentences:
        if type(sentence) is not list:
            check_sentence_type(type(sentence))
        yield sentence


def _sentence_objects(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    if not isinstance(sentences, Iterable):
        raise InputError(f"a list of sentences is needed, not {type(sentences).__name__}")
    for sentence in sentences:
        if not isinstance(sentence, Sentence):
            kind = type(sentence).__name__
            raise InputError(f"a Sentence is needed, not {kind}; `tag_sents` takes lists of words")
        yield sentence
