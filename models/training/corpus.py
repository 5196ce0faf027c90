"""Everything that the networks are trained on."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from pathlib import Path

import packages
from marks import load_marked
from public import load_public
from records import Record, load_causal, load_records
from repositories import repositories

OWN = Path(__file__).parent / "data"


@dataclass
class Corpus:
    written: list[Record]
    foreign: list[str]
    # The sentences of whole specifications, and the kinds that are most often misread.
    special: list[Record]
    real: list[Record] = field(default_factory=list)
    causal: dict[str, bool] = field(default_factory=dict)
    corrected: list[Record] = field(default_factory=list)
    # More labels of specifications, for which only the student's short steps leave time.
    further: list[Record] = field(default_factory=list)
    # The sentences of each repository and each npm package, for the teacher to label.
    unlabelled: list[list[str]] = field(default_factory=list)
    of_packages: list[list[str]] = field(default_factory=list)

    def records(self) -> list[Record]:
        return self.written + self.real + self.special + self.further + self.corrected


def own_corpus() -> Corpus:
    written = [record for path in sorted(OWN.glob("written/*.txt")) for record in load_marked(path)]
    foreign = (OWN / "not-english.txt").read_text("utf-8").splitlines()
    return Corpus(written, foreign, load_marked(OWN / "hard-kinds.txt"))


def whole_corpus(data: Path, downloads: Path) -> Corpus:
    corpus = own_corpus()
    causal = dict(load_causal(data / "causal-train.csv"))
    given = {record.text: record for record in load_records(data / "train.jsonl")}
    known = {repository.name: repository for repository in repositories()}

    @cache
    def sentences(source: str) -> list[str]:
        if source in known:
            return known[source].sentences(downloads)
        files = {"causal-train.csv": list(causal), "train.jsonl": list(given)}
        return files.get(source) or sorted(packages.sentences(packages.fetch(source, downloads)))

    def labelled(name: str) -> list[Record]:
        return list(chain(*load_public(OWN / name, sentences).values()))

    # A label of our own for a sentence of train.jsonl mends the one there.
    public = load_public(OWN / "public.tsv", sentences)
    real = given | {record.text: record for record in chain(*public.values())}

    development = [record.text for record in load_records(data / "dev.jsonl")]
    development += [text for text, _ in load_causal(data / "causal-dev.csv")]
    barred = set(map(letters, development))

    def allowed(records: list[Record]) -> list[Record]:
        return [record for record in records if letters(record.text) not in barred]

    corpus.written, corpus.real = allowed(corpus.written), allowed(list(real.values()))
    corpus.causal = {text: label for text, label in causal.items() if letters(text) not in barred}
    # Specifications quote each other, so a held-out sentence may stand in another repository too.
    held_out = [name for name, repository in known.items() if repository.is_held_out]
    barred |= {letters(text) for name in held_out for text in sentences(name)}
    corpus.special = allowed(corpus.special + labelled("specifications.tsv"))
    corpus.further = allowed(labelled("specifications-further.tsv"))
    corpus.unlabelled, corpus.of_packages = (
        [[text for text in sentences(name) if letters(text) not in barred] for name in names]
        for names in ([n for n in known if n not in held_out], [n for n in public if "@" in n])
    )
    return corpus


def letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())
