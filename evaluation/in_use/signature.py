"""One line that says how a score was made, so that two scores can be told comparable or not."""

from collections.abc import Iterable

from tagchain import __version__

_DIGEST_LENGTH = 8


def signature(**settings: object) -> str:
    return "|".join(
        f"{key}:{value}" for key, value in (settings | {"version": __version__}).items()
    )


def short(digests: Iterable[str]) -> str:
    return ",".join(digest[:_DIGEST_LENGTH] for digest in digests)
