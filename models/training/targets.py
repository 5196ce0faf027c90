"""Turns a labelled sentence into what each head of the network should answer."""

from dataclasses import dataclass, field

from records import ARROWS, ROLES, Record, flatten, normal_form, split_rule
from vocabulary import Vocabulary
from words import spelling, words_of

MAX_TOKENS = 192
IGNORED = -100
DEPTHS = 3
# One more answer of the head that gives the arrow.
NOT_ENGLISH = len(ARROWS)


@dataclass
class EventTarget:
    is_effect: bool
    anchor: int
    roles: list[int]
    # The sign differs from what the event's own negation words say, as under "unless".
    flipped: int
    joined_by_or: int = IGNORED
    depth: int = IGNORED
    otherwise: int = IGNORED


@dataclass
class Example:
    # The tokens of each word.
    words: list[list[int]]
    arrow: int = IGNORED
    causal: int = IGNORED
    events: list[EventTarget] = field(default_factory=list)

    def length(self) -> int:
        """In tokens, with those that start and end it."""
        return sum(map(len, self.words)) + 2


def encode(vocabulary: Vocabulary, text: str) -> Example:
    return Example([vocabulary.tokens_of(spelling(text, word)) for word in words_of(text)])


def example_of(vocabulary: Vocabulary, record: Record) -> Example:
    """A record whose events the heads cannot express still teaches the arrow."""
    example = encode(vocabulary, record.text)
    example.arrow = ARROWS.index(split_rule(record.rule).arrow if record.rule else None)
    if record.rule:
        example.events = event_targets(record, record.rule)
    return example


def event_targets(record: Record, written_rule: str) -> list[EventTarget]:
    words = words_of(record.text)
    rule = split_rule(written_rule)
    causes, gaps = flatten(normal_form(rule.formula))
    negated = {cause.name: cause.negated for cause in causes}
    negated |= {e.lstrip("!"): e.startswith("!") for e in rule.then + rule.otherwise}
    if len(negated) != len(record.events):
        return []

    targets: dict[str, EventTarget] = {}
    used: set[tuple[bool, int]] = set()
    for name, event in sorted(record.events.items()):
        roles = [0] * len(words)
        for number, role in enumerate(ROLES, start=1):
            for word, (start, stop) in enumerate(words):
                if any(begin < stop and start < end for begin, end in event[role]):
                    roles[word] = number
        is_effect = name.isalpha()
        # An event's anchor is its first word that no earlier event of its kind has.
        new = [w for w, role in enumerate(roles) if role in (1, 2) and (is_effect, w) not in used]
        if not new:
            return []
        used |= {(is_effect, word) for word in new}
        flipped = int(negated[name] != bool(event["negation"]))
        targets[name] = EventTarget(is_effect, new[0], roles, flipped)
        if is_effect:
            targets[name].otherwise = int(name in [e.lstrip("!") for e in rule.otherwise])

    anchors = [targets[cause.name].anchor for cause in causes]
    if anchors == sorted(set(anchors)):
        for before, after, (is_or, depth) in zip(causes, causes[1:], gaps, strict=False):
            target = targets[after.name]
            # "Unless A or B" is !A & !B; the head learns the "or" that is written.
            target.joined_by_or = int(
                is_or != bool(target.flipped and targets[before.name].flipped)
            )
            target.depth = min(depth, DEPTHS - 1)
    return sorted(targets.values(), key=lambda target: (target.is_effect, target.anchor))
