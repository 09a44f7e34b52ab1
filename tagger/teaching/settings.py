"""What a user may choose of a teacher. This module needs no torch."""

from typing import NamedTuple


class TeacherSettings(NamedTuple):
    teacher: str = "FacebookAI/xlm-roberta-base"  # a name on the Hugging Face hub, or a folder
    layers: int | None = None  # keep only the encoder's first ones
    passes: int = 3
    words: int | None = None  # of plain text to label; by default all of it
    seed: int = 0
