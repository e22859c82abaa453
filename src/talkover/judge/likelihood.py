"""Scores from how likely a model finds the dialogue itself.

A small model cannot say whether a reply fits, but it can show it: a turn that belongs is easier to predict
after the turns before it, and makes the next one easier too.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import asinh, log1p, tanh
from statistics import fmean

from talkover.judge.config import Likelihood
from talkover.judge.transcript import Heard, overlaps, turns
from talkover.llm import Exchange, Surprise
from talkover.records import Sample
from talkover.templates import render

_UNKNOWN = "…\n"
_SENTENCE = 5
"""The fewest words whose order is judged."""
_MOST_NATS = 10
"""For one token, so that a name cannot make a turn unnatural."""
_USUAL_TOKENS = [2.5] * 3
"""Added to every turn, so that a short one is not judged by a word."""


@dataclass(frozen=True)
class _Reading:
    """A turn's nats, and how many the model saves by knowing some other turns."""

    turn: Heard
    tokens: Sequence[float]
    alone: float
    from_history: float
    from_last: float
    to_next: float

    @property
    def strangeness(self) -> float:
        return fmean([*(min(nats, _MOST_NATS) for nats in self.tokens), *_USUAL_TOKENS])

    @property
    def fit(self) -> float:
        """The more that a turn says, the more it must owe to its neighbours."""
        return sum(map(asinh, (self.from_history, self.from_last, self.to_next))) - 2 * log1p(self.alone)


def weigh(sample: Sample, config: Likelihood) -> Exchange[list[tuple[str, float]]]:
    heading = config.heading + "\n\n"
    readings = yield from _read(turns(sample), heading)
    poorest = sorted(reading.fit for reading in readings if reading.turn.speaker == "assistant")[:2]
    scores = []
    long = [reading for reading in readings if len(reading.turn.text.split()) >= _SENTENCE] or readings
    for reading in sorted(long, key=lambda reading: reading.strangeness)[-2:]:
        order = yield from _order(reading.turn, heading)
        scores.append(("naturalness", _score(order - reading.strangeness, -5, 0.5)))
    scores.append(("assistant_coherence", _score(fmean(poorest), -7.5, 1)))
    for reading in readings:
        if reading.turn.interrupts:
            scores.append(("interruption_plausibility", _score(reading.from_history + reading.to_next, 7, 4)))
    for name, before, said in overlaps(sample):
        if name == "backchannel_plausibility":
            nats = yield Surprise(render(config.listening, heard=before), f" {said}")
            scores.append((name, _score(-sum(nats), -14, 2)))
    return scores


def _read(heard: Sequence[Heard], heading: str) -> Exchange[list[_Reading]]:
    """In this order each request starts with what the model has already read."""
    history, whole, skipping = heading, [], []
    for turn, following in zip(heard, [*heard[1:], None], strict=True):
        if following:
            skipping.append(sum((yield _after(history + Heard(turn.speaker, "...").line, following))))
        whole.append((yield _after(history, turn)))
        history += turn.line
    saved = [0, *(without - sum(tokens) for without, tokens in zip(skipping, whole[1:], strict=True)), 0]
    readings = []
    for turn, tokens, from_last, to_next in zip(heard, whole, saved, saved[1:], strict=False):
        alone = sum((yield _after(heading + _UNKNOWN, turn)))
        readings.append(_Reading(turn, tokens, alone, alone - sum(tokens), from_last, to_next))
    return readings


def _order(turn: Heard, heading: str) -> Exchange[float]:
    """The nats a word by which a turn reads better forwards than backwards. Rare words cancel out."""
    words = re.findall(r"[\w'-]+", turn.text.lower())
    forwards = yield _after(heading + _UNKNOWN, Heard(turn.speaker, " ".join(words)))
    backwards = yield _after(heading + _UNKNOWN, Heard(turn.speaker, " ".join(reversed(words))))
    return (sum(backwards) - sum(forwards)) / max(1, len(words))


def _after(before: str, turn: Heard) -> Surprise:
    return Surprise(before + turn.label, f" {turn.text}")


def _score(value: float, middle: float, spread: float) -> float:
    """A logistic curve. Its middle is about where clean English dialogues give out."""
    return (1 + tanh((value - middle) / spread / 2)) / 2
