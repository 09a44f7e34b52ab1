"""Train the finite-state tagger, whose lexicon sees one word.

FiniteStateLearning   trains it from tagged sentences, pass after pass
with_finite_state     gives a whole model a new one, which also learns from that model's own tags
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, compress, pairwise
from typing import NamedTuple

import numpy as np

from tagchain.fst.arrays import Ints, offsets_of, ranges_of
from tagchain.fst.lattice import Pruning
from tagchain.fst.weighted_rules import NO_PAIRS

from ..core.batch import interned
from ..core.normalisation import normalise
from ..core.sentence import Multiword, Sentence
from ..corpus.tagged import Corpus
from ..lexicon.candidates import Candidates
from ..lexicon.linear import LinearLexicon
from ..lexicon.parts import parts_of
from ..lexicon.tabulation import most_telling, tabulate
from ..lexicon.templates import default_templates
from ..model.finite_state import FiniteState
from ..model.model import Model
from ..model.rules import Rules
from ..model.search_settings import SearchSettings
from ..progress import Progress
from ..tagging.pipeline import Pipeline
from .data.alterations import altered_copies
from .data.dictionaries import Fold, Jackknife
from .data.gold import Gold, GoldSentence, Label, Labeller, read_gold
from .data.penalties import PENALTY_TEMPLATES, are_penalties
from .data.sources import PlainText
from .data.spans import forbidden_pairs, span_gold
from .learning.learner import Learning
from .learning.projections import RulePlans, TaggedText, planned_rules, pruned
from .learning.recipe import Recipe
from .learning.trainable_rules import TrainableRules

STAGE = "Training without context"
_SENTENCES_IN_A_FOLD = 50_000


class FiniteStateRecipe(NamedTuple):
    learning: Recipe = Recipe().without_context()
    rules: RulePlans = RulePlans()
    text_words: int = 2_000_000  # of plain text, the most that it is trained on
    least_in_text: int = 2  # how often a form that only plain text has must occur, to get a row
    smallest_cost: float = 0.02  # a rule of a smaller cost is left out
    pruning: Pruning = Pruning(width=6, margin=4.0)  # of the table's rows
    most_forms: int = 120_000


class FiniteStateLearning:
    """Iterate over `passes`, and call `result` after any of them."""

    def __init__(
        self,
        model: Model,
        gold: Gold,
        folds: Iterable[Fold],
        recipe: FiniteStateRecipe,
        text_counts: Mapping[str, int] | None = None,
    ) -> None:
        """`model` gives all but the rules and the weights. Its lexicon must be a linear one.

        `text_counts` are those of the normalised forms of plain text. Where there are any, `gold`
        ends with that text as the model tags it, and training starts from the model's weights.
        """
        self._model, self._recipe, text = model, recipe, _tagged_text(gold)
        own = len(text.words) - (
            sum(len(each.labels) for each in gold.silver[-1]) if text_counts else 0
        )
        self._counts = _count_forms(text.forms, text.words[:own])
        self._frequencies = defaultdict(float, {f: n / own for f, n in self._counts.items()})
        text_words = sum((text_counts or {}).values())
        for form, count in (text_counts or {}).items():
            if count >= recipe.least_in_text or form in self._counts:
                self._counts[form] += count
                self._frequencies[form] += count / text_words
        forbidden = forbidden_pairs(gold.tagset) if model.spans else NO_PAIRS
        rules = planned_rules(text, gold.tagset, model.settings, forbidden, recipe.rules)
        self._rules = TrainableRules(rules, forbidden, recipe.learning)
        start = model.contractions, _one_word_lexicon(model, bool(text_counts)), self._rules
        self._learning = Learning(gold, folds, *start, recipe.learning)

    def passes(self, progress: Progress) -> Iterator[int]:
        """Yield the number of each pass when it is done."""
        return self._learning.passes(self._model.settings.seed, progress, STAGE)

    def result(self) -> Model:
        """Return the model without context, as it stands."""
        model, recipe, (lexicon, costs) = self._model, self._recipe, self._learning.result()
        settings, readings = replace(model.settings, context=False), model.contractions
        words = self._counts, readings.reading_names(), model.morphology
        table = tabulate(lexicon, len(model.tagset), recipe.pruning, *words)
        table = most_telling(table, self._frequencies, recipe.most_forms)
        table = replace(table, seen=np.array(lexicon.knows(table.forms), np.bool_))
        first, *others = (pruned(r, recipe.smallest_cost) for r in self._rules.result(costs))
        search, rules = SearchSettings.default(settings), [_with_tie_breaks(first), *others]
        return replace(
            model, settings=settings, search=search, lexicon=table, rules=rules, finite_state=None
        )


def with_finite_state(
    model: Model,
    corpora: Sequence[Corpus] | Gold,
    text: PlainText,
    progress: Progress,
    recipe: FiniteStateRecipe,
    jackknife: Jackknife | None = None,
) -> Model:
    """Return a model that has context, with a new tagger without context.

    That tagger learns from the corpora, and from the tags that the model gives to plain `text`.
    Training gives its `jackknife`, from which the model's dictionaries came.
    """
    assert isinstance(model.lexicon, LinearLexicon)
    gold = corpora if isinstance(corpora, Gold) else _in_tags_of(model, corpora)
    labeller = Labeller(gold.tagset.kind, gold.labels)
    labels = np.array([labeller.number(Label(tag, complete=True)) for tag in gold.tagset.tags])
    silver, text_counts = _labelled(model, text, labels, recipe.text_words, progress)
    gold = replace(gold, labels=labeller.labels)
    folds = [_fold(gold.sentences, [], gold, model)] if not jackknife else jackknife.folds([], [])
    starts = range(0, len(silver), _SENTENCES_IN_A_FOLD)
    more = (_fold([], silver[at : at + _SENTENCES_IN_A_FOLD], gold, model) for at in starts)

    gold = replace(gold, silver=[*gold.silver, silver])
    # The table gets no word that the model lacks, such as a name in text that it did not train on.
    lower, dictionaries = [form.lower() for form in text_counts], model.lexicon.dictionaries
    known = dictionaries.folded.holds(lower) | dictionaries.classes.holds(lower)
    text_counts = Counter(dict(compress(text_counts.items(), known)))
    progress("Finding features", 0, 1)
    learning = FiniteStateLearning(model, gold, chain(folds, more), recipe, text_counts)
    for _ in learning.passes(progress):
        pass
    alone = learning.result()
    digests = {origin.sha256 for origin in model.origins}
    origins = model.origins + [origin for origin in text.origins if origin.sha256 not in digests]
    finite_state = FiniteState.of(alone.search, alone.lexicon, alone.rules)
    return replace(model, finite_state=finite_state, origins=origins)


def _in_tags_of(model: Model, corpora: Sequence[Corpus]) -> Gold:
    sentences, tagset = [corpus.sentences for corpus in corpora], model.tagset
    kind = "xpos" if tagset.kind == "plain" else tagset.kind
    gold = span_gold(sentences) if model.spans else read_gold(sentences, kind)
    return replace(gold, tagset=tagset, labels=[label.within(tagset) for label in gold.labels])


def _fold(own: list[GoldSentence], silver: list[GoldSentence], gold: Gold, model: Model) -> Fold:
    """Sentences and altered copies of them, looked up in the model's whole dictionaries."""
    own, silver = (each + altered_copies(each, gold, model.settings.seed) for each in (own, silver))
    marking = (corpus for corpus in gold.corpora if any(s.multiwords for s, _ in corpus))
    of_tokens = {id(sentence) for corpus in marking for sentence in corpus}

    def with_tokens(each: GoldSentence) -> bool:
        return bool(silver) or id(each) in of_tokens or bool(each.sentence.multiwords)

    return Fold(own, silver, with_tokens, _one_word_lexicon(model, True).attributes)


