"""How far the network's answers are from the labels."""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from network import Answers, Network, padded
from records import ROLES
from targets import IGNORED, Example

# Of the training sentences. Added in training only, so that 0.5 divides a balanced set.
CAUSAL_SHARES = torch.tensor([0.72, 0.28])


ANCHOR_WEIGHT = 0.7
OUTLINE_WEIGHT = 0.06


def heads(answers: Answers) -> list[tuple[Tensor, float]]:
    """Each classifying head's logits, and its weight in the loss."""
    found = [(answers.arrow, 1.0), (answers.causal + CAUSAL_SHARES.to(answers.causal).log(), 1.0)]
    if len(answers.logic):
        flipped, otherwise, joined_by_or, depth = answers.logic.tensor_split([2, 4, 6], 1)
        found += [(answers.roles.flatten(0, 1), 0.12), (flipped, 0.7), (otherwise, 0.7)]
        found += [(joined_by_or, 1.0), (depth, 1.0)]
    return found


def choices(batch: list[Example], answers: Answers) -> list[tuple[Tensor, Tensor, float]]:
    """The same, with each head's targets."""
    targets = [torch.tensor([e.arrow for e in batch]), torch.tensor([e.causal for e in batch])]
    if events := [event for example in batch for event in example.events]:
        targets.append(padded([event.roles for event in events], IGNORED).flatten())
        targets += torch.tensor(
            [[e.flipped, e.otherwise, e.joined_by_or, e.depth] for e in events]
        ).T
    pairs = zip(heads(answers), targets, strict=True)
    return [(logits, wanted, weight) for (logits, weight), wanted in pairs]


def word_targets(batch: list[Example], answers: Answers) -> tuple[Tensor, Tensor]:
    anchors, outline = torch.zeros_like(answers.anchors), torch.zeros_like(answers.outline)
    for row, example in enumerate(batch):
        for event in example.events:
            anchors[row, event.anchor, int(event.is_effect)] = 1
            words = [word for word, role in enumerate(event.roles) if role]
            columns = [event.is_effect * len(ROLES) + event.roles[word] - 1 for word in words]
            outline[row, words, columns] = 1
    return anchors, outline


def labelled_loss(network: Network, batch: list[Example]) -> Tensor:
    answers = network(batch)
    anchors, outline = word_targets(batch, answers)
    known = answers.word_mask & torch.tensor([bool(example.events) for example in batch])[:, None]
    total = torch.zeros(())
    for logits, wanted, weight in (
        (answers.anchors, anchors, ANCHOR_WEIGHT),
        (answers.outline, outline, OUTLINE_WEIGHT),
    ):
        missed = binary_cross_entropy_with_logits(logits[known], wanted[known], reduction="sum")
        total = total + weight * missed
    for logits, targets, weight in choices(batch, answers):
        total = total + weight * cross_entropy(logits, targets, reduction="sum")
    return total / len(batch)


@torch.no_grad()
def watch(network: Network, examples: list[Example]) -> str:
    """A rough view of progress. The real figures come from `cargo reqwalk read`."""
    network.eval()
    if not examples:
        return "done"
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
