"""An ordered set of patterns, each with the function that says aloud what it matches."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

HANZI = "\u3400-\u9fff〇"
"""The inside of a character class."""
NUMBER = r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d{1,12})?(?!\d)"
AFTER_NUMBER = r"(?:(?<=\d)|(?<=\d ))"
ADDRESS = (
    r"(?<![\w.@-])(?:(?:https?://|www\.)[\w./?=&%#~+-]{0,200}\w"
    r"|[\w.+-]{1,64}@[\w-]{1,63}(?:\.[a-zA-Z]{2,20}){1,3}"
    r"|(?:[\w-]{1,63}\.){1,3}(?:com|org|net|edu|gov|io|ai|co\.uk|cn)\b(?:/[\w./-]{0,200}\w)?)"
)
"""An email address or a URL."""
Say = Callable[..., str]


def one_of(words: str) -> str:
    """A pattern for any of these space-separated patterns."""
    return f"(?:{'|'.join(words.split())})"


def key_of(table: dict[str, str]) -> str:
    """A pattern that captures the longest key of the table."""
    return f"({'|'.join(map(re.escape, sorted(table, key=len, reverse=True)))})"


def table(entries: str) -> dict[str, str]:
    """`a=b c, d=e` as a dictionary."""
    return dict(entry.strip().split("=") for entry in entries.split(","))


def behind(*phrases: str) -> str:
    """A pattern that holds just after any of these phrases and a space, in any case."""
    return "(?i:" + "|".join(rf"(?<=\b{re.escape(phrase)} )" for phrase in phrases) + ")"


class Rules:
    """At each place in a text, the first rule that matches wins.

    To keep a scan linear, a pattern that can fail after a repeat must bound that repeat.
    """

    def __init__(self) -> None:
        self._rules: list[tuple[str, Say]] = []

    def on(self, pattern: str) -> Callable[[Say], Say]:
        """Register a function, which is given the pattern's groups, or the whole match if it has none."""

        def register(say: Say) -> Say:
            self._rules.append((pattern, say))
            return say

        return register

    def include(self, *others: Rules) -> None:
        self._rules += [rule for other in others for rule in other._rules]

    @cached_property
    def _any(self) -> re.Pattern[str]:
        rules = "|".join(f"(?P<rule{n}>{pattern})" for n, (pattern, _) in enumerate(self._rules))
        return re.compile(rf"(?=\S)(?:{rules})", re.ASCII)

    @cached_property
    def _by_group(self) -> dict[int | None, tuple[Say, Sequence[int]]]:
        """For the group that holds each rule, its function and the groups to pass to it."""
        bounds = pairwise([*self._any.groupindex.values(), self._any.groups + 1])
        return {
            first: (say, range(first + 1, end) or [first])
            for (_, say), (first, end) in zip(self._rules, bounds, strict=True)
        }

    def scan(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The start, end and spoken form of each match."""
        for match in self._any.finditer(text):
            say, groups = self._by_group[match.lastindex]
            yield match.start(), match.end(), say(*[match[group] or "" for group in groups])
