"""Prints the model card's figures, from `cargo reqwalk read --json`.

The data folder holds dev.jsonl, causal-dev.csv and their scorer, score.py; the documents of other
projects lie in `documents` beside it. Run in a project, this scores that project's `model`.
"""

import argparse
import json
import random
import re
import runpy
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import packages
from archived_text import split
from marks import load_marked
from public import load_public
from records import Record, load_causal, load_records
from repositories import repositories
from variations import CHANGES

TESTS = Path(__file__).parent / "data" / "test"
MARKUP = re.compile(r"(?m)^> ?|\*\*|\[([^]]*)\]\([^)]*\)")

Json = dict[str, Any]


def balanced_macro_f1(labels: list[bool], answers: list[bool]) -> float:
    """As on a set with equally many of each class: each class is weighted by its size."""
    pairs = list(zip(labels, answers, strict=True))
    recall = {kind: pairs.count((kind, kind)) / labels.count(kind) for kind in (False, True)}
    return sum(recall[kind] / (recall[kind] + 2 - recall[not kind]) for kind in (False, True))


def shape(found: Json) -> tuple[str | None, list[list[int]]]:
    """The rule, and which of the sentence's words each role of each event has."""
    words = [word.start() for word in re.finditer(r"[^\W\d_]+", found["text"])]
    roles = [spans for event in found["events"].values() for spans in event.values()]
    return found["rule"], [
        [n for n, at in enumerate(words) if any(b <= at < e for b, e in spans)] for spans in roles
    ]


@dataclass
class Evaluation:
    command: str
    data: Path
    work: Path

    def run(self, arguments: list[str], lines: list[str]) -> list[Json]:
        given = "".join(" ".join(line.splitlines()) + "\n" for line in lines).encode()
        output = subprocess.check_output([self.command, *arguments, "--json"], input=given)
        return [json.loads(line) for line in output.splitlines()]

    def read(self, sentences: list[str]) -> list[Json]:
        return self.run(["read"], sentences)

    def sentences(self, source: str) -> list[str]:
        for repository in repositories():
            if repository.name == source:
                return repository.sentences(self.work)
        if "@" in source:
            return list(packages.sentences(packages.fetch(source, self.work)))
        path = self.data.parent / "documents" / source
        texts = [entry["text"] for entry in self.run(["list", str(path)], [])]
        # `list` puts a heading's condition before a sentence, which was labelled without it.
        texts.append(MARKUP.sub(r"\1", path.read_text("utf-8")))
        return [sentence for text in texts for sentence in split(text, [])]

    def scores(self, records: list[Record]) -> Json:
        scorer = runpy.run_path(str(self.data / "score.py"))
        gold, got = list(map(asdict, records)), self.read([record.text for record in records])
        pairs = list(zip(gold, got, strict=True))
        conditionals = [found for wanted, found in pairs if wanted["rule"]]
        unlisted = [pair for pair in pairs if pair[1]["rule"] and not pair[1]["review"]]
        right = sum(bool(pair[0]["rule"]) and scorer["read_right"](*pair) for pair in unlisted)
        return {
            **scorer["score"](gold, got),
            "listed": round(sum(own["review"] for own in conditionals) / len(conditionals), 3),
            "right_of_unlisted": round(right / max(len(unlisted), 1), 3),
            "passed_over": sum(not own["rule"] and not own["review"] for own in conditionals),
        }

    def steadiness(self, records: list[Record]) -> Json:
        """For each kind of change, how many of the changed sentences are read differently."""
        before = self.read([record.text for record in records])
        counts = {}
        for name, change in CHANGES.items():
            rng = random.Random(1)
            pairs = [(reading, change(r, rng)) for reading, r in zip(before, records, strict=True)]
            pairs = [(reading, text) for reading, text in pairs if text != reading["text"]]
            both = list(
                zip(
                    [reading for reading, _ in pairs], self.read([t for _, t in pairs]), strict=True
                )
            )
            counts[name] = {
                "sentences": len(both),
                "other_reading": sum(shape(old) != shape(new) for old, new in both),
                "other_review": sum(old["review"] != new["review"] for old, new in both),
            }
        return counts

    def unread(self, sentences: list[str]) -> str:
        unread = sum("English" in (own["doubt"] or "") for own in self.read(sentences))
        return f"{unread} of {len(sentences)}"

    def report(self) -> None:
        def show(name: str, figures: object) -> None:
            print(f"{name}: {json.dumps(figures)}", flush=True)

        dev, clean = load_records(self.data / "dev.jsonl"), load_marked(TESTS / "clean.txt")
        show("dev.jsonl", self.scores(dev))
        show("clean requirements", self.scores(clean))
        sources = load_public(TESTS / "other-projects.tsv", self.sentences)
        others = [record for records in sources.values() for record in records]
        show("other projects", self.scores(others))
        for source, records in sources.items():
            if any(record.rule for record in records):
                show(f"  {source}", self.scores(records))

        held_out = load_public(TESTS / "specifications.tsv", self.sentences).values()
        show("held-out specifications", self.scores([r for records in held_out for r in records]))

        texts, labels = map(list, zip(*load_causal(self.data / "causal-dev.csv"), strict=True))
        answers = [reading["causal"] >= 0.5 for reading in self.read(texts)]
        show("causal-dev.csv", round(balanced_macro_f1(labels, answers), 3))
        for change, counts in self.steadiness(dev + others).items():
            show(change, counts)
        foreign = (TESTS / "not-english.txt").read_text("utf-8").splitlines()
        show("unread, not English", self.unread(foreign))
        show(
            "unread, English", self.unread([record.text for record in dev + clean + others] + texts)
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--command", default="cargo-reqwalk")
    parser.add_argument("--work", type=Path, default=Path("reader-training"), help="for downloads")
    arguments = parser.parse_args()
    Evaluation(arguments.command, arguments.data, arguments.work).report()
