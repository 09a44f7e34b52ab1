"""What `tagchain info` says of a model."""

from dataclasses import asdict
from typing import Any

import numpy as np

from .model import Model
from .rules import Rules


def describe(model: Model) -> dict[str, Any]:
    """Plain values, fit for JSON."""
    return {
        "tagchain_version": model.version,
        "tagset": model.tagset.kind,
        "tags": model.tagset.names,
        **asdict(model.settings),
        "states": sum(map(_state_count, model.rules)),
        "acceptors": [each.name for each in model.rules],
        "finite_state": model.has_finite_state,
        "known_forms": len(model.lexicon.vocabulary()),
        "contractions": len(model.contractions.by_token) + len(model.contractions.endings),
        "lemmas": model.lemmatiser is not None,
        "sources": [origin._asdict() for origin in model.origins],
        "rules": [row._asdict() for row in model.rule_table()],
    }


def _state_count(rules: Rules) -> int:
    return int(np.count_nonzero(np.diff(rules.weighted.trie.first_children())))
