"""A finite-state part-of-speech tagger."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .core.sentence import Sentence
    from .errors import TagchainError
    from .tagger import Tagger

__all__ = ["Sentence", "TagchainError", "Tagger"]
__version__ = "0.3.0"

# This file runs before every command, `--help` included, so nothing is imported until asked for.
_HOMES = {
    "Sentence": "tagchain.core.sentence",
    "TagchainError": "tagchain.errors",
    "Tagger": "tagchain.tagger",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'tagchain' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
