"""What `tagchain info` says of a model."""

from dataclasses import asdict
from typing import Any

import numpy as np

from tagchain.fst.projected_rules import ProjectedRules

from .finite_state import Rules
from .model import Model


def describe(model: Model) -> dict[str, Any]:
    """Plain values, fit for JSON."""
    return {
        "tagchain_version": model.version,
        "tagset": model.tagset.kind,
        "tags": model.tagset.names,
        **asdict(model.settings),
        "states": _state_count(model.rules),
        "finite_state": model.has_finite_state,
        "known_forms": len(model.lexicon.vocabulary()),
        "contractions": len(model.contractions.by_token) + len(model.contractions.endings),
        "lemmas": model.lemmatiser is not None,
        "sources": [origin._asdict() for origin in model.origins],
        "rules": [row._asdict() for row in model.rule_table()],
    }


def _state_count(rules: Rules) -> int:
    if isinstance(rules, ProjectedRules):
        return len(rules.memory.parent)
    return int(np.count_nonzero(np.diff(rules.trie.first_children())))
