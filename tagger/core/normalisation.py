"""One spelling for look-up, whatever the typography. Output always keeps the original."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

NORMALISER_VERSION = 1
"""A model's keys are made from normalised forms, so it records which normaliser made them."""

_PLAIN = str.maketrans(
    dict.fromkeys("’‘ʼ‛", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("‐‑", "-")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
    | {"œ": "oe", "Œ": "Oe", "æ": "ae", "Æ": "Ae"}
)
_MAY_CHANGE = re.compile(r"[^\0-^`-\x7fÀ-ÅÇ-åç-ÿ]")
_DIGIT_GROUP_MARK = re.compile(r"(?<=\d)_(?=\d)")
# Ordering a run of combining marks takes quadratic time, so a long text is composed in pieces,
# which end after an ASCII character that is not a letter where they can.
_PIECE = re.compile(r".{1,200}\Z|.{0,199}[ -@]|.{200}", re.DOTALL)


def composed(text: str, form: Literal["NFC", "NFKC"] = "NFC") -> str:
    """As `unicodedata.normalize`, in linear time."""
    if len(text) <= 200:
        return unicodedata.normalize(form, text)
    return "".join(unicodedata.normalize(form, piece) for piece in _PIECE.findall(text))


def normalise(form: str) -> str:
    """Straighten quotes, undo ligatures, compose accents and make every space plain."""
    if not form.isascii():
        form = composed(form.translate(_PLAIN), "NFKC") or form
    return _DIGIT_GROUP_MARK.sub(" ", form) if "_" in form else form


def normalised(forms: Iterable[str]) -> list[str]:
    """Return `normalise` of each form. Most have only letters of Latin-1, which it leaves alone."""
    may_change = _MAY_CHANGE.search
    return [normalise(form) if may_change(form) else form for form in forms]
