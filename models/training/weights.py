"""A model folder: tokenizer.json, and reader.safetensors with its matrices rounded.

Each row of a matrix is whole multiples of one step, stored a byte each. Few of the 256 values
occur, so the gzip of `cargo package`, and git, keep about half of each byte.
"""

from pathlib import Path

import torch
from safetensors.torch import load_file, save
from tokenizers import Tokenizer
from torch import Tensor
from transformers import BertConfig, BertModel

from network import Network
from targets import MAX_TOKENS
from vocabulary import Vocabulary

FORMAT = 1
WIDTH = 384
WORD_EMBEDDINGS = "encoder.embeddings.word_embeddings.weight"
# As shares of a row's root mean square.
STEP = 0.3
EMBEDDING_STEP = 0.4
# Smaller matrices take the finest step that fits.
LARGE = 100_000
ZERO = 128
# More would overflow in AVX2's products of bytes.
MAX_STEPS = 63


def small_network(vocabulary: Vocabulary) -> Network:
    """The only shape that such a folder can have. ../src/small_encoder.rs has the same."""
    shape = BertConfig(
        vocab_size=vocabulary.tokenizer.get_vocab_size(),
        hidden_size=WIDTH,
        num_hidden_layers=6,
        intermediate_size=4 * WIDTH,
        max_position_embeddings=MAX_TOKENS,
        attention_probs_dropout_prob=0.0,
        attn_implementation="eager",
    )
    return Network(BertModel(shape, add_pooling_layer=False), vocabulary)


def rounded(matrix: Tensor, step: float) -> tuple[Tensor, Tensor]:
    """The multiples, and the step of each row."""
    typical, largest = matrix.square().mean(1, True).sqrt(), matrix.abs().amax(1, True)
    steps = torch.maximum(step * typical, largest / MAX_STEPS).clamp(min=1e-6).half()
    return (matrix / steps).round().clamp(-MAX_STEPS, MAX_STEPS), steps


def round_word_embeddings(network: Network) -> None:
    """Done before training, so that the layers learn the values that are shipped."""
    weight = network.get_parameter(WORD_EMBEDDINGS)
    multiples, steps = rounded(weight.data, EMBEDDING_STEP)
    weight.data = multiples * steps


def write_model(network: Network, folder: Path, step: float = STEP) -> None:
    stored = {"format": torch.tensor(FORMAT, dtype=torch.uint8)}
    for name, tensor in network.state_dict().items():
        if tensor.dim() == 1:
            stored[name] = tensor.half()
        else:
            tensor_step = (
                EMBEDDING_STEP if name == WORD_EMBEDDINGS else step * (tensor.numel() > LARGE)
            )
            multiples, steps = rounded(tensor, tensor_step)
            stored |= {name: (multiples + ZERO).to(torch.uint8), f"{name}_step": steps}
    tokenizer = network.vocabulary.tokenizer.to_str().encode()
    write_files(folder, {"reader.safetensors": save(stored), "tokenizer.json": tokenizer})


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        draft = folder / f"{name}.draft"
        draft.write_bytes(content)
        draft.replace(folder / name)


def read_model(folder: Path) -> Network:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    stored = load_file(folder / "reader.safetensors")
    network = small_network(Vocabulary(tokenizer))
    values = {name: stored[name].float() for name in network.state_dict()}
    for name in values:
        if (steps := stored.get(f"{name}_step")) is not None:
            values[name] = (values[name] - ZERO) * steps
    network.load_state_dict(values)
    return network
