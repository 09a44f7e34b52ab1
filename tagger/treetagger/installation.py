"""A folder that TreeTagger's clients take for an installation."""

import json
import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import InputError
from ..files import PathLike, atomic_output
from ..model.store import BUNDLED, load_model, locate_model
from ..tagging.pipeline import Pipeline
from .conversion import TREETAGGER, Conversion, language_of
from .stand_in import StandIn

_MARK = "Written by `tagchain treetagger`"
"""Every file of ours says this near its start, so that no other is ever replaced."""
_MARK_BYTES = 200
_ABBREVIATIONS = ("leading", "trailing")
_NOT_OURS = (
    "is not a parameter file from `tagchain treetagger`; TreeTagger's own cannot be read, "
    "so name lib/english.par or lib/french.par of that folder"
)


def install(folder: PathLike, models: Sequence[PathLike], command: Sequence[str]) -> list[str]:
    """Lay out the folder for the bundled models, or for those given, and return their languages.

    `command` starts the stand-in's programs. Raises InputError if the folder holds a file that
    this function did not write, or if a model is neither English nor French.
    """
    if os.name != "posix":
        raise InputError("the stand-in for TreeTagger is a shell script, which Windows cannot run")
    folder = Path(folder).absolute()
    if folder.exists() and (stranger := next(_strangers(folder), None)):
        raise InputError(f"{folder} holds other files, such as {stranger}; name a new folder")
    files = {"bin/tree-tagger": _script(command, "tree-tagger")}
    files["cmd/utf8-tokenize.perl"] = _script(command, "tokenize", str(folder / "lib"))
    languages: list[str] = []
    for name in models or BUNDLED:
        model = load_model(name)
        if (language := language_of(model)) in languages:
            raise InputError(f"{name} is a second model for {language.title()}; give one for each")
        languages.append(language)
        place = str(name) if name in BUNDLED else str(locate_model(name).absolute())
        parameters = f"lib/{language}.par"
        files[parameters] = json.dumps({"about": _MARK, "model": place, "tags": TREETAGGER}) + "\n"
        files[f"cmd/tree-tagger-{language}"] = _script(command, "script", str(folder / parameters))
        lists = model.segmenter.conventions.lists
        words = sorted({word for kind in _ABBREVIATIONS for word in lists.get(kind, ())})
        words += ["m"] if language == "french" else []
        listed = "".join(f"{word}.\n{word.title()}.\n" for word in words)
        for suffix in "", "-utf8":  # clients differ on the name
            files[f"lib/{language}-abbreviations{suffix}"] = f"# {_MARK}\n{listed}"
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        with atomic_output(folder / path) as file:
            file.write(os.fsencode(text) if text.startswith("#!") else text.encode())
        if text.startswith("#!"):
            (folder / path).chmod((folder / path).stat().st_mode | 0o111)
    return languages


def _strangers(folder: Path) -> Iterator[Path]:
    for path in [folder] if folder.is_file() else folder.rglob("*"):
        if path.is_symlink() or not (path.is_dir() or _is_ours(path)):
            yield path.relative_to(folder.parent if path == folder else folder)


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _MARK.encode() in file.read(_MARK_BYTES)


def _script(command: Sequence[str], *arguments: str) -> str:
    return f'#!/bin/sh\n# {_MARK}\nexec {shlex.join([*command, *arguments])} "$@"\n'


def open_parameters(path: PathLike) -> StandIn:
    """The model and table that a `.par` file names. Raises InputError if it is not one of ours."""
    try:
        with Path(path).open("rb") as file:
            fields = json.loads(file.readline(1 << 16))
        name, tags = str(fields["model"]), str(fields["tags"])
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} {_NOT_OURS}") from None
    model = load_model(name)
    return StandIn(Pipeline.of(model), Conversion.load(tags, model))
