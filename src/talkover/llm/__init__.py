"""Language models, behind one narrow protocol."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol


@dataclass(frozen=True)
class Line:
    """Asks for the rest of the last line of `draft`, as plain speech. The answer is its text."""

    instruction: str
    draft: str
    seed: int
    min_words: int = 1
    max_words: int = 25
    """A sentence under way at this length may be finished."""
    avoid: frozenset[str] = frozenset()
    """Lower-case words to keep out of the line, where the back end can."""


@dataclass(frozen=True)
class Pick:
    """Asks which of `options` comes next after `draft`. The answer is that option, or "" for none."""

    instruction: str
    draft: str
    options: tuple[str, ...]


@dataclass(frozen=True)
class Question:
    """Asks for a yes or a no. The answer is the probability of yes."""

    instruction: str


@dataclass(frozen=True)
class Surprise:
    """Asks how unexpected `text` is after `before`, as plain text and not as a chat. The answer is the nats
    of each of its tokens. Only an embedded model can tell."""

    before: str
    text: str


Request = Line | Pick | Question | Surprise
type Exchange[T] = Generator[Request, Any, T]
"""Yields requests one at a time, is sent each answer, and returns its result. It is written as if it had
the model to itself; the back end runs many at once. A request that gets no usable answer raises
`SampleError` inside the exchange."""


class LanguageModel(Protocol):
    def run[T](self, exchanges: Sequence[Exchange[T]]) -> list[T]:
        """The result of each exchange, in order."""
        ...


def word_count(text: str) -> int:
    """Counts two Chinese characters as a word."""
    hanzi = sum("\u3400" <= character <= "\u9fff" for character in text)
    return hanzi // 2 if hanzi else len(text.split())
