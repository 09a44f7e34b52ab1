"""From a gold corpus and plain text to silver text.

Each stage saves to a work folder, under a name made from all that it depends on. A run that was
killed goes on where it stopped, and one with other inputs never takes up what is not its own.
"""

import logging
import re
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import torch
import transformers

from ..core.batch import batched
from ..core.chunks import token_forms
from ..core.sentence import Sentence
from ..core.tag_columns import tags_of
from ..corpus.tagged import Corpus
from ..corpus.writing import write
from ..errors import InputError
from ..files import PathLike, data_output, digest_of
from ..progress import Progress
from ..segmentation.training import train_segmenter
from ..segmentation.words.contractions import learn_contractions
from ..training.data.gold import UNTAGGED, Label, Labeller, allowed_tags, read_gold
from ..training.data.silver import LABELLED_BY
from ..training.data.spans import bioes_labels, scheme_of
from .fine_tuning import fine_tune
from .quantisation import quantised
from .sampling import sample_sentences
from .settings import TeacherSettings
from .teacher import Teacher

_log = logging.getLogger("tagchain")

_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.05, 1000
_PART_WORDS = 50_000
_SAMPLE_FOR_QUANTISING = 100  # sentences
_WORTH_QUANTISING = 200_000
"""For fewer words than these, trying 8-bit weights costs more time than it saves."""
_QUANTISING_LOSS = 0.0015
_DIGEST = "[0-9a-f]{16}"
_WORK_FILE = re.compile(rf"{_DIGEST}/\.?(teacher\.pt|{_DIGEST}\.conllu)(\.\w+\.partial)?")


class TeacherScore(NamedTuple):
    """On held-out tokens. The words of a token that is split wrongly count as wrong."""

    words: int
    coarse: float  # the accuracy of UPOS, or of plain tags
    whole: float
    words_per_second: float  # of CPU time


def teach(
    corpora: Sequence[Corpus],
    kind: str,
    dev: Corpus | None,
    texts: Sequence[PathLike],
    output: PathLike,
    settings: TeacherSettings,
    work: Path,
    progress: Progress,
) -> TeacherScore:
    """Write the silver text to `output` as CoNLL-U, and return the score of what labelled it.

    Without `dev`, the end of the first corpus is held out. Raises InputError for a teacher that
    cannot be loaded, for text without a sentence, and if no tagged sentence can be held out.
    """
    training, held_out = _split(corpora, kind, dev)
    segmenter = train_segmenter(training, settings.seed)
    # Read first, so that a bad file is not found out after an hour of fine-tuning.
    parts = list(batched(sample_sentences(texts, settings.words, segmenter, progress), _PART_WORDS))
    words = sum(len(sentence) for part in parts for sentence in part)

    sources = [corpus.sha256 for corpus in corpora], dev is None, kind
    folder = work / _digest((sources, settings._replace(words=None)))
    teacher = trained_teacher(training, kind, settings, folder / "teacher.pt", progress)
    progress("Scoring the teacher", 0, 1)
    score = score_teacher(teacher, held_out)
    if words >= _WORTH_QUANTISING and not torch.cuda.is_available():
        quick = quantised(teacher, parts[0][:_SAMPLE_FOR_QUANTISING])
        if (quick_score := score_teacher(quick, held_out)).whole >= score.whole - _QUANTISING_LOSS:
            teacher, score = quick, quick_score
    _log.info(
        f"The teacher gets {score.whole:.2%} of {score.words:,} held-out words right"
        + (f", and {score.coarse:.2%} by UPOS alone." if score.coarse != score.whole else ".")
    )

    paths = [folder / f"{_digest(part)}.conllu" for part in parts]
    for number, (part, path) in enumerate(zip(parts, paths, strict=True)):
        progress("Labelling", number, len(parts))
        if not path.exists():
            write(_numbered(teacher.label(part), number + 1), path, "conllu")
    with data_output(output) as file:
        local = Path(settings.teacher).resolve()
        name = local.name if local.is_dir() else settings.teacher
        file.write(f"{LABELLED_BY}{name}\n".encode())
        for path in paths:
            with path.open("rb") as part_file:
                shutil.copyfileobj(part_file, file)
    return score


