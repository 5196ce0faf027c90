"""The network. ../src/network.rs computes the same with candle."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu
from transformers import BertModel

from records import ARROWS
from targets import DEPTHS, MAX_TOKENS, Example

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH = 384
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
        rows = torch.arange(len(states))[:, None]
        back = self.back(states[rows, order])[0][rows, order]
        return torch.cat([self.ahead(states)[0], back], -1)


@dataclass
class Answers:
    arrow: Tensor
    causal: Tensor
    anchors: Tensor
    roles: Tensor
    logic: Tensor
    word_mask: Tensor


def padded(rows: list[list[int]], filler: int = 0) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([row + [filler] * (longest - len(row)) for row in rows])


def places(example: Example, event: int) -> list[int]:
    target = example.events[event]
    own = [e.anchor for e in example.events if e.is_effect == target.is_effect]
    other = [e.anchor for e in example.events if e.is_effect != target.is_effect]

    def between(anchors: list[int], word: int) -> int:
        count = sum(a <= word for a in anchors) - sum(a <= target.anchor for a in anchors)
        return max(-REACH, min(REACH, count)) + REACH

    return [
        ((between(own, word) * (2 * REACH + 1) + between(other, word)) * 2 + target.is_effect) * 2
        + (word == target.anchor)
        for word in range(len(example.first_tokens))
    ]


class Network(nn.Module):
    """Finds one anchor word for each event, then reads the sentence again from each anchor."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = BertModel.from_pretrained(
            ENCODER, add_pooling_layer=False, attention_probs_dropout_prob=0.0
        )
        self.encoder.embeddings.word_embeddings.weight.requires_grad = False
        self.context = BothWays(WIDTH, CONTEXT)
        word = WIDTH + 2 * CONTEXT
        self.causal = nn.Linear(WIDTH, 2)
        self.arrow = nn.Linear(word, len(ARROWS))
        self.anchors = nn.Linear(word, 2)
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
        assert all(len(example.tokens) <= MAX_TOKENS for example in batch)
        tokens = padded([example.tokens for example in batch])
        encoded = self.encoder(tokens, attention_mask=tokens != 0).last_hidden_state
        first = padded([example.first_tokens for example in batch])
        mask = first != 0
        words = encoded[torch.arange(len(batch))[:, None], first]
        causal = self.causal(self.dropout(mean(words, mask)))
        words = self.dropout(torch.cat([words, self.context(words, mask)], -1))
        arrow, anchors = self.arrow(mean(words, mask)), self.anchors(words)

        events = [(row, e) for row, example in enumerate(batch) for e in range(len(example.events))]
        if not events:
            return Answers(arrow, causal, anchors, torch.empty(0), torch.empty(0), mask)
        rows = torch.tensor([row for row, _ in events])
        anchor = torch.tensor([batch[row].events[e].anchor for row, e in events])
        place = padded([places(batch[row], e) for row, e in events])
        words, event_mask = words[:, : place.shape[1]], mask[rows, : place.shape[1]]
        at_anchor, before_anchor = words[rows, anchor], words[rows, (anchor - 1).clamp(min=0)]
        seen = self.word_view(words)[rows] + self.anchor_view(at_anchor)[:, None]
        seen = gelu(seen + self.place(place))
        read = self.event(seen, event_mask)
        roles = self.roles(torch.cat([seen, read], -1))
        own = read[torch.arange(len(events)), anchor]
        summary = torch.cat([own, mean(read, event_mask), at_anchor, before_anchor], -1)
        logic = self.logic(gelu(self.logic_hidden(summary)))
        return Answers(arrow, causal, anchors, roles, logic, mask)


def mean(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
