"""The training loop. It is seeded, and an interrupted run goes on from its checkpoint."""

import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

SEED = 1
WARM_UP = 0.03
HEADS_FASTER = 10

# For an epoch, what gives the loss of each of its batches.
Draw = Callable[[int, random.Random], list[Callable[[], Tensor]]]


@dataclass
class Schedule:
    epochs: int
    rate: float
    checkpoint: Path | None = None


def fit(network: nn.Module, draw: Draw, schedule: Schedule) -> Iterator[str]:
    """Yields a line after each epoch."""
    torch.set_flush_denormal(True)
    learning = [(name, p) for name, p in network.named_parameters() if p.requires_grad]
    encoder = [p for name, p in learning if "encoder." in name]
    heads = [p for name, p in learning if "encoder." not in name]
    optimiser = torch.optim.AdamW([{"params": encoder}, {"params": heads}], fused=True)
    done = 0
    if schedule.checkpoint and schedule.checkpoint.exists():
        done, weights, moments = torch.load(schedule.checkpoint)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    for epoch in range(done, schedule.epochs):
        started = time.monotonic()
        torch.manual_seed(SEED + epoch)
        batches = draw(epoch, random.Random(SEED + epoch))
        network.train()
        for step, loss in enumerate(batches):
            progress = (epoch + (step + 1) / len(batches)) / schedule.epochs
            rate = schedule.rate * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
            for group, factor in zip(optimiser.param_groups, (1, HEADS_FASTER), strict=True):
                group["lr"] = rate * factor
            optimiser.zero_grad()
            torch.autograd.backward(loss())
            torch.nn.utils.clip_grad_norm_(encoder + heads, 2.0)
            optimiser.step()
        if schedule.checkpoint:
            draft = schedule.checkpoint.with_suffix(".draft")
            torch.save((epoch + 1, network.state_dict(), optimiser.state_dict()), draft)
            draft.replace(schedule.checkpoint)
        yield f"epoch {epoch + 1} of {schedule.epochs} ({time.monotonic() - started:.0f} s)"
