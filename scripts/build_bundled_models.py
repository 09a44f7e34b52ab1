"""Rebuild the bundled models from the corpora in TAGCHAIN_CORPORA.

    python -m scripts.build_bundled_models [en] [fr]

This takes hours, most of them the teachers'. Each stage is saved in a cache folder, so a run
that was stopped goes on where it was. A model's stages are made again when their data or recipe
has changed. After a change to the code, name the first stage that it bears on with --redo.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import click
import platformdirs

from scripts import bundled_corpora
from scripts.bundled_text import only_public, public_tokens, without_slips, write_plain_text
from scripts.english_dictionary import write_english_dictionary
from scripts.french_dictionary import write_french_dictionary
from scripts.imperatives import imperatives
from tagchain.cli.terminal import progress_bar
from tagchain.core.chunks import token_forms
from tagchain.corpus.reading import read
from tagchain.corpus.tagged import Corpus
from tagchain.corpus.writing import write
from tagchain.files import atomic_output, digest_of, open_text, sha256
from tagchain.model.model import Model
from tagchain.model.settings import Settings
from tagchain.model.store import BUNDLED, load_model, locate_model, save_model
from tagchain.progress import Progress
from tagchain.segmentation.conventions import Conventions
from tagchain.segmentation.segmenter import Segmenter
from tagchain.segmentation.training import train_segmenter
from tagchain.spelling.spelling import Spelling
from tagchain.teaching.settings import TeacherSettings
from tagchain.training.candidates import with_candidates
from tagchain.training.data.silver import open_silver
from tagchain.training.data.sources import PlainText, Sources
from tagchain.training.learning.projections import Grain, Plan, RulePlans
from tagchain.training.learning.recipe import Recipe
from tagchain.training.long_rules.stage import with_long_rules
from tagchain.training.trainer import train_model
from tagchain.training.without_context import FiniteStateRecipe, with_finite_state
from tagchain.training.writing import with_conventions, with_spelling


class Language(NamedTuple):
    kind: str
    corpora: Callable[[Path], list[Corpus]]
    splitting: slice  # of the corpora: those that are punctuated as people write
    lexicon: str
    write_dictionary: Callable[[Path, Path], None]
    teacher_corpora: Callable[[Path], tuple[list[Corpus], Corpus]]
    teacher: TeacherSettings
    earlier_teacher: str  # which labelled the silver text that comes with the corpora
    imperatives: int  # how many such clauses are made up
    recipe: Recipe
    left_out: str  # templates, parted by commas
    finite_state: FiniteStateRecipe  # its sizes keep the export, with any long rules, under 40 MB


CACHE = platformdirs.user_cache_path("tagchain") / "bundled"
STAGES = ("context", "writing", "finite-state", "long-rules", "candidates")
MOST_BYTES = 20_000_000
# Fewer weights keep a model small and quick to load, and fewer states keep its search in a table.
RECIPE = Recipe(
    silver_passes=3,
    negligible=0.02,
    most_weights=3_600_000,
    most_states=2000,
    scale_slope=0.0,
    sure_margin=2.0,
    finite_state=False,
    long_rules=False,
    candidates=False,
)
# With word classes and millions of silver words, these templates add time and no accuracy.
NEEDLESS = """
    trigram#0, trigram#1, trigram#2, trigram#3, trigram#4, trigram#5, trigram#6, trigram#7,
    prefix5, suffix6, stem3, seen.fine#4, folded.fine#4, outside.fine#4, outside.other#3
"""
NEEDLESS_IN_FRENCH = f"""{NEEDLESS},
    lower@-1 lower@1, lower@-1 folded.coarse, folded.coarse lower@1, lower@-1 outside.coarse,
    outside.all lower@1, folded.coarse folded.coarse@1, outside.coarse@-1 outside.coarse,
    shape@-1 shape, shape shape@1, case@-2 case@-1 case case@1, case@-1 case folded.coarse,
    case folded.coarse case@1
