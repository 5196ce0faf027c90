"""Prints the model card's figures: evaluate.py DATA_FOLDER

The data folder holds dev.jsonl, causal-dev.csv and their scorer, score.py.
"""

import argparse
import json
import runpy
import subprocess
from pathlib import Path
from typing import Any

from records import load_causal


def read(command: str, sentences: list[str]) -> list[dict[str, Any]]:
    lines = "".join(" ".join(sentence.splitlines()) + "\n" for sentence in sentences)
    output = subprocess.check_output([command, "read", "--json"], input=lines.encode())
    return [json.loads(line) for line in output.splitlines()]


def balanced_macro_f1(labels: list[bool], answers: list[bool]) -> float:
    """As on a set with equally many of each class: each class is weighted by its size."""
    pairs = list(zip(labels, answers, strict=True))
    recall = {kind: pairs.count((kind, kind)) / labels.count(kind) for kind in (False, True)}
    return sum(recall[kind] / (recall[kind] + 2 - recall[not kind]) for kind in (False, True))


def evaluate(data: Path, command: str) -> dict[str, Any]:
    scorer = runpy.run_path(str(data / "score.py"))
    gold = scorer["load"](data / "dev.jsonl")
    got = read(command, [record["text"] for record in gold])
    pairs = list(zip(gold, got, strict=True))
    conditionals = [(wanted, found) for wanted, found in pairs if wanted["rule"]]
    unlisted = [(wanted, found) for wanted, found in pairs if found["rule"] and not found["review"]]
    causal = load_causal(data / "causal-dev.csv")
    answers = [record["causal"] >= 0.5 for record in read(command, [text for text, _ in causal])]
    listed = sum(found["review"] for _, found in conditionals)
    right = sum(bool(pair[0]["rule"]) and scorer["read_right"](*pair) for pair in unlisted)
    passed_over = sum(not found["rule"] and not found["review"] for _, found in conditionals)
    return {
        **scorer["score"](gold, got),
        "listed_for_review": round(listed / len(conditionals), 3),
        "right_of_unlisted_rules": round(right / len(unlisted), 3),
        "conditionals_passed_over": passed_over,
        "causal_f1": round(balanced_macro_f1([label for _, label in causal], answers), 3),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--command", default="cargo-reqwalk")
    arguments = parser.parse_args()
    print(json.dumps(evaluate(arguments.data, arguments.command), indent=2))
