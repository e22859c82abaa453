"""The place stage."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import Field

from talkover.config import Config
from talkover.place.segments import cut, lay, moved
from talkover.records import (
    CHUNK,
    Anchor,
    Cue,
    Direction,
    Event,
    Sample,
    Segment,
    Speech,
    Timeline,
    Utterance,
    chunk_count,
    to_samples,
)
from talkover.stage import Stage, given

_BREATH = to_samples(0.25)  # between two things said on one channel
_MIN_REACTION = to_samples(0.17)  # over a chunk, so that a stop always follows a chunk that shows its cause
_INSIDE = to_samples(0.3)  # how far within a turn anything said over it must stay


class PlaceConfig(Config):
    longest_gap: float | None = Field(None, ge=0.1)
    """Shorten the user's silences to this many seconds, except at a `pause` event. Unset, the voice's own
    stay, and some stock voices rest for up to a second between sentences."""


class Place(Stage[PlaceConfig]):
    name = "place"
    reads = ("utterances", "direction", "speech")
    writes = ("timeline",)
    stored = False

    def process_one(self, sample: Sample) -> Sample:
        gap = to_samples(self.config.longest_gap) if self.config.longest_gap else None
        timeline = place(sample.utterances, given(sample.direction), given(sample.speech), gap)
        return sample.replace(timeline=timeline)


def place(
    utterances: Sequence[Utterance], direction: Direction, speech: Speech, longest_gap: int | None = None
) -> Timeline:
    board = _Board(direction)
    for index, (utterance, cue, clip) in enumerate(
        zip(utterances, direction.cues, speech.clips, strict=True)
    ):
        segment = lay(utterance, clip, cue.pauses, longest_gap if utterance.speaker == "user" else None)
        if utterance.kind in ("turn", "side_request"):
            board.take_floor(index, segment, cue)
        else:
            board.interject(index, segment, cue)
    return board.timeline()


@dataclass
class _Board:
    """The timeline so far. Segments and events are keyed by utterance until the end."""

    direction: Direction
    segments: dict[int, Segment] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)

    def time(self, anchor: Anchor) -> int:
        if anchor.utterance < 0:
            return anchor.offset
        words = self.segments[anchor.utterance].words
        return words[min(anchor.word, len(words) - 1)].end + anchor.offset

    def channel(self, segment: Segment) -> list[Segment]:
        side = segment.speaker == "assistant"
        return [other for other in self.segments.values() if (other.speaker == "assistant") == side]

    def take_floor(self, index: int, segment: Segment, cue: Cue) -> None:
        free = max((other.end + _BREATH for other in self.channel(segment)), default=0)
        start = max(self.time(cue.anchor), free)
        for call, event in zip(self.direction.calls, self.calls(), strict=False):
            if call.awaited_by == index:
                start = max(start, event.end)
        if cue.reaction is not None:
            target = cue.anchor.utterance
            stopped = self.segments[target] = cut(self.segments[target], start + cue.reaction)
            start = max(min(start, stopped.end - _MIN_REACTION), free)
            self.note("interruption", segment, start, stopped.end, index, target)
        segment = self.segments[index] = moved(segment, start)
        for pause in cue.pauses:
            self.note(
                "pause", segment, segment.words[pause.word].end, segment.words[pause.word + 1].start, index
            )

    def interject(self, index: int, segment: Segment, cue: Cue) -> None:
        """Slides it to lie wholly inside its turn. Where the real speech leaves no room, it is not said."""
        target = self.segments[cue.anchor.utterance]
        low, high = target.start + _INSIDE, target.end - _INSIDE
        wanted = self.time(cue.anchor)
        for other in self.channel(segment):
            if other.start <= wanted:
                low = max(low, other.end + _BREATH)
            else:
                high = min(high, other.start - _BREATH)
        length = segment.end - segment.start
        if low + length <= high:
            segment = self.segments[index] = moved(segment, max(low, min(wanted, high - length)))
            self.note(segment.kind, segment, segment.start, segment.end, index, cue.anchor.utterance)

    def note(
        self, kind: str, by: Segment, start: int, end: int, index: int, target: int | None = None
    ) -> None:
        fields = {"kind": kind, "speaker": by.speaker, "start": start, "end": end, "target": target}
        self.events.append(Event.model_validate(fields | {"segment": index}))

    def calls(self) -> list[Event]:
        """The calls whose words have been placed. Each is answered only after the one before it."""
        events, answered = [], 0
        for cue in self.direction.calls:
            if cue.anchor.utterance >= 0 and cue.anchor.utterance not in self.segments:
                break
            start = self.time(cue.anchor)
            end = answered = max(start, answered) + cue.duration
            if cue.call.late and cue.awaited_by in self.segments:
                end = max(end, self.segments[cue.awaited_by].start - _BREATH)
            asker = max(cue.anchor.utterance, 0)
            events.append(
                Event(
                    kind="tool_call", speaker="assistant", start=start, end=end, segment=asker, call=cue.call
                )
            )
        return events

    def timeline(self) -> Timeline:
        order = sorted(self.segments, key=lambda index: self.segments[index].start)
        position: dict[int | None, int | None] = {None: None} | {index: at for at, index in enumerate(order)}
        events = sorted(self.events + self.calls(), key=lambda event: event.start)
        end = max([segment.end for segment in self.segments.values()] + [event.end for event in events])
        return Timeline(
            length=chunk_count(end + self.direction.tail) * CHUNK,
            segments=tuple(self.segments[index] for index in order),
            events=tuple(e.replace(segment=position[e.segment], target=position[e.target]) for e in events),
        )
