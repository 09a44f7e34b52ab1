import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora. A test that asks for it is skipped without one."""
    folder = os.environ.get("TAGCHAIN_CORPORA")
    if not folder:
        pytest.skip("TAGCHAIN_CORPORA is not set")
    return Path(folder)
