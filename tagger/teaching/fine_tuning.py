"""Fine-tune a teacher on gold sentences, saving often enough to resume after a kill."""

import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

import torch

from ..core.chunks import token_forms
from ..errors import InputError
from ..files import atomic_output
from ..progress import Progress
from ..training.data.gold import GoldSentence
from .teacher import Teacher, by_length

_BATCH_PIECES = 320
_ENCODER_RATE, _HEAD_RATE = 1e-4, 1.5e-3
_WARM_UP = 0.06
_SECONDS_BETWEEN_SAVES = 180


def fine_tune(
    teacher: Teacher,
    sentences: Sequence[GoldSentence],
    allowed: torch.Tensor,
    passes: int,
    checkpoint: Path,
    seed: int,
    progress: Progress,
) -> None:
    """Train with AdamW, whose rate rises and then falls. `checkpoint` holds the steps done."""
    encoded = teacher.encode([token_forms(sentence) for sentence, _ in sentences])
    if not encoded:
        raise InputError("every sentence is too long for the teacher; cut the corpus's sentences")
    random, batches = Random(seed), []
    for _ in range(passes):
        groups = by_length(random.sample(encoded, len(encoded)), _BATCH_PIECES)
        batches += random.sample(groups, len(groups))

    trained = {name: each for name, each in teacher.named_parameters() if each.requires_grad}
    of_encoder = [each for name, each in trained.items() if name.startswith("encoder.")]
    of_head = [each for name, each in trained.items() if not name.startswith("encoder.")]
    optimiser = torch.optim.AdamW([{"params": of_encoder}, {"params": of_head}], fused=True)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
        try:
            teacher.load_state_dict(saved["weights"], strict=False)
        except RuntimeError:
            raise InputError(
                f"{checkpoint} was saved for other tags or readings, perhaps by another version "
                "of tagchain; delete it to start again"
            ) from None
        if (done := saved["steps"]) < len(batches):
            optimiser.load_state_dict(saved["optimiser"])

    teacher.train()
    saved_at = time.monotonic()
    for step in range(done, len(batches)):
        progress("Fine-tuning the teacher", step, len(batches))
        share = (step + 0.5) / len(batches)
        for group, rate in zip(optimiser.param_groups, (_ENCODER_RATE, _HEAD_RATE), strict=True):
            group["lr"] = rate * min(share / _WARM_UP, (1 - share) / (1 - _WARM_UP))
        torch.manual_seed(seed + step)  # so that a resumed run drops out the same units
        optimiser.zero_grad()
        loss = teacher.loss(batches[step], sentences, allowed) / _BATCH_PIECES
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0, foreach=True)
        optimiser.step()
        is_last = step + 1 == len(batches)
        if is_last or time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
            moments = None if is_last else optimiser.state_dict()
            with atomic_output(checkpoint) as file:
                torch.save({"steps": step + 1, "weights": trained, "optimiser": moments}, file)
            saved_at = time.monotonic()
    teacher.eval()
