"""Distillation: the teacher's probabilities for real sentences, which the student learns to match.

Both networks answer for words and not for tokens, so their answers to one batch have one shape.
"""

import random
import re
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from corpus import Corpus
from fitting import SEED
from losses import ANCHOR_WEIGHT, OUTLINE_WEIGHT, heads
from network import Answers, Network
from records import ARROWS
from targets import NOT_ENGLISH, EventTarget, Example, encode

BATCH = 32
MAX_LENGTH = 90
CUE = re.compile(r"(?i)\b(if|when|whenever|while|unless|once|upon|where|after|case|only|during)\b")
# Of each source, so that no large one sets the style.
MAX_WITH_CUE = 450
MAX_WITHOUT_CUE = 40
# Above 1, it brings out what the teacher finds second likeliest.
TEMPERATURE = 1.5


@dataclass
class Lesson:
    texts: list[str]
    # For each text, the events at the anchors that the teacher found.
    events: list[list[EventTarget]]
    answers: Answers


def pool(corpus: Corpus) -> list[str]:
    """The real sentences whose causes and effects nobody has labelled."""
    rng, labelled = random.Random(SEED), {record.text for record in corpus.records()}
    texts = [text for text in corpus.causal if text not in labelled]
    for source in corpus.unlabelled + corpus.of_packages:
        for has_cue, most in (True, MAX_WITH_CUE), (False, MAX_WITHOUT_CUE):
            kind = [t for t in source if bool(CUE.search(t)) == has_cue and t not in labelled]
            texts += rng.sample(kind, min(most, len(kind)))
    return list(dict.fromkeys(texts))


@torch.no_grad()
def lessons_of(teacher: Network, texts: list[str]) -> list[Lesson]:
    teacher.eval()
    examples = [(text, encode(teacher.vocabulary, text)) for text in texts]
    examples = [pair for pair in examples if pair[1].words and pair[1].length() <= MAX_LENGTH]
    examples.sort(key=lambda pair: pair[1].length())
    lessons = []
    for start in range(0, len(examples), BATCH):
        part = examples[start : start + BATCH]
        batch = [example for _, example in part]
        states, mask = teacher.word_states(batch)
        first = teacher.answers(batch, states, mask)
        for example, arrow, anchors in zip(batch, first.arrow, first.anchors, strict=True):
            if int(arrow.argmax()) not in (ARROWS.index(None), NOT_ENGLISH):
                example.events = events_at(anchors[: len(example.words)].sigmoid())
        answers = teacher.answers(batch, states, mask)
        lessons.append(Lesson([text for text, _ in part], [e.events for e in batch], answers))
    return lessons


def events_at(anchors: Tensor) -> list[EventTarget]:
    """An event for each word that is likelier than not an anchor, and at least one of each kind."""
    return [
        EventTarget(bool(kind), word, [], 0)
        for kind, chances in enumerate(anchors.T)
        for word in (chances > 0.5).nonzero().flatten().tolist() or [int(chances.argmax())]
    ]


def lesson_loss(student: Network, lesson: Lesson) -> Tensor:
    pairs = zip(lesson.texts, lesson.events, strict=True)
    batch = [Example(encode(student.vocabulary, text).words, events=found) for text, found in pairs]
    own, taught = student(batch), lesson.answers
    known = own.word_mask & torch.tensor([bool(example.events) for example in batch])[:, None]
    total = torch.zeros(())
    for logits, wanted, weight in (
        (own.anchors, taught.anchors, ANCHOR_WEIGHT),
        (own.outline, taught.outline, OUTLINE_WEIGHT),
    ):
        logits, wanted = logits[known] / TEMPERATURE, (wanted[known] / TEMPERATURE).sigmoid()
        total = total + weight * binary_cross_entropy_with_logits(logits, wanted, reduction="sum")
    counted = counted_rows(batch, own)
    for rows, (logits, weight), (wanted, _) in zip(counted, heads(own), heads(taught), strict=True):
        logits, wanted = logits[rows] / TEMPERATURE, (wanted[rows] / TEMPERATURE).softmax(-1)
        total = total + weight * cross_entropy(logits, wanted, reduction="sum")
    return TEMPERATURE**2 * total / len(batch)


def counted_rows(batch: list[Example], answers: Answers) -> list[Tensor]:
    """For each of the `heads`, the rows on which the teacher was trained to answer."""
    every = torch.ones(len(batch), dtype=torch.bool)
    events = [(example, number) for example in batch for number in range(len(example.events))]
    if not events:
        return [every, every]
    lengths = torch.tensor([len(example.words) for example, _ in events])
    is_word = (torch.arange(answers.roles.shape[1]) < lengths[:, None]).flatten()
    is_effect = torch.tensor([example.events[number].is_effect for example, number in events])
    is_joined = ~is_effect & torch.tensor([number > 0 for _, number in events])
    return [every, every, is_word, torch.ones_like(is_effect), is_effect, is_joined, is_joined]
