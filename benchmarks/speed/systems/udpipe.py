"""UDPipe 1: a tagger of UPOS alone for given words, and the whole pipeline for raw text."""

import re
from collections.abc import Callable
from pathlib import Path

from ufal import udpipe

from benchmarks.speed.systems import UDPIPE, UDPIPE_PIPELINE, BatchTagger, TaggedSentences

_UPOS = re.compile(r"^\d+\t[^\t]*\t[^\t]*\t([^\t]*)", re.MULTILINE)


def train(sentences: TaggedSentences, path: Path) -> None:
    blocks = (
        "".join(f"{n}\t{word}\t_\t{tag}" + "\t_" * 6 + "\n" for n, (word, tag) in enumerate(s, 1))
        for s in sentences
    )
    _train("\n".join(blocks) + "\n", UDPIPE.settings, path)


def load(path: Path) -> BatchTagger:
    # One call on one string, rather than a call through the bindings for each word.
    process = load_pipeline(path, "horizontal")

    def tag(sentences: list[list[str]]) -> list[list[str]]:
        # This format writes a space inside a word as a no-break space.
        lines = "\n".join(map("\t".join, sentences)).replace(" ", "\u00a0")
        return [_UPOS.findall(block) for block in process(lines).rstrip("\n").split("\n\n")]

    return tag


def train_pipeline(conllu: str, path: Path) -> None:
    """Learn tokens, sentences, UPOS, XPOS, FEATS and lemmas, as the bundled `en` has."""
    _train(conllu, UDPIPE_PIPELINE.settings, path)


def load_pipeline(path: Path, input_format: str = "tokenize") -> Callable[[str], str]:
    """Return a function from text to tagged CoNLL-U."""
    model = udpipe.Model.load(str(path))

    def process(text: str) -> str:
        error = udpipe.ProcessingError()
        tagger, parser = udpipe.Pipeline.DEFAULT, udpipe.Pipeline.NONE
        conllu = udpipe.Pipeline(model, input_format, tagger, parser, "conllu").process(text, error)
        _check(error)
        return conllu

    return process


def _train(conllu: str, settings: dict[str, str], path: Path) -> None:
    reader = udpipe.InputFormat.newConlluInputFormat()
    reader.setText(conllu)
    sentences, held_out, error = udpipe.Sentences(), udpipe.Sentences(), udpipe.ProcessingError()
    while reader.nextSentence(sentence := udpipe.Sentence(), error):
        sentences.append(sentence)
    _check(error)
    options = settings["tokenizer"], settings["tagger"], udpipe.Trainer.NONE
    model = udpipe.Trainer.train("morphodita_parsito", sentences, held_out, *options, error)
    _check(error)
    path.write_bytes(model)


def _check(error: udpipe.ProcessingError) -> None:
    if error.occurred():
        raise RuntimeError(f"UDPipe: {error.message}")
