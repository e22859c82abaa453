"""A dialogue as its speakers hear it, which is all that a judge is shown."""

from collections.abc import Iterator
from dataclasses import dataclass

from talkover.gates.text import heard_counts
from talkover.records import Sample, spoken_text
from talkover.stage import given

_CONTEXT_WORDS = 12


@dataclass(frozen=True)
class Heard:
    """One turn."""

    speaker: str
    text: str
    cut_off: bool = False
    interrupts: bool = False

    @property
    def label(self) -> str:
        return f"{self.speaker.title()}:"

    @property
    def line(self) -> str:
        return f"{self.label} {self.text}{'—' * self.cut_off}\n"


def turns(sample: Sample) -> list[Heard]:
    heard, cues = heard_counts(sample), given(sample.direction).cues
    return [
        Heard(u.speaker, spoken_text(u.words[: heard.get(i)]), i in heard, cues[i].reaction is not None)
        for i, u in enumerate(sample.utterances)
        if u.kind in ("turn", "side_request")
    ]


def overlaps(sample: Sample) -> Iterator[tuple[str, str, str]]:
    """(dimension, the words just heard, what is said on them) for each interruption and backchannel."""
    for utterance, cue in zip(sample.utterances, given(sample.direction).cues, strict=True):
        if cue.reaction is not None or utterance.kind == "backchannel":
            before = sample.utterances[cue.anchor.utterance].words[: cue.anchor.word + 1][-_CONTEXT_WORDS:]
            kind = "interruption" if cue.reaction is not None else "backchannel"
            yield f"{kind}_plausibility", spoken_text(before), spoken_text(utterance.words)
