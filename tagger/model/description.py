"""What `tagchain info` says of a model."""

from dataclasses import asdict
from typing import Any

import numpy as np

from .model import Model


def describe(model: Model) -> dict[str, Any]:
    """Plain values, fit for JSON."""
    return {
        "tagchain_version": model.version,
        "tagset": model.tagset.kind,
        "tags": model.tagset.names,
        **asdict(model.settings),
        "states": int(np.count_nonzero(np.diff(model.rules.trie.first_children()))),
        "known_forms": len(model.lexicon.vocabulary()),
        "contractions": len(model.contractions.by_token) + len(model.contractions.endings),
        "lemmas": model.lemmatiser is not None,
        "sources": [origin._asdict() for origin in model.origins],
        "rules": [row._asdict() for row in model.rule_table()],
    }
