"""One spelling for look-up, whatever the typography. Output always keeps the original."""

import re
import unicodedata

NORMALISER_VERSION = 1
"""A model's keys are made from normalised forms, so it records which normaliser made them."""

_PLAIN = str.maketrans(
    dict.fromkeys("’‘ʼ‛", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("‐‑", "-")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
    | {"œ": "oe", "Œ": "Oe", "æ": "ae", "Æ": "Ae"}
)
_DIGIT_GROUP_MARK = re.compile(r"(?<=\d)_(?=\d)")


def normalise(form: str) -> str:
    """Straighten quotes, undo ligatures, compose accents and make every space plain."""
    if not form.isascii():
        form = unicodedata.normalize("NFKC", form.translate(_PLAIN)) or form
    return _DIGIT_GROUP_MARK.sub(" ", form) if "_" in form else form
