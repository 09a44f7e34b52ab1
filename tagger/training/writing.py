"""The last stage of training: what a model knows of writing, which needs no tag and no weight."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..core.batch import Batch
from ..core.sentence import Sentence
from ..model.model import Model
from ..segmentation.conventions import Conventions
from ..segmentation.training import train_segmenter
from ..segmentation.words.contractions import learn_contractions
from ..spelling.learning import learn_spelling
from ..spelling.spelling import Spelling


def with_conventions(
    model: Model,
    corpora: Sequence[Sequence[Sentence]],
    punctuated: Sequence[Sequence[Sentence]],
    conventions: Conventions,
) -> Model:
    """Return the model with a splitter and contractions that follow a language's conventions.

    `corpora` are those that it was trained on, and `punctuated` those of them that are punctuated
    as people write.
    """
    words = [form for form, _ in model.morphology.transducer]
    return replace(
        model,
        contractions=learn_contractions(corpora, conventions),
        segmenter=train_segmenter(punctuated, model.settings.seed, conventions, words),
    )


def with_spelling(
    model: Model,
    corpora: Sequence[Sequence[Sentence]],
    texts: Iterable[Batch] = (),
    rules: Spelling | None = None,
) -> Model:
    """Return the model with the spelling that its corpora and some well-spelt text show.

    `rules` has a language's rewrites, as `Spelling.read` gives them.
    """
    sentences = [sentence for corpus in corpora for sentence in corpus]
    words = [sentence.forms for sentence in sentences]
    # Raw text has the contractions too, and `du` must not pass for a `dû` without its accent.
    words += (
        [token.form for token in each.token_ranges()] for each in sentences if each.multiwords
    )
    batches = [Batch.of_words(words), *(replace(batch, raw=None) for batch in texts)]
    dictionary, seed = model.morphology.transducer, model.settings.seed
    return replace(model, spelling=learn_spelling(rules or Spelling(), batches, dictionary, seed))
