"""The libraries of the extra `tables`, which need not be installed."""

from importlib import import_module
from typing import Any

from ...errors import TagchainError


def require(module: str, purpose: str) -> Any:
    """The module. Raises TagchainError, which says how to install it, if it is not there."""
    try:
        return import_module(module)
    except ImportError:
        package = module.partition(".")[0]
        raise TagchainError(f"{purpose} needs {package}: pip install {package}") from None
