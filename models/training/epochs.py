"""Draws the batches of one epoch from the corpus."""

import random
import re
from collections import Counter
from dataclasses import dataclass
from itertools import cycle, islice

from corpus import Corpus
from recombine import Recombiner
from records import ARROWS, Record
from targets import IGNORED, MAX_TOKENS, NOT_ENGLISH, Example, encode, example_of
from vocabulary import Vocabulary

# So many model-written sentences go to each one that is recombined from labelled clauses.
WRITTEN_PER_RECOMBINED = 5
MAX_CAUSAL_LENGTH = 80
# How often an epoch has each of a project's corrections.
CORRECTION_REPEATS = 8
RARE = 30
WORD_DROPOUT = 0.06
# Any other sentence that is not causal is not conditional either.
MAY_BE_CONDITIONAL = re.compile(
    r"(?i)^\w+ing |\b(if|when|whenever|while|where|unless|until|once|upon|after|during|following"
    r"|case|event|soon|long|provided|otherwise|that|which|who|whose)\b"
)


@dataclass
class Diet:
    """How much of each kind of sentence an epoch has. It has every real conditional."""

    batch: int
    written: int
    foreign: int
    share_of_plain: float = 1.0
    share_of_causal: float = 0.0
    # The sentences nearest to what teams write are kept for the epochs from this one on.
    specialises_from: int = 0


def labelled(corpus: Corpus, diet: Diet, epoch: int, rng: random.Random) -> list[Record]:
    records = rng.sample(corpus.written, min(diet.written, len(corpus.written)))
    real = corpus.real + (corpus.special + corpus.further) * (epoch >= diet.specialises_from)
    records += [record for record in real if record.rule or rng.random() < diet.share_of_plain]
    recombiner = Recombiner(corpus.written + corpus.real, rng)
    records += [recombiner.sentence() for _ in range(diet.written // WRITTEN_PER_RECOMBINED)]
    return records + corpus.corrected * CORRECTION_REPEATS


def causal_examples(
    corpus: Corpus, vocabulary: Vocabulary, diet: Diet, epoch: int
) -> list[Example]:
    """Each epoch takes the next part, so that all are seen equally often."""
    texts = list(corpus.causal)
    random.Random(0).shuffle(texts)
    part = int(diet.share_of_causal * len(texts))
    examples = []
    for text in islice(cycle(texts), epoch * part, (epoch + 1) * part):
        example = encode(vocabulary, text)
        example.causal = int(corpus.causal[text])
        if not example.causal and not MAY_BE_CONDITIONAL.search(text):
            example.arrow = ARROWS.index(None)
        examples += [example] * (example.length() <= MAX_CAUSAL_LENGTH)
    return examples


def hide_rare_words(examples: list[Example], hidden: int, rng: random.Random) -> None:
    """Common words carry the logic; the reading should not depend on a rare one."""
    counts = Counter(word[0] for example in examples for word in example.words)
    for example in examples:
        if example.causal == IGNORED and example.arrow != NOT_ENGLISH:
            example.words = [
                [hidden] if counts[word[0]] < RARE and rng.random() < WORD_DROPOUT else word
                for word in example.words
            ]


def batches(
    corpus: Corpus, vocabulary: Vocabulary, diet: Diet, epoch: int, rng: random.Random
) -> list[list[Example]]:
    examples = [example_of(vocabulary, record) for record in labelled(corpus, diet, epoch, rng)]
    examples += causal_examples(corpus, vocabulary, diet, epoch)
    for text in rng.sample(corpus.foreign, diet.foreign):
        examples.append(Example(encode(vocabulary, text).words, NOT_ENGLISH))
    examples = [e for e in examples if e.words and e.length() <= MAX_TOKENS]
    hide_rare_words(examples, vocabulary.hidden, rng)
    examples.sort(key=lambda example: example.length() + 2 * rng.random())
    drawn = [examples[start : start + diet.batch] for start in range(0, len(examples), diet.batch)]
    rng.shuffle(drawn)
    return drawn
