"""How far the network's answers are from the labels."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from network import Answers, Network, padded
from records import ROLES
from targets import IGNORED, Example

# Of the training sentences. Added in training only, so that 0.5 divides a balanced set.
CAUSAL_SHARES = torch.tensor([0.72, 0.28])


def choices(batch: list[Example], answers: Answers) -> list[tuple[Tensor, Tensor, float]]:
    """Each classifying head's logits, its targets and its weight in the loss."""
    found = [
        (answers.arrow, torch.tensor([example.arrow for example in batch]), 1.0),
        (answers.causal + CAUSAL_SHARES.log(), torch.tensor([e.causal for e in batch]), 1.0),
    ]
    if events := [event for example in batch for event in example.events]:
        roles = padded([event.roles for event in events], IGNORED)
        found += [
            (answers.roles.flatten(0, 1), roles.flatten(), 0.12),
            (answers.logic[:, 0:2], torch.tensor([e.flipped for e in events]), 0.7),
            (answers.logic[:, 2:4], torch.tensor([e.otherwise for e in events]), 0.7),
            (answers.logic[:, 4:6], torch.tensor([e.joined_by_or for e in events]), 1.0),
            (answers.logic[:, 6:], torch.tensor([e.depth for e in events]), 1.0),
        ]
    return found


def word_targets(batch: list[Example], answers: Answers) -> tuple[Tensor, Tensor]:
    anchors, outline = torch.zeros_like(answers.anchors), torch.zeros_like(answers.outline)
    for row, example in enumerate(batch):
        for event in example.events:
            anchors[row, event.anchor, int(event.is_effect)] = 1
            words = [word for word, role in enumerate(event.roles) if role]
            columns = [event.is_effect * len(ROLES) + event.roles[word] - 1 for word in words]
            outline[row, words, columns] = 1
    return anchors, outline


def loss(batch: list[Example], answers: Answers) -> Tensor:
    anchors, outline = word_targets(batch, answers)
    known = answers.word_mask & torch.tensor([bool(example.events) for example in batch])[:, None]
    total = torch.zeros(())
    for logits, wanted, weight in (answers.anchors, anchors, 0.7), (answers.outline, outline, 0.06):
        missed = binary_cross_entropy_with_logits(logits[known], wanted[known], reduction="sum")
        total = total + weight * missed
    for logits, targets, weight in choices(batch, answers):
        total = total + weight * cross_entropy(logits, targets, reduction="sum")
    return total / len(batch)


@torch.no_grad()
def watch(network: Network, examples: list[Example]) -> str:
    """A rough view of progress. The real figures come from `cargo reqwalk read`."""
    network.eval()
    arrows = anchors = whole = 0
    for example in examples:
        answers = network([example])
        misses = [
            int(((logits.argmax(-1) != targets) & (targets != IGNORED)).sum())
            for logits, targets, _ in choices([example], answers)
        ]
        anchored = bool(((answers.anchors > 0) == word_targets([example], answers)[0]).all())
        arrows += not misses[0]
        anchors += bool(example.events) and anchored
        whole += bool(example.events) and anchored and not any(misses)
    conditionals = sum(bool(example.events) for example in examples)
    return (
        f"arrow {arrows / len(examples):.3f}, anchors {anchors / conditionals:.3f}, "
        f"exact to the word {whole / conditionals:.3f}"
    )
