"""Trains the reader and writes a model folder.

With --data it starts from public encoders, as the shipped model did: a large teacher learns from
the labels, and then labels more sentences for the small student. With --encoder too, the teacher
itself is written. Without --data, it adapts the shipped model to the --extra files in minutes.
"""

import argparse
import random
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from corpus import own_corpus, whole_corpus
from corrections import load_corrections
from epochs import Diet, batches
from fitting import SEED, Schedule, fit
from lessons import lessons_of, pool
from losses import labelled_loss
from marks import load_marked
from public import digest
from records import Record, load_records
from student import train_student
from teacher import ENCODER, train_teacher, write_teacher
from weights import read_model, write_model

SHIPPED = Path(__file__).parent.parent / "weights"
# Of the project's own sentences in each epoch of an adaptation, so that the rest is not forgotten.
REHEARSED = 500


def load_extra(path: Path) -> list[Record]:
    loaders = {".toml": load_corrections, ".jsonl": load_records}
    return loaders.get(path.suffix.lower(), load_marked)(path)


def train(
    data: Path | None, extra: list[Record], encoder: str | None, out: Path, work: Path
) -> None:
    work.mkdir(parents=True, exist_ok=True)
    corpus = whole_corpus(data, work) if data else own_corpus()
    corpus.corrected = extra
    dev = load_records(data / "dev.jsonl") if data else []
    name = encoder or ENCODER
    # A run with other data must not go on from these checkpoints.
    run = digest(repr((name, corpus)))
    teacher = train_teacher(name, corpus, dev, work / f"teacher-{run}.pt")
    if encoder:
        write_teacher(teacher, out)
    else:
        write_teacher(teacher, work / "teacher")
        lessons = lessons_of(teacher, pool(corpus))
        write_model(train_student(corpus, lessons, dev, work / f"student-{run}.pt"), out)


def adapt(extra: list[Record], out: Path) -> None:
    network, corpus = read_model(SHIPPED), own_corpus()
    corpus.corrected = extra
    diet = Diet(batch=16, written=REHEARSED + 8 * len(extra), foreign=120)

    def draw(epoch: int, rng: random.Random) -> list[Callable[[], Tensor]]:
        drawn = batches(corpus, network.vocabulary, diet, epoch, rng)
        return [partial(labelled_loss, network, batch) for batch in drawn]

    for line in fit(network, draw, Schedule(epochs=3, rate=3e-5)):
        print(line, flush=True)
    # The shipped steps would round away what was just learnt.
    write_model(network, out, step=0)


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
        "--encoder", help="a model hub's name or a folder, for a model of full size"
    )
    parser.add_argument(
        "--work", type=Path, default=Path("reader-training"), help="for downloads and checkpoints"
    )
    arguments = parser.parse_args()
    torch.manual_seed(SEED)
    if torch.cuda.is_available():
        torch.set_default_device("cuda")
    try:
        extra = [record for path in arguments.extra for record in load_extra(path)]
        print(f"{len(extra)} extra sentences", flush=True)
        if arguments.data or arguments.encoder:
            train(arguments.data, extra, arguments.encoder, arguments.out, arguments.work)
        elif extra:
            adapt(extra, arguments.out)
        else:
            parser.error("there is nothing to learn; give --extra a file with labels, or --data")
    except OSError as why:
        parser.error(str(why))


if __name__ == "__main__":
    main()
