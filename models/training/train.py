"""Trains the reader and writes a model folder.

With --data it starts from the public encoder, as the shipped model did. Without, it adapts the
shipped model to the --extra files, which takes minutes.
"""

import argparse
import json
from functools import partial
from pathlib import Path

import torch

from corpus import own_corpus, whole_corpus
from corrections import load_corrections
from epochs import batches
from fitting import SEED, Schedule, fit
from losses import watch
from marks import load_marked
from network import ENCODER, Network
from records import Record, load_records
from targets import example_of
from vocabulary import pruned
from weights import read_model, round_word_embeddings, write_model

SHIPPED = Path(__file__).parent.parent / "weights"
# Of the project's own sentences in each epoch of an adaptation, so that the rest is not forgotten.
REHEARSED = 500


def load_extra(path: Path) -> list[Record]:
    loaders = {".toml": load_corrections, ".jsonl": load_records}
    return loaders.get(path.suffix.lower(), load_marked)(path)


def train(data: Path, extra: list[Record], out: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    corpus = whole_corpus(data, work)
    corpus.corrected = extra
    # A run that goes on from its checkpoint keeps its vocabulary, even if the data has grown.
    texts = work / "vocabulary-texts.json"
    if not texts.exists():
        texts.write_text(json.dumps(corpus.texts()))
    tokenizer, tokens = pruned(ENCODER, json.loads(texts.read_text()))
    network = Network(len(tokens))
    network.take_pretrained(tokens)
    round_word_embeddings(network)
    dev = [example_of(tokenizer, record) for record in load_records(data / "dev.jsonl")]
    schedule = Schedule(epochs=10, rate=2e-4, checkpoint=work / "checkpoint.pt")
    for line in fit(network, partial(batches, corpus, tokenizer), schedule):
        write_model(network, tokenizer, out)
        print(f"{line}: {watch(network, dev)}", flush=True)


def adapt(extra: list[Record], out: Path) -> None:
    network, tokenizer = read_model(SHIPPED)
    corpus = own_corpus()
    corpus.corrected = extra
    draw = partial(batches, corpus, tokenizer, written=REHEARSED + 8 * len(extra))
    for line in fit(network, draw, Schedule(epochs=3, rate=3e-5)):
        print(line, flush=True)
    # The shipped steps would round away what was just learnt.
    write_model(network, tokenizer, out, step=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="the model folder to write")
    parser.add_argument(
        "--extra",
        type=Path,
        nargs="+",
        default=[],
        help="a reqwalk.toml with corrections, records as .jsonl, or a text file with marks",
    )
    parser.add_argument("--data", type=Path, help="the folder of train.jsonl and causal-train.csv")
    parser.add_argument(
        "--work", type=Path, default=Path("reader-training"), help="for downloads and checkpoints"
    )
    arguments = parser.parse_args()
    torch.manual_seed(SEED)
    try:
        extra = [record for path in arguments.extra for record in load_extra(path)]
        print(f"{len(extra)} extra sentences", flush=True)
        if arguments.data:
            train(arguments.data, extra, arguments.out, arguments.work)
        elif extra:
            adapt(extra, arguments.out)
        else:
            parser.error("there is nothing to learn; give --extra a file with labels, or --data")
    except OSError as why:
        parser.error(str(why))


if __name__ == "__main__":
    main()
