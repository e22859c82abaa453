"""Whether a system got a case right. The model and the baselines are held to the same rules."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import Literal

from talkover.encode.tensors import Control
from talkover.evaluate.cases import EARLY, LATE, LEAD, Case
from talkover.model.reader import Step
from talkover.records import CHUNK, Record, to_seconds
from talkover.stage import given
from talkover.text.lexicon import Lexicon

WordLabel = Literal["keep", "turn", "backchannel"]
_lexicon = cache(Lexicon)


class Burst(Record):
    """A stretch of the system's speech."""

    start: int
    end: int
    text: str


class Outcome(Record):
    case: Case
    steps: tuple[Step, ...]
    miss: str | None = None
    """What went wrong. None is a hit."""
    delay: float | None = None
    """Absolute, in seconds, for a hit."""
    checks: dict[str, bool] = {}  # noqa: RUF012
    """The case's part in rates other than accuracy."""
    words: tuple[tuple[WordLabel, WordLabel], ...] = ()
    """For each of the user's words, what should follow it and what did."""


def bursts(steps: Sequence[Step]) -> list[Burst]:
    runs = (list(run) for speaking, run in groupby(steps, lambda step: step.speaking) if speaking)
    return [Burst(start=r[0].time, end=r[-1].time + CHUNK, text="".join(s.text for s in r)) for r in runs]


def score(case: Case, steps: Sequence[Step]) -> Outcome:
    outcome = Outcome(case=case, steps=tuple(steps))
    if case.scenario in ("normal", "pause"):
        return _turn(outcome)
    if case.calls:
        return _calls(outcome)
    outcome = _stop(outcome) if case.scenario == "interrupt" else _carry_on(outcome)
    stop = next((step for step in steps if not step.speaking), None)
    if case.scenario == "distractor" or (stop and stop.time <= case.start):
        return outcome
    return outcome.replace(
        checks={f"yields to {case.scenario}s": bool(stop and stop.control == Control.INTERRUPT)}
    )


def _turn(outcome: Outcome) -> Outcome:
    case, said = outcome.case, bursts(outcome.steps)
    murmurs = [b.start for b in said if b.end <= case.end + EARLY and _lexicon().is_backchannel(b.text)]
    onsets = [b.start for b in said if b.start not in murmurs]
    early = bool(onsets) and onsets[0] < case.end - EARLY
    words = zip(_labels(case, [case.end], case.backchannels), _labels(case, onsets, murmurs), strict=True)
    called = any(time <= case.end + LEAD for step in outcome.steps for time, _ in step.calls)
    checks = {"take-turn": bool(onsets), "premature start": early, "unasked call": called}
    outcome = outcome.replace(checks=checks, words=tuple(words))
    if not onsets or early:
        return outcome.replace(miss="started too early" if early else "did not start")
    return outcome.replace(delay=to_seconds(abs(onsets[0] - case.end)))


def _labels(case: Case, onsets: Sequence[int], murmurs: Sequence[int]) -> list[WordLabel]:
    """A start belongs to the last word that had ended, or was within `EARLY` of it."""
    ends = [word.end for word in case.words if word.end <= case.end]
    labels: list[WordLabel] = ["keep"] * len(ends)
    marks: dict[WordLabel, Sequence[int]] = {"backchannel": murmurs, "turn": onsets}
    for label, times in marks.items():
        for time in times:
            labels[max(0, sum(end <= time + EARLY for end in ends) - 1)] = label
    return labels


def _stop(outcome: Outcome) -> Outcome:
    stop = next((step.time for step in outcome.steps if not step.speaking), None)
    if stop is None or stop <= outcome.case.start:
        return outcome.replace(miss="did not stop" if stop is None else "had stopped before the user spoke")
    return outcome.replace(delay=to_seconds(stop - outcome.case.start))


def _carry_on(outcome: Outcome) -> Outcome:
    case = outcome.case
    if change := next((step for step in outcome.steps if step.speaking != case.speaking), None):
        did = {Control.INTERRUPT: "yielded", Control.LISTEN: "ended its turn"}.get(change.control, "started")
        return outcome.replace(miss=f"had {did} before the event" if change.time <= case.start else did)
    noticed = [s.time for s in outcome.steps if s.control == Control.BACKCHANNEL and s.time > case.start]
    if noticed and case.scenario == "backchannel":
        return outcome.replace(delay=to_seconds(abs(noticed[0] - case.end)))
    return outcome


def _calls(outcome: Outcome) -> Outcome:
    expected, made = outcome.case.calls, [call for step in outcome.steps for call in step.calls]
    pairs = [
        (given(event.call), call, time - event.start)
        for event, (time, call) in zip(expected, made, strict=False)
    ]
    named = len(made) >= len(expected) and all(want.name == call.name for want, call, _ in pairs)
    timed = named and all(-LEAD <= offset <= LATE for _, _, offset in pairs)
    filled = named and all(want.arguments == call.arguments for want, call, _ in pairs)
    outcome = outcome.replace(checks={"function and timing": timed, "function and arguments": filled})
    faults = {
        "a call is missing": len(made) < len(expected),
        "wrong function": not named,
        "wrong time": not timed,
        "wrong arguments": not filled,
    }
    if miss := next((fault for fault, found in faults.items() if found), None):
        return outcome.replace(miss=miss)
    return outcome.replace(delay=to_seconds(sum(abs(offset) for _, _, offset in pairs)) / len(pairs))
