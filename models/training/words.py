"""The words of a sentence, as the network sees them. ../src/words.rs does the same."""

import re

from records import Span

STRAIGHT_QUOTES = str.maketrans("‘’ʼ“”„", "'''\"\"\"")
# A code span, a short quotation or a flag is a name, so an "and" or a "no" in it carries no logic.
WORD = re.compile(
    r"\B``[^`]+``|\B`[^`]+`"
    r'|\B"[^\s"]+(?:\s+[^\s"]+){0,5}"'
    r"|\B--?[A-Za-z]\w*(?:-\w+)*"
    r"|(?:[0-9]{1,3}(?:,[0-9]{3})+|\w+)(?:[-'./]\w+)*"
    r"|[<>=!]=|\S"
)
NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")


def words_of(text: str) -> list[Span]:
    plain = text.translate(STRAIGHT_QUOTES).rstrip(". ")
    return [word.span() for word in WORD.finditer(plain)]


def spelling(text: str, word: Span) -> str:
    """All numbers look alike."""
    return NUMBER.sub("2", text[word[0] : word[1]].translate(STRAIGHT_QUOTES))
