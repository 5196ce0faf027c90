"""Writes the network as quantised GGUF, which candle reads."""

from pathlib import Path

import gguf
import numpy as np
import torch

from network import Network
from targets import MAX_TOKENS

WORD_EMBEDDINGS = "encoder.embeddings.word_embeddings.weight"
POSITION_EMBEDDINGS = "encoder.embeddings.position_embeddings.weight"
FOUR_BITS = gguf.GGMLQuantizationType.Q4_0
EIGHT_BITS = gguf.GGMLQuantizationType.Q8_0
SMALLEST_QUANTISED = 20_000


def round_word_embeddings(network: Network) -> None:
    """Done before training, so that the layers learn the values that are shipped."""
    weight = network.encoder.embeddings.word_embeddings.weight
    rounded = gguf.dequantize(gguf.quantize(weight.detach().numpy(), FOUR_BITS), FOUR_BITS)
    weight.data = torch.from_numpy(rounded)


def export(network: Network, path: Path) -> None:
    writer = gguf.GGUFWriter(path, "reqwalk-reader")
    for name, tensor in network.state_dict().items():
        values = np.ascontiguousarray(
            tensor[:MAX_TOKENS] if name == POSITION_EMBEDDINGS else tensor
        )
        if values.size < SMALLEST_QUANTISED:
            writer.add_tensor(name, values)
        else:
            kind = FOUR_BITS if name == WORD_EMBEDDINGS else EIGHT_BITS
            writer.add_tensor(name, gguf.quantize(values, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
