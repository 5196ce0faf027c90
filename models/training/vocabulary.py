"""The encoder's tokens, and their cutting down to what requirements need."""

import json
from collections import Counter
from dataclasses import dataclass, field

from tokenizers import Tokenizer
from transformers import AutoTokenizer

from words import NUMBER

SIZE = 15_000
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
# BERT's tokens before this one are its single characters; the others are in order of frequency.
FIRST_WORD = 1996


@dataclass
class Vocabulary:
    """A tokenizer and its special tokens. The defaults are those of a pruned one."""

    tokenizer: Tokenizer
    padding: int = SPECIAL.index("[PAD]")
    unknown: int = SPECIAL.index("[UNK]")
    start: int = SPECIAL.index("[CLS]")
    end: int = SPECIAL.index("[SEP]")
    hidden: int = SPECIAL.index("[MASK]")
    known: dict[str, list[int]] = field(default_factory=dict)

    def tokens_of(self, word: str) -> list[int]:
        """A long word is known by its first two pieces and its last, whatever its case."""
        if word not in self.known:
            # Some tokenizers tell the start of a word by the space before it.
            pieces = self.tokenizer.encode(f" {word.lower()}", add_special_tokens=False).ids
            self.known[word] = pieces[:2] + pieces[2:][-1:] or [self.unknown]
        return self.known[word]


def whole_vocabulary(encoder: str) -> Vocabulary:
    """That of a model hub's encoder, or of a folder in the standard layout."""
    named = AutoTokenizer.from_pretrained(encoder)
    tokenizer = named.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    start, end = tokenizer.encode("").ids
    return Vocabulary(
        tokenizer, named.pad_token_id, named.unk_token_id, start, end, named.mask_token_id
    )


def pruned(encoder: str, texts: list[str]) -> tuple[Vocabulary, list[int]]:
    """A small vocabulary, and the number that each of its tokens has in the encoder's."""
    whole = whole_vocabulary(encoder).tokenizer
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
    tokenizer = Tokenizer.from_str(json.dumps(described))
    return Vocabulary(tokenizer), [numbers[token] for token in tokens]
