"""The errors of long rules alone on hidden forms of French, for each reach."""

import json
from pathlib import Path

from benchmarks.speed.cache import FOLDER
from tagchain.model.settings import Settings
from tagchain.model.store import load_model
from tagchain.tagging.pipeline import Pipeline
from tagchain.training.data.sources import PlainText
from tagchain.training.long_rules.hidden_forms import hidden_form_cases
from tagchain.training.long_rules.paradigms import Paradigms
from tagchain.training.long_rules.stage import errors_of_rules
from tagchain.training.long_rules.symbols import Symbols
from tagchain.training.long_rules.tagged_text import tag_text

LENGTHS = (3, 4, 6, 8, 12)
_KEPT = FOLDER / "rule-length-reach.json"


def errors_by_reach(folder: Path) -> dict[str, list[int]]:
    """For Mood and for Person: the number of cases, and then the errors at each length."""
    if not _KEPT.exists():
        model, paths = load_model("fr"), sorted(folder.glob("raw_fr/*.gz"))
        text = tag_text(Pipeline.of(model), PlainText(paths, model.segmenter))
        symbols, found = Symbols(text, Paradigms(model.morphology, model.tagset)), {}
        for predicted in (["Mood", "Person"], ["Person"]):
            cases = hidden_form_cases(text, symbols.paradigms, predicted[0], seed=0)
            errors = [
                errors_of_rules(text, symbols, predicted, cases, Settings(n)) for n in LENGTHS
            ]
            found[predicted[0]] = [len(cases), *errors]
        FOLDER.mkdir(parents=True, exist_ok=True)
        _KEPT.write_text(json.dumps(found))
    kept: dict[str, list[int]] = json.loads(_KEPT.read_bytes())
    return kept
