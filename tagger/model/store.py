"""Save a model, and load one by its path or its bundled name."""

from pathlib import Path

from ..errors import ModelError
from ..files import PathLike, atomic_output
from ..storage.container import pack_fields, read_fields
from ..storage.section import Section
from .model import Model

BUNDLED = ("en", "fr")


def locate_model(name: PathLike) -> Path:
    """A bundled name always means the bundled model; a file so named is reached as `./fr`."""
    if name in BUNDLED:
        return Path(__file__).parents[1] / "bundled" / f"{name}.model"
    return Path(name)


def load_model(name: PathLike) -> Model:
    path = locate_model(name)
    if not path.exists() or path.is_dir():
        raise ModelError(
            f"{name} is neither a model file nor a bundled model ({', '.join(BUNDLED)})"
        )
    try:
        return Model.from_section(Section(read_fields(path)))
    except ModelError as error:
        raise ModelError(f"{name} {error}") from None


def save_model(model: Model, path: PathLike) -> None:
    with atomic_output(path) as file:
        file.write(pack_fields(model.to_fields()))