def _labelled(
    model: Model, text: PlainText, labels: Ints, most_words: int, progress: Progress
) -> tuple[list[GoldSentence], Counter[str]]:
    """Sentences from all over a text, with the model's tags; and the forms of the whole text.

    Its files give as many words each, as far as they can, since they tend to be of different kinds.
    """
    pipeline, tagged, counts = Pipeline.of(model), [], Counter[str]()
    for batch in text:
        progress("Tagging plain text", 0, 1)
        prepared = pipeline.prepare(batch)
        decoding = pipeline.search(pipeline.score(prepared))
        words = pipeline.with_tags(prepared._replace(skipped=None), decoding)
        counts.update(_count_forms(words.forms, words.words))
        tags = labels[decoding.path_labels(decoding.path_edges())].astype(np.int32)
        tagged.append((len(text.origins), replace(words, raw=None, columns={}), tags))
    sizes = np.array([origin.size for origin in text.origins])
    quota = max(
        ((most_words - np.sort(sizes)[:at].sum()) / (len(sizes) - at) for at in range(len(sizes))),
        default=0,
    )
    sentences, random = [], np.random.default_rng(model.settings.seed)
    for file, batch, tags in tagged:
        tokens, first_word = batch.tokens.tolist(), batch.first_word.tolist()
        forms, numbers = [batch.forms[word] for word in batch.words.tolist()], tags.tolist()
        for first, end in pairwise(batch.first_token.tolist()):
            if first < end and random.random() < quota / sizes[file]:
                start, stop = first_word[first], first_word[end]
                multiwords = [
                    Multiword(
                        first_word[at] - start, first_word[at + 1] - start, batch.forms[token]
                    )
                    for at, token in enumerate(tokens[first:end], first)
                    if first_word[at + 1] - first_word[at] > 1
                ]
                sentence = Sentence(forms[start:stop], multiwords=multiwords)
                sentences.append(GoldSentence(sentence, numbers[start:stop]))
    return sentences, counts


