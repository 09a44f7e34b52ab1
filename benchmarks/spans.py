"""Span F1 on three corpora, and a trained chunker against the French grammar."""

from itertools import pairwise
from pathlib import Path

import click

from tagchain import Sentence, Tagger
from tagchain.chunking.chunker import Chunker
from tagchain.chunking.forms import tag_forms
from tagchain.cli.terminal import percent, print_table
from tagchain.core.chunks import token_forms, token_labels, token_tags
from tagchain.corpus.source import Source
from tagchain.corpus.tagged import load_corpus
from tagchain.evaluation.chunks.documents import Document, read_documents
from tagchain.evaluation.chunks.scoring import Evaluation
from tagchain.evaluation.in_use.accuracy import evaluate
from tagchain.evaluation.number_formats import points

from .chunking import UNREAD

# For each corpus, the ending of its files, and the folder of plain text that it is trained with.
CORPORA = {
    "conll2000": ("txt.gz", None),
    "en_uner": ("tsv.gz", "raw_en"),
    "fr_winer": ("tsv.gz", None),
}
FOLDS = 5


@click.command()
@click.argument("corpora", envvar="TAGCHAIN_CORPORA", type=click.Path(exists=True, path_type=Path))
@click.option("--only", type=click.Choice([*CORPORA, "easy"]), multiple=True)
def main(corpora: Path, only: tuple[str, ...]) -> None:
    """Train with the default settings and score on test. CORPORA holds the corpora's folders."""
    for name in only or [*CORPORA, "easy"]:
        if name == "easy":
            _against_the_grammar(read_documents(corpora / name))
        else:
            click.echo(f"{name}: span F1 {percent(_span_f1(corpora, name))}")


def _span_f1(corpora: Path, name: str) -> float | None:
    ending, text = CORPORA[name]
    train, test = (
        load_corpus(corpora / name / f"{s}.{ending}", Source()) for s in ("train", "test")
    )
    texts = sorted((corpora / text).glob("*.txt.gz")) if text else []
    return evaluate(Tagger.train(train.sentences, text=texts), test).tally("span").accuracy


def _against_the_grammar(reference: list[Document]) -> None:
    chunker, tagger = Chunker("fr"), Tagger.load("fr")
    outputs = {
        "grammar": [
            Document(name, chunker.chunk(Sentence(token_forms(each)) for each in sentences))
            for name, sentences in reference
        ],
        "trained on forms": _cross_validated(reference, None),
        "trained on forms and tags": _cross_validated(reference, tagger),
    }
    rows = []
    for title, stems in ("all", [file.stem for file in reference]), ("unread", UNREAD):
        gold, *systems = (
            [f for f in files if f.stem in stems] for files in (reference, *outputs.values())
        )
        evaluation = Evaluation(gold, dict(zip(outputs, systems, strict=True)))
        differences = evaluation.differences()
        for name in outputs:
            gap = differences.get(("grammar", name))
            interval = f"{points(gap.low)} to {points(gap.high)}" if gap else ""
            rows.append((title, name, percent(evaluation.score(name).f1), interval))
    print_table(("Files", "Chunker", "F1", "Less the grammar's, 95%"), rows, text_columns=2)


def _cross_validated(reference: list[Document], tagger: Tagger | None) -> list[Document]:
    """Each fifth of every file is chunked by a model that is trained on the other four."""
    parts = []
    for file in reference:
        examples = [Sentence(token_forms(s), {"chunk": token_labels(s)}) for s in file.sentences]
        for example, tagged in zip(
            examples, tag_forms(examples, tagger, ()) if tagger else (), strict=False
        ):
            example.columns["upos"] = token_tags(tagged)
        cuts = [len(examples) * fold // FOLDS for fold in range(FOLDS + 1)]
        parts.append([examples[first:end] for first, end in pairwise(cuts)])
    outputs = [Document(file.name, []) for file in reference]
    for fold in range(FOLDS):
        others = (part for file in parts for at, part in enumerate(file) if at != fold)
        trained = Tagger.train([example for part in others for example in part])
        for output, file in zip(outputs, parts, strict=True):
            copies = [
                Sentence(s.forms, {"upos": s.columns["upos"]} if tagger else {}) for s in file[fold]
            ]
            trained.tag_batch(copies)
            output.sentences.extend(copies)
    return outputs


if __name__ == "__main__":
    main()
