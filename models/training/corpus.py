"""Everything that the network is trained on."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import packages
from marks import load_marked
from public import load_public
from records import Record, load_causal, load_records

OWN = Path(__file__).parent / "data"


@dataclass
class Corpus:
    written: list[Record]
    foreign: list[str]
    real: list[Record] = field(default_factory=list)
    causal: dict[str, bool] = field(default_factory=dict)
    corrected: list[Record] = field(default_factory=list)

    def texts(self) -> list[str]:
        labelled = self.written + self.real + self.corrected
        return [*(record.text for record in labelled), *self.causal]


def own_corpus() -> Corpus:
    written = [record for path in sorted(OWN.glob("written/*.txt")) for record in load_marked(path)]
    return Corpus(written, (OWN / "not-english.txt").read_text("utf-8").splitlines())


def whole_corpus(data: Path, downloads: Path) -> Corpus:
    corpus = own_corpus()
    causal = dict(load_causal(data / "causal-train.csv"))
    given = {record.text: record for record in load_records(data / "train.jsonl")}

    def sentences(source: str) -> list[str]:
        files = {"causal-train.csv": list(causal), "train.jsonl": list(given)}
        return files.get(source) or list(packages.sentences(packages.fetch(source, downloads)))

    # A label of our own for a sentence of train.jsonl mends the one there.
    ours = load_public(OWN / "public.tsv", sentences).values()
    real = given | {record.text: record for records in ours for record in records}

    development = [record.text for record in load_records(data / "dev.jsonl")]
    development += [text for text, _ in load_causal(data / "causal-dev.csv")]
    barred = set(map(letters, development))
    corpus.written = [record for record in corpus.written if letters(record.text) not in barred]
    corpus.real = [record for record in real.values() if letters(record.text) not in barred]
    corpus.causal = {text: label for text, label in causal.items() if letters(text) not in barred}
    return corpus


def letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())
