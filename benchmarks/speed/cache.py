"""Peers' slow trainings, kept between runs in the user's cache folder."""

import ast
import hashlib
import json
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import platformdirs

from benchmarks.speed.measurements import Training
from benchmarks.speed.systems import System
from benchmarks.speed.texts import Data

FOLDER = platformdirs.user_cache_path("tagchain") / "benchmarks"


def cached_training(
    system: System, data: Data, train: Callable[[Path], Training]
) -> tuple[Path, Training]:
    """The model, and what training it cost. `train` is called only if none is kept."""
    model = FOLDER / f"{system.module}-{_key(system, data)}.model"
    record = model.with_suffix(".json")
    # The record is written last, so an interrupted training is done again.
    if not (record.exists() and model.exists()):
        FOLDER.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps(train(model)._asdict()))
    return model, Training(**json.loads(record.read_text()))


def _key(system: System, data: Data) -> str:
    recipe = system.settings, version(system.distribution), data.tagset, data.limit, data.every
    digest = hashlib.sha256(repr(recipe).encode())
    adapter = Path(__file__).with_name("systems") / f"{system.module}.py"
    # The adapter's code holds features and options; its comments and layout do not count.
    digest.update(ast.unparse(ast.parse(adapter.read_bytes())).encode())
    for path in data.paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