"""
WITHOUT_CONTEXT = Recipe(
    passes=10,
    averaged_passes=5,
    silver_passes=2,
    rule_rate=0.12,
    rule_dropout=0.15,
    first_alone=0.07,
    dropout=0.2,
    margin=1.5,
    lexicon_share=0.1,
    negligible=0.02,
    scale=0.7,
    scale_slope=0.0,
)
ENGLISH_RULES = RulePlans(
    others=(
        Plan("word before", Grain(1000, 0, True), Grain(150, 25, True), 1, 1000),
        Plan("word after", Grain(200, 25, True), Grain(600, 0, True), 2, 350),
        Plan("phrases", Grain(300, 0, True), Grain(0, 12, True), 3, 3500),
        Plan("skeleton", Grain(skips_modifiers=True), Grain(60, 25), 4, 600),
    )
)
FRENCH_RULES = RulePlans(
    others=(
        Plan("word before", Grain(800, 0, True), Grain(70, 60, True), 1, 800),
        Plan("word after", Grain(80, 30, True), Grain(500, 0, True), 2, 180),
        Plan("phrases", Grain(200, 20, True), Grain(0, 20, True), 3, 2000),
        Plan("skeleton", Grain(skips_modifiers=True), Grain(30, 40), 4, 500),
    )
)
LANGUAGES = {
    "en": Language(
        "all",
        bundled_corpora.english_corpora,
        slice(2),
        "en_lexicons",
        write_english_dictionary,
        bundled_corpora.english_teacher_corpora,
        TeacherSettings("FacebookAI/roberta-base", passes=2, seed=1),
        "distilbert/distilroberta-base",
        14_000,
        RECIPE._replace(passes=16, averaged_passes=8, dropout=0.3, scale=0.66, most_states=6000),
        NEEDLESS,
        FiniteStateRecipe(WITHOUT_CONTEXT, ENGLISH_RULES, 4_000_000, 4, most_forms=110_000),
    ),
    "fr": Language(
        "upos+feats",
        bundled_corpora.french_corpora,
        slice(None),
        "lefff/lefff-3.4.mlex.gz",
        write_french_dictionary,
        bundled_corpora.french_teacher_corpora,
        TeacherSettings("FacebookAI/xlm-roberta-base", passes=2, seed=1),
        "FacebookAI/xlm-roberta-base",
        30_000,
        # Joint dropout spares a third of the words their joint features. English loses by it.
        RECIPE._replace(passes=18, averaged_passes=12, silver_passes=4, joint_dropout=0.3),
        NEEDLESS_IN_FRENCH,
        FiniteStateRecipe(WITHOUT_CONTEXT, FRENCH_RULES, 3_000_000, 4, most_forms=65_000),
    ),
}
_log = logging.getLogger("tagchain")


@dataclass
class Build:
    name: str
    language: Language
    folder: Path  # of the corpora
    cache: Path
    words: int  # that the teacher labels
    progress: Progress

    def model(self, redo: str | None = None) -> Path:
        """The finished model. Stages in the cache are not made again, except from `redo` on."""
        data = [c.sha256 for c in self.corpora], sha256(self.dictionary), sha256(self.silver)
        steps = (
            (self._with_context, (data, self.language.recipe, self.language.left_out)),
            (self._with_writing, list(map(sha256, self._conventions))),
            (self._with_finite_state, self.language.finite_state),
            (self._with_long_rules, ()),
            (self._with_candidates, ()),
        )
        path, is_stale = Path(), False
        for stage, (step, inputs) in zip(STAGES, steps, strict=True):
            earlier = path
            path = self.cache / f"{stage}-{digest_of((earlier.name, inputs))[:12]}.model"
            is_stale = is_stale or stage == redo or not path.exists()
            _log.info(f"{self.name}: {'making' if is_stale else 'found'} {path}")
            if is_stale:
                # Later stages go at once, or a run stopped here would take them for finished.
                for later in STAGES[STAGES.index(stage) :]:
                    for old in self.cache.glob(f"{later}-*.model"):
                        old.replace(old.with_suffix(".superseded"))
                save_model(step(earlier), path)
        return path

    @cached_property
    def corpora(self) -> list[Corpus]:
        return self.language.corpora(self.folder)

    @cached_property
    def edited_texts(self) -> list[Path]:
        return self._texts(f"raw_{self.name}", "")

    @cached_property
    def informal_texts(self) -> list[Path]:
        return self._texts(f"raw_{self.name}_informal", "informal-")

    def _texts(self, source_folder: str, prefix: str) -> list[Path]:
        sources = sorted((self.folder / source_folder).glob("*.txt.gz"))
        if not sources:
            raise click.ClickException(f"{self.folder / source_folder} has no .txt.gz file")
        paths = [self.cache / f"{prefix}{source.stem}" for source in sources]
        for source, path in zip(sources, paths, strict=True):
            if not path.exists():
                write_plain_text(source, path, self.folder)
        return paths

    @cached_property
    def dictionary(self) -> Path:
        """Made anew each time, as it takes seconds and follows the script that converts it."""
        path = self.cache / f"{self.name}-dictionary.tsv"
        self.language.write_dictionary(self.folder / self.language.lexicon, path)
        return path

    @cached_property
    def silver(self) -> Path:
        """What the teacher makes of the edited and the informal text, in equal shares by file."""
        path = self.cache / f"silver-{self.words}.conllu.gz"
        if not path.exists():
            from tagchain.teaching.teach import teach

            corpora, dev = self.language.teacher_corpora(self.folder)
            texts, work = self.edited_texts + self.informal_texts, self.cache / "teaching"
            settings = self.language.teacher._replace(words=self.words)
            teach(corpora, self.language.kind, dev, texts, path, settings, work, self.progress)
        return path

    @cached_property
    def _teacher_segmenter(self) -> Segmenter:
        corpora, _ = self.language.teacher_corpora(self.folder)
        return train_segmenter([each.sentences for each in corpora], self.language.teacher.seed)

    @cached_property
    def public(self) -> set[str]:
        """In lower case, the tokens that a model may keep."""
        tokens = public_tokens(self.edited_texts, self.informal_texts, self._teacher_segmenter)
        tokens.update(line.partition("\t")[0].lower() for line in open_text(self.dictionary))
        sentences = bundled_corpora.sentences_of(self.corpora)
        return tokens | {token.lower() for each in sentences for token in token_forms(each)}

    @cached_property
    def public_informal_text(self) -> Path:
        """It is saved as tokens, so that no other splitter makes new forms of it."""
        path, segmenter = self.cache / "informal.tok", self._teacher_segmenter
        sentences = (
            each for text in self.informal_texts for each in read(text, segmenter=segmenter)
        )
        write(only_public(sentences, self.public), path, "tokens")
        return path

    @property
    def _conventions(self) -> list[Path]:
        folder = Path(__file__).parent / "conventions"
        return [folder / f"{self.name}.toml", folder / f"{self.name}.spelling.toml"]

    def _with_context(self, _: Path) -> Model:
        language, taught = self.language, open_silver(self.silver)
        silver = [
            taught._replace(sentences=only_public(without_slips(taught.sentences), self.public))
        ]
        for path in self.folder.glob(f"silver/{self.name}.*"):
            silver.append(open_silver(path)._replace(teacher=language.earlier_teacher))
        silver.append(imperatives(self.corpora[0].sentences, self.dictionary, language.imperatives))
        texts = [*self.edited_texts, self.public_informal_text]
        sources = Sources(None, [self.dictionary], texts, silver)
        recipe = language.recipe, [name.strip() for name in language.left_out.split(",")]
        return train_model(self.corpora, language.kind, Settings(), sources, self.progress, *recipe)

    def _with_writing(self, earlier: Path) -> Model:
        """Only edited text is taken to be well spelt."""
        sentences, (splitting, spelling) = [c.sentences for c in self.corpora], self._conventions
        punctuated, conventions = sentences[self.language.splitting], Conventions.read(splitting)
        model = with_conventions(load_model(earlier), sentences, punctuated, conventions)
        text = PlainText(self.edited_texts, model.segmenter)
        return with_spelling(model, sentences, text, Spelling.read(spelling))

    def _with_finite_state(self, earlier: Path) -> Model:
        model = load_model(earlier)
        text = PlainText([*self.edited_texts, self.public_informal_text], model.segmenter)
        return with_finite_state(
            model, self.corpora, text, self.progress, self.language.finite_state
        )

    def _with_long_rules(self, earlier: Path) -> Model:
        """These take their labels from spelling, so they learn from edited text alone."""
        model = load_model(earlier)
        return with_long_rules(model, PlainText(self.edited_texts, model.segmenter), self.progress)

    def _with_candidates(self, earlier: Path) -> Model:
        model = load_model(earlier)
        text = PlainText([*self.edited_texts, self.public_informal_text], model.segmenter)
        return with_candidates(model, [c.sentences for c in self.corpora], text, self.progress)


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(BUNDLED))
@click.option(
    "--corpora",
    envvar="TAGCHAIN_CORPORA",
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@click.option("--cache", type=click.Path(file_okay=False, path_type=Path), default=CACHE)
@click.option(
    "--output",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder for the models.  [default: that of the bundled ones]",
)
@click.option("--words", default=4_000_000, help="How many words each teacher labels.")
@click.option("--teacher", help="Another encoder, for a trial with a --cache of its own.")
@click.option("--redo", type=click.Choice(STAGES), help="Make this stage and the later ones again.")
def main(
    names: tuple[str, ...],
    corpora: Path,
    cache: Path,
    output: Path | None,
    words: int,
    teacher: str | None,
    redo: str | None,
) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    _log.setLevel(logging.INFO)
    for name in names or BUNDLED:
        language = LANGUAGES[name]
        if teacher:
            language = language._replace(teacher=language.teacher._replace(teacher=teacher))
        (cache / name).mkdir(parents=True, exist_ok=True)
        with progress_bar() as progress:
            built = Build(name, language, corpora, cache / name, words, progress).model(redo)
        if (size := built.stat().st_size) > MOST_BYTES:
            raise click.ClickException(
                f"{built} has {size:,} bytes; lower the recipe's most_weights"
            )
        path = output / f"{name}.model" if output else locate_model(name)
        with atomic_output(path) as file:
            file.write(built.read_bytes())
        click.echo(f"Wrote {path}: {size:,} bytes.")


if __name__ == "__main__":
    main()
