"""The network. ../src/network.rs computes the same."""

from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu
from transformers import PreTrainedModel

from records import ROLES
from targets import DEPTHS, NOT_ENGLISH, Example
from vocabulary import Vocabulary

CONTEXT = 128
EVENT = 96
# A word's place: how many anchors of the event's own kind, and of the other, lie between them.
REACH = 2
PLACES = (2 * REACH + 1) ** 2 * 4


class BothWays(nn.Module):
    """A bidirectional LSTM that padding does not reach, and faster than packed sequences."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, hidden, batch_first=True)
        self.back = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        order = (mask.sum(1, keepdim=True) - 1 - torch.arange(mask.shape[1])) % mask.shape[1]
        back = rows_of(self.back(rows_of(states, order))[0], order)
        return torch.cat([self.ahead(states)[0], back], -1)


@dataclass
class Answers:
    arrow: Tensor
    causal: Tensor
    anchors: Tensor
    # Each word's roles in any cause and in any effect. It only helps the training along.
    outline: Tensor
    roles: Tensor
    logic: Tensor
    word_mask: Tensor


@cache
def has_bf16() -> bool:
    """Where the hardware lacks these 16-bit floats, they are slower than those of 32 bits."""
    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported())
    return any(has for name, has in torch.cpu.get_capabilities().items() if "bf16" in name)


def padded(rows: list[list[int]], filler: int = 0) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([row + [filler] * (longest - len(row)) for row in rows])


def rows_of(states: Tensor, positions: Tensor) -> Tensor:
    return states.gather(1, positions[..., None].expand(-1, -1, states.shape[2]))


def places(example: Example, event: int) -> list[int]:
    target = example.events[event]
    same = [e.anchor for e in example.events if e.is_effect == target.is_effect]
    other = [e.anchor for e in example.events if e.is_effect != target.is_effect]

    def between(anchors: list[int], word: int) -> int:
        count = sum(a <= word for a in anchors) - sum(a <= target.anchor for a in anchors)
        return max(-REACH, min(REACH, count)) + REACH

    return [
        ((between(same, word) * (2 * REACH + 1) + between(other, word)) * 2 + target.is_effect) * 2
        + (word == target.anchor)
        for word in range(len(example.words))
    ]


class Network(nn.Module):
    """Finds one anchor word for each event, then reads the sentence again from each anchor."""

    def __init__(self, encoder: PreTrainedModel, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.encoder, self.vocabulary = encoder, vocabulary
        encoder.get_input_embeddings().requires_grad_(False)
        self.context = BothWays(encoder.config.hidden_size, CONTEXT)
        word = encoder.config.hidden_size + 2 * CONTEXT
        self.causal = nn.Linear(2 * word, 2)
        self.arrow = nn.Linear(2 * word, NOT_ENGLISH + 1)
        self.anchors = nn.Linear(word, 2)
        self.outline = nn.Linear(word, 2 * len(ROLES))
        self.word_view = nn.Linear(word, 2 * EVENT)
        self.anchor_view = nn.Linear(word, 2 * EVENT)
        self.place = nn.Embedding(PLACES, 2 * EVENT)
        nn.init.normal_(self.place.weight, std=0.3)
        self.event = BothWays(2 * EVENT, EVENT)
        self.roles = nn.Linear(4 * EVENT, 4)
        self.logic_hidden = nn.Linear(4 * EVENT + 2 * word, 2 * EVENT)
        self.logic = nn.Linear(2 * EVENT, 6 + DEPTHS)
        self.dropout = nn.Dropout(0.1)

    def forward(self, batch: list[Example]) -> Answers:
        return self.answers(batch, *self.word_states(batch))

    def word_states(self, batch: list[Example]) -> tuple[Tensor, Tensor]:
        """Each word's vector, and which words are not padding."""
        start, end = self.vocabulary.start, self.vocabulary.end
        rows = [[start, *chain(*example.words), end] for example in batch]
        tokens, attended = (
            padded(rows, self.vocabulary.padding),
            padded([[1] * len(r) for r in rows]),
        )
        with torch.autocast(tokens.device.type, torch.bfloat16, enabled=has_bf16()):
            encoded = self.encoder(tokens, attention_mask=attended).last_hidden_state.float()
        ends = [list(accumulate(map(len, example.words))) for example in batch]
        first, last = padded([[1] + [end + 1 for end in row[:-1]] for row in ends]), padded(ends)
        mask = last != 0
        words = (rows_of(encoded, first) + rows_of(encoded, last)) / 2
        return torch.cat([words, self.context(words, mask)], -1), mask

    def answers(self, batch: list[Example], states: Tensor, mask: Tensor) -> Answers:
        words = self.dropout(states)
        peaks = words.masked_fill(~mask[..., None], -1e4).max(1).values
        whole = torch.cat([mean(words, mask), peaks / 2], -1)
        roles, logic = self.second_pass(batch, words, mask)
        arrow, causal = self.arrow(whole), self.causal(whole)
        anchors, outline = self.anchors(words), self.outline(words)
        return Answers(arrow, causal, anchors, outline, roles, logic, mask)

    def second_pass(self, batch: list[Example], words: Tensor, mask: Tensor) -> list[Tensor]:
        events = [(row, e) for row, example in enumerate(batch) for e in range(len(example.events))]
        if not events:
            return [torch.empty(0), torch.empty(0)]
        rows = torch.tensor([row for row, _ in events])
        anchor = torch.tensor([batch[row].events[e].anchor for row, e in events])
        place = padded([places(batch[row], e) for row, e in events])
        words, mask = words[:, : place.shape[1]], mask[rows, : place.shape[1]]
        at_anchor, before_anchor = words[rows, anchor], words[rows, (anchor - 1).clamp(min=0)]
        seen = self.word_view(words).index_select(0, rows) + self.anchor_view(at_anchor)[:, None]
        seen = gelu(seen + self.place(place))
        read = self.event(seen, mask)
        anchored = read[torch.arange(len(events)), anchor]
        summary = torch.cat([anchored, mean(read, mask), at_anchor, before_anchor], -1)
        roles = self.roles(torch.cat([seen, read], -1))
        return [roles, self.logic(gelu(self.logic_hidden(summary)))]


def mean(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
