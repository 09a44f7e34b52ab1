"""pynini is optional: training and tagging work without it."""

from types import ModuleType

from ..errors import TagchainError


def require_pynini() -> ModuleType:
    try:
        import pynini
    except ImportError:
        raise TagchainError(
            "this needs pynini, which pip provides for Linux x86-64 only; "
            "get it with `conda install -c conda-forge pynini`"
        ) from None
    module: ModuleType = pynini
    return module
