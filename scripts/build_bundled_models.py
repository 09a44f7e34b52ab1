"""Rebuild the bundled models from the corpora in TAGCHAIN_CORPORA.

    python -m scripts.build_bundled_models [--words N] [en] [fr]

The stages are plain text, the dictionary, the teacher with its silver text, and training. All but
the last save to a cache folder, so a run that was stopped goes on where it was.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import platformdirs

from scripts import bundled_corpora
from scripts.english_dictionary import write_english_dictionary
from scripts.french_dictionary import write_french_dictionary
from scripts.orders import orders
from tagchain.cli.terminal import progress_bar
from tagchain.corpus.tagged import Corpus
from tagchain.model.model import Model
from tagchain.model.settings import Settings
from tagchain.model.store import BUNDLED, locate_model, save_model
from tagchain.progress import Progress
from tagchain.segmentation.conventions import Conventions
from tagchain.segmentation.training import train_segmenter
from tagchain.segmentation.words.contractions import learn_contractions
from tagchain.teaching.settings import TeacherSettings
from tagchain.training.data.penalties import are_penalties
from tagchain.training.data.silver import Silver, open_silver
from tagchain.training.data.sources import Sources
from tagchain.training.learning.recipe import Recipe
from tagchain.training.trainer import train_model


class Language(NamedTuple):
    kind: str
    corpora: Callable[[Path], list[Corpus]]
    splitting: slice  # of the corpora: those that are punctuated as people write
    lexicon: str
    write_dictionary: Callable[[Path, Path], None]
    lesson: Callable[[Path], tuple[list[Corpus], Corpus]]
    teacher: TeacherSettings
    recipe: Recipe
    is_quickened: bool = False


CACHE = platformdirs.user_cache_path("tagchain") / "bundled"
# Fewer weights keep a model small and quick to load. Each scale calibrates it best on `dev`.
RECIPE = Recipe(
    passes=10,
    averaged_passes=5,
    silver_passes=3,
    negligible=0.02,
    most_weights=2_800_000,
    scale_slope=0.0,
)
SURE_MARGIN, SHARPENING = 2.0, 1.22
LANGUAGES = {
    "en": Language(
        "all",
        bundled_corpora.english_corpora,
        slice(2),
        "en_lexicons",
        write_english_dictionary,
        bundled_corpora.english_lesson,
        TeacherSettings("distilbert/distilroberta-base", passes=2, seed=1),
        RECIPE._replace(scale=0.54),
        is_quickened=True,
    ),
    "fr": Language(
        "upos+feats",
        bundled_corpora.french_corpora,
        slice(None),
        "lefff/lefff-3.4.mlex.gz",
        write_french_dictionary,
        bundled_corpora.french_lesson,
        TeacherSettings("FacebookAI/xlm-roberta-base", layers=8, passes=1, seed=1),
        RECIPE._replace(scale=0.72),
    ),
}


class Build(NamedTuple):
    name: str
    folder: Path  # of the corpora
    cache: Path
    progress: Progress

    @property
    def language(self) -> Language:
        return LANGUAGES[self.name]

    def texts(self) -> list[Path]:
        sources = sorted((self.folder / f"raw_{self.name}").glob("*.txt.gz"))
        for source in sources:
            if not (self.cache / source.stem).exists():
                bundled_corpora.write_plain_text(source, self.cache / source.stem, self.folder)
        return [self.cache / source.stem for source in sources]

    def dictionary(self) -> Path:
        """Made anew each time, as it takes seconds and follows the script that converts it."""
        path = self.cache / f"{self.name}-dictionary.tsv"
        self.language.write_dictionary(self.folder / self.language.lexicon, path)
        return path

    def silver(self, words: int) -> list[Silver]:
        """Our teacher's text, and any that the folder has from the same encoder, in UPOS."""
        path, teacher = self.cache / f"silver-{words}.conllu.gz", self.language.teacher
        if not path.exists():
            from tagchain.teaching.teach import teach

            corpora, dev = self.language.lesson(self.folder)
            lesson = corpora, self.language.kind, dev, self.texts()
            settings = teacher._replace(words=words)
            teach(*lesson, path, settings, self.cache / "teaching", self.progress)
        given = map(open_silver, self.folder.glob(f"silver/{self.name}.*"))
        return [open_silver(path), *(each._replace(teacher=teacher.teacher) for each in given)]

    def model(self, corpora: Sequence[Corpus], silver: Sequence[Silver]) -> Model:
        language, dictionary, settings = self.language, self.dictionary(), Settings()
        made_up = orders(corpora[0].sentences, dictionary)
        sources = Sources(None, [dictionary], self.texts(), [*silver, made_up])
        model = train_model(
            corpora, language.kind, settings, sources, self.progress, language.recipe
        )
        model = quickened(model) if language.is_quickened else model
        conventions = Conventions.read(Path(__file__).parent / "conventions" / f"{self.name}.toml")
        sentences = [corpus.sentences for corpus in corpora]
        words = [form for form, _ in model.morphology.transducer]
        return replace(
            model,
            contractions=learn_contractions(sentences, conventions),
            segmenter=train_segmenter(
                sentences[language.splitting], settings.seed, conventions, words
            ),
        )


def quickened(model: Model) -> Model:
    """With a narrower sure margin, more words are spared their joint features.

    The scores of those words are less sure, and larger weights calibrate the model again.
    """
    weights, search = model.lexicon.weights, model.search
    larger = np.round(weights.weight * SHARPENING).astype(np.int16)
    weights = weights._replace(weight=np.where(are_penalties(weights), weights.weight, larger))
    return replace(
        model,
        lexicon=replace(model.lexicon, weights=weights),
        rules=[model.rules[0].scaled(SHARPENING), *model.rules[1:]],
        search=search._replace(pruning=search.pruning._replace(sure_margin=SURE_MARGIN)),
    )


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(BUNDLED))
@click.option(
    "--corpora",
    envvar="TAGCHAIN_CORPORA",
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    default=CACHE,
)
@click.option("--words", default=4_000_000, help="How many words each teacher labels.")
def main(names: tuple[str, ...], corpora: Path, cache: Path, words: int) -> None:
    for name in names or BUNDLED:
        (cache / name).mkdir(parents=True, exist_ok=True)
        with progress_bar() as progress:
            build = Build(name, corpora, cache / name, progress)
            model = build.model(build.language.corpora(corpora), build.silver(words))
        save_model(model, locate_model(name))
        click.echo(f"{name}: {len(model.tagset)} tags, {locate_model(name).stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
