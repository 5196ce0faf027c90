"""The student: the small network that is shipped. It learns from labels, and then lessons too."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from transformers import BertModel

from corpus import Corpus
from epochs import Diet, batches
from fitting import SEED, Schedule, fit
from lessons import Lesson, lesson_loss
from losses import labelled_loss, watch
from network import Network
from records import Record
from targets import MAX_TOKENS, example_of
from vocabulary import pruned
from weights import round_word_embeddings, small_network

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
DIET = Diet(
    batch=24,
    written=3500,
    foreign=120,
    share_of_plain=0.6,
    share_of_causal=1 / 3,
    specialises_from=1,
)
EPOCHS = 8
RATE = 2.5e-4
# From this epoch on, the lessons take the place of a half of the labels.
TAUGHT_FROM = 5


def untrained(corpus: Corpus) -> Network:
    records = corpus.written + corpus.real + corpus.corrected
    texts = [record.text for record in records] + list(corpus.causal)
    vocabulary, tokens = pruned(ENCODER, texts + [t for part in corpus.unlabelled for t in part])
    weights = BertModel.from_pretrained(ENCODER, add_pooling_layer=False).state_dict()
    for table, rows in (("word", tokens), ("position", list(range(MAX_TOKENS)))):
        name = f"embeddings.{table}_embeddings.weight"
        weights[name] = weights[name][rows]
    torch.manual_seed(SEED)
    network = small_network(vocabulary)
    network.encoder.load_state_dict(weights)
    round_word_embeddings(network)
    return network


def train_student(
    corpus: Corpus, lessons: list[Lesson], dev: list[Record], checkpoint: Path
) -> Network:
    network = untrained(corpus)

    def draw(epoch: int, rng: random.Random) -> list[Callable[[], Tensor]]:
        drawn = batches(corpus, network.vocabulary, DIET, epoch, rng)
        losses = [partial(labelled_loss, network, batch) for batch in drawn]
        if epoch < TAUGHT_FROM:
            return list(losses)
        # Each lesson is left out of one of the three epochs.
        due = [lesson for number, lesson in enumerate(lessons) if number % 3 != epoch % 3]
        taught = [partial(lesson_loss, network, lesson) for lesson in due]
        mixed = [*losses[::2], *taught]
        return rng.sample(mixed, len(mixed))

    watched = [example_of(network.vocabulary, record) for record in dev]
    for line in fit(network, draw, Schedule(EPOCHS, RATE, checkpoint)):
        print(f"student, {line}: {watch(network, watched)}", flush=True)
    return network
