"""Save a model, and load one by its path, its bundled name or the name it was installed under."""

import re
from pathlib import Path

from ..errors import ModelError
from ..files import PathLike, atomic_output
from ..storage.container import is_model_file, pack_fields, read_fields
from ..storage.section import Section
from .model import Model

BUNDLED = ("en", "fr")
_LANGUAGE_OR_TREEBANK = re.compile(r"[a-z]{2,3}(_[a-z0-9]+)?")


def installed_folder() -> Path:
    """Where `tagchain install` keeps its models, each as NAME.model."""
    import platformdirs

    return platformdirs.user_data_path("tagchain") / "models"


def locate_model(name: PathLike) -> Path:
    """The bundled model of that name, or else the file, or else the installed model.

    A file with a bundled name is reached as `./fr`. A language's code also finds a model that was
    installed under the name of a treebank, if that is the language's only one.
    """
    if name in BUNDLED:
        return Path(__file__).parents[1] / "bundled" / f"{name}.model"
    if _could_be_installed(name) and not Path(name).is_file():
        for pattern in f"{name}.model", f"{name}_*.model":
            if len(found := list(installed_folder().glob(pattern))) == 1:
                return found[0]
    return Path(name)


def _could_be_installed(name: PathLike) -> bool:
    return isinstance(name, str) and _LANGUAGE_OR_TREEBANK.fullmatch(name) is not None


def load_model(name: PathLike) -> Model:
    """Raises ModelError if there is no such model, or it is damaged. Nothing is downloaded."""
    path = locate_model(name)
    if not path.exists() or path.is_dir():
        installed = ", ".join(sorted(file.stem for file in installed_folder().glob("*.model")))
        problem = f"{name} is neither a model file nor a bundled model ({', '.join(BUNDLED)})"
        if installed:
            problem += f" nor an installed one ({installed})"
        if _could_be_installed(name):
            raise ModelError(f"{problem}; to get it, run `tagchain install {name}`")
        raise ModelError(f"{problem}; for other languages, see `tagchain install --list`")
    try:
        return Model.from_section(Section(read_fields(path)))
    except ModelError as error:
        raise ModelError(f"{name} {error}") from None


def check_model_path(path: PathLike) -> None:
    """Raise ModelError if saving a model to `path` would replace a file that is not a model."""
    if Path(path).is_file() and Path(path).stat().st_size and not is_model_file(path):
        raise ModelError(f"{path} exists and is not a model; name another file, or delete it first")


def save_model(model: Model, path: PathLike) -> None:
    """Write a model whole or not at all. Raises ModelError as `check_model_path` does."""
    check_model_path(path)
    with atomic_output(path) as file:
        file.write(pack_fields(model.to_fields()))
