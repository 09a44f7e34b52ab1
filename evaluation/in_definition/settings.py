"""What a study of rules measures. The command imports this for its help, so it is light."""

from dataclasses import dataclass

from tagchain import defaults
from tagchain.errors import InputError

MAX_Q = 1000
MAX_SAMPLED_Q = 50
MAX_SAMPLES = 10_000
MAX_SUCCESSIONS = 250_000_000  # about 20 million words at the default q, and 5 GB


@dataclass(frozen=True)
class StudySettings:
    max_p: int = 20  # the longest rules that are chained, if `max_q` leaves room for them
    max_q: int = 30  # the longest successions that they simulate
    threshold: float = 0.99
    part: int | float = 0.1  # Ta: that many first sentences, or (a float) that share of them
    halvings: int = 4  # the measures are also taken on the first half, quarter...
    samples: int = 5
    sample_at: tuple[tuple[int, int], ...] = ()  # by default (3, 5) and at the optimal length
    seed: int = defaults.SEED

    def __post_init__(self) -> None:
        share = isinstance(self.part, float)
        checks = {
            f"--max-p must be from 1 to {MAX_Q - 1}": 1 <= self.max_p < MAX_Q,
            f"--max-q must be from 2 to {MAX_Q}": 2 <= self.max_q <= MAX_Q,
            "--threshold must be a share, such as 0.99 or 99%": 0 <= self.threshold <= 1,
            "--part must be a number of sentences, such as 100, or a share, such as 10%": (
                0 < self.part <= 1 if share else self.part > 0
            ),
            "--halvings must be from 0 to 30": 0 <= self.halvings <= 30,
            f"--samples must be from 0 to {MAX_SAMPLES}": 0 <= self.samples <= MAX_SAMPLES,
            f"--sample-at P,Q needs 0 < P < Q, and Q at most --max-q and {MAX_SAMPLED_Q}": all(
                0 < p < q <= min(self.max_q, MAX_SAMPLED_Q) for p, q in self.sample_at
            ),
            "--seed must not be negative": self.seed >= 0,
        }
        for problem, holds in checks.items():
            if not holds:
                raise InputError(problem)

    @property
    def chained_lengths(self) -> range:
        return range(1, min(self.max_p + 1, self.max_q))

    def part_size(self, sentences: int) -> int:
        return self.part if isinstance(self.part, int) else max(1, round(self.part * sentences))
