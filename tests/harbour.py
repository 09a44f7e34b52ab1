"""A three-sentence treebank, a model that knows it by heart, and the command line."""

from functools import cache
from pathlib import Path

from click.testing import CliRunner

from tagchain import Tagger
from tagchain.cli.main import main
from tagchain.corpus.reading import read

HARBOUR = Path(__file__).parents[1] / "docs" / "examples" / "harbour.conllu"
PROSE = "Il va au port. Les bateaux dorment. Le marin ferme la porte."


@cache
def harbour_tagger():
    return Tagger.train(list(read(HARBOUR)) * 20, n=3, tagset="upos+feats")


def run(*arguments, input=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
