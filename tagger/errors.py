"""Errors that a user can cure. The command line prints them as one line."""


class TagchainError(Exception):
    """The base of every error that is not a bug. Its message gives the cause and the cure."""


class InputError(TagchainError, ValueError):
    """A corpus, text, lexicon or setting that cannot be used as it is."""

    @classmethod
    def at(cls, path: object, line: int, problem: str) -> "InputError":
        return cls(f"{path}, line {line}: {problem}")


class ModelError(TagchainError, ValueError):
    """A model that is missing, damaged or unfit for the job."""
