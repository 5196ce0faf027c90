"""Trains the reader and writes its weights: train.py DATA_FOLDER [--out FOLDER]

The data folder holds train.jsonl and causal-train.csv; dev.jsonl is only watched.
An interrupted run goes on from its checkpoint.
"""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from export import export, round_word_embeddings
from network import ENCODER, Answers, Network, padded
from recombine import Recombiner
from records import Record, load_causal, load_records
from targets import IGNORED, MAX_TOKENS, Example, encode, example_of

SEED = 1
EPOCHS = 12
BATCH = 16
RECOMBINED_PER_EPOCH = 1300
CAUSAL_PER_CLASS_AND_EPOCH = 800
LONGEST_CAUSAL = 80
ENCODER_RATE = 2e-4
HEAD_RATE = 2e-3
WARM_UP = 0.04
UNKNOWN_TOKEN = 100
RARE = 20
WORD_DROPOUT = 0.06


def with_any_ending(record: Record, rng: random.Random) -> Record:
    """A full stop must not be a cue: some sources have none."""
    marked = [end for event in record.events.values() for s in event.values() for _, end in s]
    bare = record.text if len(record.text) in marked else record.text.removesuffix(".")
    return Record(bare + "." * (rng.random() < 0.7), record.rule, record.events)


def in_batches(examples: list[Example], rng: random.Random) -> list[list[Example]]:
    examples = sorted(examples, key=lambda example: len(example.tokens) + 3 * rng.random())
    return [examples[start : start + BATCH] for start in range(0, len(examples), BATCH)]


def epoch_batches(data: Path, tokenizer: Tokenizer, rng: random.Random) -> list[list[Example]]:
    records = load_records(data / "train.jsonl")
    recombiner = Recombiner(records, rng)
    records += [recombiner.sentence() for _ in range(RECOMBINED_PER_EPOCH)]
    examples = [example_of(tokenizer, with_any_ending(record, rng)) for record in records]
    causal = load_causal(data / "causal-train.csv")
    for label in (False, True):
        texts = [text for text, is_causal in causal if is_causal == label]
        for text in rng.sample(texts, CAUSAL_PER_CLASS_AND_EPOCH):
            example, _ = encode(tokenizer, text)
            example.causal = int(label)
            if len(example.tokens) <= LONGEST_CAUSAL:
                examples.append(example)
    examples = [e for e in examples if e.first_tokens and len(e.tokens) <= MAX_TOKENS]
    counts = Counter(token for example in examples for token in example.tokens)
    for example in examples:
        for position in example.first_tokens:
            # Common words carry the logic; the reading should not depend on a rare one.
            if counts[example.tokens[position]] < RARE and rng.random() < WORD_DROPOUT:
                example.tokens[position] = UNKNOWN_TOKEN
    batches = in_batches(examples, rng)
    rng.shuffle(batches)
    return batches


def choices(batch: list[Example], answers: Answers) -> list[tuple[Tensor, Tensor, float]]:
    """Each classifying head's logits, its targets and its weight in the loss."""
    found = [
        (answers.arrow, torch.tensor([example.arrow for example in batch]), 1.0),
        (answers.causal, torch.tensor([example.causal for example in batch]), 1.0),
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


def anchor_targets(batch: list[Example], answers: Answers) -> tuple[Tensor, Tensor]:
    wanted = torch.zeros_like(answers.anchors)
    for row, example in enumerate(batch):
        for event in example.events:
            wanted[row, event.anchor, int(event.is_effect)] = 1
    known = answers.word_mask & torch.tensor([bool(example.events) for example in batch])[:, None]
    return wanted, known


def loss(batch: list[Example], answers: Answers) -> Tensor:
    wanted, known = anchor_targets(batch, answers)
    total = 0.7 * binary_cross_entropy_with_logits(
        answers.anchors[known], wanted[known], reduction="sum"
    )
    for logits, targets, weight in choices(batch, answers):
        total = total + weight * cross_entropy(logits, targets, reduction="sum")
    return total / BATCH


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
        anchored = bool(((answers.anchors > 0) == anchor_targets([example], answers)[0]).all())
        arrows += not misses[0]
        anchors += bool(example.events) and anchored
        whole += bool(example.events) and anchored and not any(misses)
    conditionals = sum(bool(example.events) for example in examples)
    return (
        f"arrow {arrows / len(examples):.3f}, anchors {anchors / conditionals:.3f}, "
        f"exact to the word {whole / conditionals:.3f}"
    )


def train(data: Path, out: Path, checkpoint: Path) -> None:
    torch.manual_seed(SEED)
    tokenizer = Tokenizer.from_pretrained(ENCODER)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(out / "tokenizer.json"), pretty=False)
    network = Network()
    round_word_embeddings(network)
    encoder = [p for p in network.encoder.parameters() if p.requires_grad]
    heads = [p for name, p in network.named_parameters() if not name.startswith("encoder.")]
    optimiser = torch.optim.AdamW([{"params": encoder}, {"params": heads}], fused=True)
    dev = [example_of(tokenizer, record) for record in load_records(data / "dev.jsonl")]

    done = 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    for epoch in range(done, EPOCHS):
        started = time.monotonic()
        torch.manual_seed(SEED + epoch)
        batches = epoch_batches(data, tokenizer, random.Random(SEED + epoch))
        network.train()
        for step, batch in enumerate(batches):
            progress = (epoch + (step + 1) / len(batches)) / EPOCHS
            share = min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
            for group, rate in zip(optimiser.param_groups, (ENCODER_RATE, HEAD_RATE), strict=True):
                group["lr"] = rate * share
            optimiser.zero_grad()
            torch.autograd.backward(loss(batch, network(batch)))
            torch.nn.utils.clip_grad_norm_(encoder + heads, 2.0)
            optimiser.step()
        torch.save((epoch + 1, network.state_dict(), optimiser.state_dict()), checkpoint)
        export(network, out / "reader.gguf")
        seconds = time.monotonic() - started
        print(f"epoch {epoch + 1} ({seconds:.0f} s): {watch(network, dev)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent.parent / "weights")
    parser.add_argument("--checkpoint", type=Path, default=Path("reader-checkpoint.pt"))
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    torch.set_flush_denormal(True)
    arguments.out.mkdir(parents=True, exist_ok=True)
    train(arguments.data, arguments.out, arguments.checkpoint)
