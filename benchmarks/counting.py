"""`tagchain rules`, whole, against `collections.Counter` on the same n-grams of Brown."""

import gzip
import os
import sys
from collections import Counter
from pathlib import Path

PROGRAM = "from benchmarks.counting import count_ngrams; count_ngrams()"
LONGEST = 30
ROUNDS = 3


def count_ngrams() -> None:
    """The peer, at its quickest: tuple slices, and only one length's table kept at a time."""
    sentences = []
    for path in sys.argv[1:]:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            sentences += [
                tuple(sys.intern(item.rpartition("/")[2]) for item in line.split())
                for line in lines
            ]
    for n in range(1, LONGEST + 1):
        print(n, len(Counter(s[i : i + n] for s in sentences for i in range(len(s) - n + 1))))


def main() -> None:
    # Imported here, so that the peer's process does not pay for them.
    from benchmarks.speed.processes import (
        TAGCHAIN_COMMAND,
        keep_children_to_one_thread,
        run_command,
    )

    paths = sorted(Path(os.environ.get("TAGCHAIN_CORPORA", ""), "brown").glob("*.txt.gz"))
    if not paths:
        sys.exit("Set TAGCHAIN_CORPORA to the folder that holds brown/.")
    keep_children_to_one_thread()
    commands = {
        "tagchain rules": [TAGCHAIN_COMMAND, "rules", "--json", *paths],
        f"Counter, lengths 1 to {LONGEST}": [sys.executable, "-c", PROGRAM, *paths],
    }
    # The two alternate, so that a busy machine slows both. The best round also skips compilation.
    rounds = [[run_command(command) for command in commands.values()] for _ in range(ROUNDS)]
    ours, peer = (min(costs, key=lambda c: c.cpu_seconds) for costs in zip(*rounds, strict=True))
    for name, cost in zip(commands, (ours, peer), strict=True):
        print(f"{name}: {cost.cpu_seconds:.1f} s of CPU, {cost.peak_bytes / 1e6:,.0f} MB at peak")
    print(f"Time ratio: {ours.cpu_seconds / peer.cpu_seconds:.2f}")


if __name__ == "__main__":
    main()
