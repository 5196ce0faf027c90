"""Labelled sentences, and the formulas of their rules."""

import csv
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROLES = ("variable", "predicate", "negation")
ARROWS = (None, "->", "<-", "<->")
RULE = re.compile(r"([\d!&|() ]+?) (->|<-|<->) (.+?)(?: else (.+))?")

Span = tuple[int, int]
Event = dict[str, list[Span]]


@dataclass
class Record:
    """Causes are named by digits and effects by letters. No rule means not conditional."""

    text: str
    rule: str | None
    events: dict[str, Event]


@dataclass
class Rule:
    formula: str
    arrow: str
    then: list[str]
    otherwise: list[str]


@dataclass
class Cause:
    name: str
    negated: bool


@dataclass
class Junction:
    is_or: bool
    parts: list["Cause | Junction"]


def load_records(path: Path) -> list[Record]:
    return load_lines(path, from_json)


def from_json(line: str) -> Record:
    try:
        fields = json.loads(line)
        return check(Record(fields["text"], fields["rule"], fields["events"]))
    except (json.JSONDecodeError, KeyError, TypeError):
        raise ValueError("write a record as `cargo reqwalk read --json` prints it") from None


def load_lines(path: Path, parse: Callable[[str], Record]) -> list[Record]:
    records = []
    for number, line in enumerate(path.read_text("utf-8-sig").split("\n"), start=1):
        try:
            records += [parse(line)] if line.strip() else []
        except ValueError as remedy:
            raise SystemExit(f"{path}:{number}: {remedy}") from None
    return records


def load_causal(path: Path) -> list[tuple[str, bool]]:
    with path.open(encoding="utf-8", newline="") as lines:
        return [(row["text"], row["causal"] == "1") for row in csv.DictReader(lines)]


def split_rule(rule: str) -> Rule:
    parts = RULE.fullmatch(rule)
    if parts is None:
        raise ValueError(f"write the rule like `1 & !2 -> a b`, not `{rule}`")
    return Rule(parts[1], parts[2], parts[3].split(), (parts[4] or "").split())


def normal_form(formula: str) -> Cause | Junction:
    """Negations pushed down to the causes, and nested junctions of one kind merged."""
    tokens = re.findall(r"\d+|\S", formula)[::-1]

    def junction(symbol: str, negate: bool) -> Cause | Junction:
        is_or = (symbol == "|") != negate
        parts: list[Cause | Junction] = []
        while True:
            part = junction("&", negate) if symbol == "|" else operand(negate)
            parts.append(part)
            if not tokens or tokens[-1] != symbol:
                break
            tokens.pop()
        if len(parts) == 1:
            return parts[0]
        merged: list[Cause | Junction] = []
        for part in parts:
            merged += part.parts if isinstance(part, Junction) and part.is_or == is_or else [part]
        return Junction(is_or, merged)

    def operand(negate: bool) -> Cause | Junction:
        token = tokens.pop()
        if token == "!":
            return operand(not negate)
        if token != "(":
            return Cause(token, negate)
        inner = junction("|", negate)
        tokens.pop()
        return inner

    return junction("|", False)


def flatten(node: Cause | Junction, depth: int = 0) -> tuple[list[Cause], list[tuple[bool, int]]]:
    """The causes in order, and for each gap between two whether it is an "or", and how deep."""
    if isinstance(node, Cause):
        return [node], []
    causes: list[Cause] = []
    gaps: list[tuple[bool, int]] = []
    for part in node.parts:
        inner_causes, inner_gaps = flatten(part, depth + 1)
        gaps += [(node.is_or, depth)] * bool(causes) + inner_gaps
        causes += inner_causes
    return causes, gaps


def check(record: Record) -> Record:
    """The record, if its rule names just its events and each of them has words."""
    named: list[str] = []
    if record.rule:
        rule = split_rule(record.rule)
        if not re.fullmatch(r"[!(]*\d\)*( [&|] [!(]*\d\)*)*", rule.formula):
            raise ValueError(f"join the causes of {rule.formula} with & or |, between spaces")
        if rule.formula.count("(") != rule.formula.count(")"):
            raise ValueError(f"close each bracket of {rule.formula}")
        named = re.findall(r"\d", rule.formula) + [
            e.lstrip("!") for e in rule.then + rule.otherwise
        ]
    if set(named) != set(record.events):
        raise ValueError("name each marked cause and effect in the rule, and no other")
    if not all(event["variable"] or event["predicate"] for event in record.events.values()):
        raise ValueError("give each cause and effect a variable or a predicate")
    return record
