"""The teacher: a large encoder under the reader's heads, in a folder of the standard layout.

That is config.json, tokenizer.json, and model.safetensors with the heads beside the encoder.
"""

import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import save
from torch import Tensor
from transformers import AutoModel

from corpus import Corpus
from epochs import Diet, batches
from fitting import SEED, Schedule, fit
from losses import labelled_loss, watch
from network import Network
from records import Record
from targets import example_of
from vocabulary import whole_vocabulary
from weights import write_files

ENCODER = "FacebookAI/roberta-base"
DIET = Diet(
    batch=20, written=700, foreign=40, share_of_plain=0.35, share_of_causal=0.35, specialises_from=2
)
EPOCHS = 4
RATE = 7e-5
# The lowest layers change little in fine-tuning, so leaving them saves a fifth of the time.
SHARE_FROZEN = 1 / 3
HEADS = "reader."
# Those that ../src/standard_encoder.rs runs.
ARCHITECTURES = ("bert", "distilbert", "roberta", "xlm-roberta")


def untrained(encoder: str) -> Network:
    torch.manual_seed(SEED)
    model = AutoModel.from_pretrained(encoder, attn_implementation="eager").float()
    if model.config.model_type not in ARCHITECTURES:
        raise SystemExit(f"{encoder} is none of these kinds: {', '.join(ARCHITECTURES)}")
    # Nothing reads the pooler, which only some encoders have.
    model.pooler = None
    parameters = list(model.parameters())
    for parameter in parameters[: int(SHARE_FROZEN * len(parameters))]:
        parameter.requires_grad = False
    return Network(model, whole_vocabulary(encoder))


def train_teacher(encoder: str, corpus: Corpus, dev: list[Record], checkpoint: Path) -> Network:
    network, corpus = untrained(encoder), replace(corpus, further=[])
    # Without real sentences, the model-written ones are all that there is to learn from.
    diet = DIET if corpus.real else replace(DIET, written=len(corpus.written))

    def draw(epoch: int, rng: random.Random) -> list[Callable[[], Tensor]]:
        drawn = batches(corpus, network.vocabulary, diet, epoch, rng)
        return [partial(labelled_loss, network, batch) for batch in drawn]

    watched = [example_of(network.vocabulary, record) for record in dev]
    for line in fit(network, draw, Schedule(EPOCHS, RATE, checkpoint)):
        print(f"teacher, {line}: {watch(network, watched)}", flush=True)
    return network


def write_teacher(network: Network, folder: Path) -> None:
    """The encoder's tensors keep their usual names, so that any tool opens the folder."""
    stored = {
        name.removeprefix("encoder.") if name.startswith("encoder.") else HEADS + name: tensor
        for name, tensor in network.state_dict().items()
    }
    files = {
        "config.json": network.encoder.config.to_json_string(use_diff=False).encode(),
        "tokenizer.json": network.vocabulary.tokenizer.to_str().encode(),
        "model.safetensors": save(stored, {"format": "pt"}),
    }
    write_files(folder, files)
