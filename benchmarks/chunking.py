"""The French chunker: F1 on the EASy reference files, and its time against the tagger's."""

import gc
import time
from collections.abc import Callable
from pathlib import Path

import click

from tagchain import Sentence, Tagger
from tagchain.chunking.chunker import Chunker
from tagchain.cli.terminal import percent, print_table
from tagchain.core.batch import batched
from tagchain.corpus.reading import read
from tagchain.evaluation.chunks.baseline import baseline_documents
from tagchain.evaluation.chunks.documents import Document, read_documents
from tagchain.evaluation.chunks.scoring import CRITERIA, Evaluation

# The grammar was written without reading these. Keep it so.
UNREAD = ("general_elda", "litteraire_3", "oral_delic_3")
RUNS = 3


@click.command()
@click.argument("corpora", envvar="TAGCHAIN_CORPORA", type=click.Path(exists=True, path_type=Path))
@click.option("-m", "--model", default="fr", show_default=True)
def main(corpora: Path, model: str) -> None:
    """Score the chunker from forms alone, and time it. CORPORA holds easy and fr_gsd."""
    files = read_documents(corpora / "easy")
    unread = [file for file in files if file.stem in UNREAD]
    parts = {
        "all reference files": files,
        "read": [file for file in files if file.stem not in UNREAD],
        "unread": unread,
        **{f"unread: {file.stem}": [file] for file in unread},
        "guide": read_documents(corpora / "easy" / "guide"),
    }
    chunker = Chunker(model)
    print_table(
        ("Files", "Chunks", *CRITERIA, "baseline, strict"),
        [(name, *_scores(part, chunker, model)) for name, part in parts.items()],
    )
    click.echo()
    forms = [sentence.forms for file in files for sentence in file.sentences]
    words = [sentence.forms for sentence in read(corpora / "fr_gsd" / "train.tsv.gz")]
    print_table(
        ("Input", "Forms", "Tagging, s", "With chunking, s", "Ratio"),
        [(name, *_times(text, model)) for name, text in (("EASy", forms), ("GSD train", words))],
    )


def _scores(reference: list[Document], chunker: Chunker, model: str) -> list[str]:
    forms = (Sentence(sentence.forms) for file in reference for sentence in file.sentences)
    systems = {
        "grammar": [Document("grammar", chunker.chunk(forms))],
        "baseline": baseline_documents(reference, model=model),
    }
    evaluation = Evaluation(reference, systems)
    scores = [evaluation.score("grammar", name) for name in CRITERIA]
    scores.append(evaluation.score("baseline"))
    return [f"{scores[0].reference:,}", *(percent(score.f1) for score in scores)]


def _times(text: list[list[str]], model: str) -> list[str]:
    """The best of a few runs, each with a new tagger and chunker that have seen no word."""

    def seconds(work: Callable[[list[Sentence]], object]) -> float:
        sentences = [Sentence(list(forms)) for forms in text]
        gc.collect()
        start = time.process_time()
        for batch in batched(sentences):
            work(batch)
        return time.process_time() - start

    def tagging() -> float:
        tagger = Tagger.load(model)
        tagger.annotate("Prêt.")
        return seconds(lambda batch: tagger.tag_batch(batch, expand=True))

    runs = [(tagging(), seconds(Chunker(model).chunk)) for _ in range(RUNS)]
    alone, both = map(min, zip(*runs, strict=True))
    return [f"{sum(map(len, text)):,}", f"{alone:.3f}", f"{both:.3f}", f"{both / alone:.2f}"]


if __name__ == "__main__":
    main()