def remove_work(work: Path) -> None:
    """Delete the files that `teach` saved in a work folder, and the folder if it has no others."""
    for path in list(work.glob("*/*")):
        if _WORK_FILE.fullmatch(path.relative_to(work).as_posix()):
            path.unlink()
    for folder in [*(each for each in work.iterdir() if re.fullmatch(_DIGEST, each.name)), work]:
        with suppress(OSError):  # it holds something of the user's
            folder.rmdir()


def _split(
    corpora: Sequence[Corpus], kind: str, dev: Corpus | None
) -> tuple[list[list[Sentence]], list[Sentence]]:
    """The corpora to learn from, and the held-out sentences."""
    sentences = [corpus.sentences for corpus in (*corpora, *filter(None, [dev]))]
    if kind == "plain" and scheme_of(corpora):
        sentences = [list(bioes_labels(corpus)) for corpus in sentences]
    if dev:
        held_out = sentences.pop()
    else:
        size = min(_MOST_HELD_OUT, max(1, int(len(sentences[0]) * _HELD_OUT_SHARE)))
        sentences[0], held_out = sentences[0][:-size], sentences[0][-size:]
    if not any(sentences):
        raise InputError(f"{corpora[0].name} has no sentence to spare for scoring; give --dev")
    if not any(any(tags_of(sentence, kind)) for sentence in held_out):
        raise InputError("no held-out word has a tag; give a tagged corpus as --dev")
    return sentences, held_out


def trained_teacher(
    corpora: Sequence[Sequence[Sentence]],
    kind: str,
    settings: TeacherSettings,
    checkpoint: Path,
    progress: Progress,
) -> Teacher:
    """A teacher on the GPU if there is one, fine-tuned from where `checkpoint` stands."""
    transformers.logging.set_verbosity_error()  # it would list the weights that tagging leaves out
    transformers.logging.disable_progress_bar()
    gold, device = read_gold(corpora, kind), "cuda" if torch.cuda.is_available() else "cpu"
    tokens = {token for sentence, _ in gold.sentences for token in token_forms(sentence)}
    torch.manual_seed(settings.seed)
    teacher: Teacher = Teacher(
        settings.teacher, settings.layers, gold.tagset, learn_contractions(corpora), tokens
    ).to(device)
    allowed = torch.from_numpy(gold.allowed).to(device)
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    fine_tune(
        teacher, gold.sentences, allowed, settings.passes, checkpoint, settings.seed, progress
    )
    return teacher


def score_teacher(teacher: Teacher, held_out: Sequence[Sentence]) -> TeacherScore:
    """Its accuracy and speed. Raises InputError if it can read no tagged word of `held_out`."""
    tagset, labeller = teacher.tagset, Labeller(teacher.tagset.kind)
    gold = labeller.label(held_out)
    started = time.process_time()
    found = teacher.label(list(map(token_forms, held_out)))
    seconds = max(time.process_time() - started, 1e-3)  # the clock may be coarse
    coarse = [Label(tag._replace(xpos="_", feats="_"), False) for tag, _ in labeller.labels]
    views = labeller.labels if tagset.kind in ("plain", "xpos") else coarse, labeller.labels
    allowed = [allowed_tags(labels, tagset) for labels in views]
    pairs: list[tuple[int, int]] = []
    words = 0
    for number, ours in found.items():
        sentence, labels = gold[number]
        for token, own in zip(sentence.token_ranges(), ours.token_ranges(), strict=True):
            tagged = [
                w for w in range(token.first, token.end) if labeller.labels[labels[w]] != UNTAGGED
            ]
            words += len(tagged)
            if token.end - token.first == own.end - own.first:
                names = ours.columns["tag"][own.first : own.end]
                pairs += [(labels[w], tagset.numbers[names[w - token.first]]) for w in tagged]
    if not words:
        raise InputError("the teacher can read no tagged held-out sentence; give others as --dev")
    by_coarse, by_whole = (sum(bool(table[pair]) for pair in pairs) / words for table in allowed)
    return TeacherScore(words, by_coarse, by_whole, words / seconds)


def _numbered(sentences: dict[int, Sentence], part: int) -> list[Sentence]:
    for number, sentence in sentences.items():
        text = " ".join(token_forms(sentence))
        sentence.comments = [f"# sent_id = {part}-{number + 1}", f"# text = {text}"]
    return list(sentences.values())


def _digest(value: object) -> str:
    return digest_of(value)[:16]