def _count_forms(forms: Sequence[str], words: Ints) -> Counter[str]:
    counts: Counter[str] = Counter()
    for form, count in zip(forms, np.bincount(words).tolist(), strict=False):
        if count:
            counts[normalise(form)] += count
    return counts


def _one_word_lexicon(model: Model, with_weights: bool) -> LinearLexicon:
    """The model's lexicon with the templates that see one word. It always keeps its penalties."""
    assert isinstance(model.lexicon, LinearLexicon)
    whole = replace(model.lexicon, candidates=Candidates.none())
    dictionaries, weights = whole.dictionaries, whole.weights
    templates = default_templates(False, bool(dictionaries.outside), bool(dictionaries.classes))
    templates += [name for name in whole.templates if name in PENALTY_TEMPLATES]
    if with_weights:
        return replace(whole, templates=templates, columns=[])
    kept = are_penalties(weights)
    sizes = np.diff(offsets_of(kept)[weights.first])
    penalties = weights._replace(
        keys=weights.keys[sizes > 0],
        first=offsets_of(sizes[sizes > 0]),
        part=weights.part[kept],
        weight=weights.weight[kept],
    )
    return replace(
        whole, templates=templates, parts=parts_of(model.tagset), weights=penalties, columns=[]
    )


def _with_tie_breaks(rules: Rules) -> Rules:
    """Whole units of cost often tie, and another decoder might then choose the other path.

    These last bits settle that, and leave sums exact in single precision.
    """
    weighted = rules.weighted
    bits = (weighted.trie.label * 157 % 256 / (1 << 15)).astype(np.float32)
    return rules._replace(weighted=weighted._replace(cost=weighted.cost + bits))


def _tagged_text(gold: Gold) -> TaggedText:
    """Where a word's label allows several tags, it gets the one that its form most often has."""
    sentences, tag_count = gold.with_silver, len(gold.tagset)
    forms, words = interned([sentence.forms for sentence, _ in sentences])[0]
    lengths = np.array([len(labels) for _, labels in sentences], np.int32)
    tags = gold.certain_tags(sentences)
    open_words = np.flatnonzero(tags < 0)
    if not len(open_words):
        return TaggedText(forms, words, tags, lengths)
    certain = tags >= 0
    keys, counts = np.unique(
        words[certain].astype(np.int64) * tag_count + tags[certain], return_counts=True
    )
    first_key = np.searchsorted(keys, np.arange(words.max() + 2) * tag_count)
    labels = np.fromiter(chain.from_iterable(each.labels for each in sentences), np.int64)
    cases, case_of_word = np.unique(
        words[open_words].astype(np.int64) * len(gold.labels) + labels[open_words],
        return_inverse=True,
    )
    of_cases, labels = np.divmod(cases, len(gold.labels))
    totals = np.bincount(tags[certain], minlength=tag_count) + 1
    used, of_case = np.unique(labels, return_inverse=True)
    guesses = (gold.allowed[used] * totals).argmax(axis=1)[of_case]
    owners, places = ranges_of(first_key.astype(np.int32), of_cases)
    fitting = np.flatnonzero(gold.allowed[labels[owners], keys[places] % tag_count])
    fitting = fitting[np.argsort(counts[places[fitting]], kind="stable")[::-1]]
    owners, commonest = np.unique(owners[fitting], return_index=True)
    guesses[owners] = keys[places[fitting[commonest]]] % tag_count
    tags[open_words] = guesses[case_of_word]
    return TaggedText(forms, words, tags, lengths)
