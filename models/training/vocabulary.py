"""Cuts the encoder's vocabulary down to what requirements need, to keep the weights small."""

import json
from collections import Counter

from tokenizers import Tokenizer

from words import NUMBER

SIZE = 15_000
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
PADDING, UNKNOWN, START, END, HIDDEN = range(len(SPECIAL))
# BERT's tokens before this one are its single characters; the others are in order of frequency.
FIRST_WORD = 1996


def pruned(encoder: str, texts: list[str]) -> tuple[Tokenizer, list[int]]:
    """The tokenizer, and the number that each of its tokens has in the encoder's."""
    whole = Tokenizer.from_pretrained(encoder)
    whole.no_padding()
    whole.no_truncation()
    numbers = whole.get_vocab()
    uses = Counter(token for text in texts for token in whole.encode(text).tokens)

    def rarity(token: str) -> float:
        letters = token.removeprefix("##")
        if len(letters) == 1 and (letters.isascii() or uses[token]):
            return 0
        return abs(numbers[token] - FIRST_WORD) / (1 + 2 * uses[token])

    possible = [
        token
        for token in numbers
        if (token.isascii() or uses[token])
        and not (token.startswith("[") and len(token) > 1)
        and NUMBER.sub("2", token) == token
    ]
    kept = sorted(possible, key=lambda token: (rarity(token), token))[: SIZE - len(SPECIAL)]
    tokens = SPECIAL + sorted(kept)
    described = json.loads(whole.to_str())
    described["model"]["vocab"] = {token: number for number, token in enumerate(tokens)}
    described |= {"added_tokens": [], "post_processor": None, "decoder": None}
    return Tokenizer.from_str(json.dumps(described)), [numbers[token] for token in tokens]
