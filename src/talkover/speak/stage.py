"""Renders every utterance of a sample and finds its word times."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from pydantic import Field

from talkover.audio import Wave, read_mono, to_bytes
from talkover.config import Config
from talkover.errors import SampleError
from talkover.hub import Model
from talkover.listen import AlignConfig, ChecksConfig, Expected, Hearing, Listener
from talkover.listen.limits import above
from talkover.pitch import median_pitch
from talkover.records import Clip, Sample, Speech, Verdict, Word, spoken_text, to_seconds
from talkover.speak.cast import CastConfig
from talkover.speak.edges import lingering
from talkover.speak.estimate import estimate, longest
from talkover.speak.studio import Studio
from talkover.speak.voice import Voice
from talkover.stage import Context, Stage, given
from talkover.text.matching import MAX_WORDS

SHORT_WORDS = 2
BANK_SIZE = 8
"""Cloned voices babble on short utterances, so each keeps this many checked takes of one and reuses them."""
GENERATIVE = ("xtts", "endpoint")
LINGERING = 0.3
"""Seconds for which an English utterance as short as a backchannel may fade."""
RETAKE_PACE = {"too_fast": 0.85, "wrong_words": 0.92, "words_not_heard": 0.92, "too_slow": 1.15}
"""A voice tends to fail a line the same way each time, so the next take is slower or quicker."""


class SpeakConfig(Config):
    attempts: int = Field(6, ge=1, le=20)
    """How often an utterance is rendered, at most, before its dialogue is given up."""
    unclear_words: float = Field(2, ge=1)
    """Piper and Kokoro speak from phonemes, so they can slur a word but not drop or add one. If every take
    fails the word check, the clearest is kept as long as it is within this many times the check's limit."""
    align: AlignConfig = Field(default_factory=AlignConfig)
    """How word times are found."""
    checks: ChecksConfig = Field(default_factory=ChecksConfig)
    """What a rendering must pass."""


@dataclass(frozen=True)
class Line:
    words: tuple[Word, ...]
    voice: Voice
    key: str
    """With the recipe's seed, all that its random draws depend on."""

    @property
    def banked(self) -> bool:
        return bool(self.voice.reference) and len(self.words) <= SHORT_WORDS


@dataclass(frozen=True)
class Take:
    wave: Wave
    hearing: Hearing
    attempts: int


class Speak(Stage[SpeakConfig]):
    name = "speak"
    reads = ("id", "language", "utterances", "voices")
    writes = ("speech",)

    def __init__(self, config: SpeakConfig, context: Context, voices: CastConfig, assistant_audio: bool):
        super().__init__(config, context)
        self.cast = voices
        self.assistant_audio = assistant_audio
        self.studio = Studio(voices, context, config.align.pronunciations)
        self.listener = Listener(config.align, config.checks, context.hardware)

    def settings(self) -> object:
        """A voice's own definition is in the sample, so editing one leaves the other samples stored."""
        return self.config, self.cast.endpoint.model, self.cast.endpoint.options, self.assistant_audio

    def models(self, languages: frozenset[str]) -> Sequence[Model]:
        voices = [voice for voice in self.cast.voices.values() if voice.language in languages]
        return [*self.studio.models(voices), *self.listener.models(languages)]

    def preflight(self, languages: frozenset[str]) -> None:
        self.studio.upload()

    def probe(self) -> None:
        self.studio.check(self.cast.voices.values())

    def process(self, samples: Sequence[Sample]) -> list[Sample]:
        """The lines of a whole batch are heard together, which is what keeps a GPU or a server busy."""
        if len(samples) > 1 and len({sample.language for sample in samples}) == 1:
            with suppress(SampleError):  # taking them in turn will show whose it is
                return self._spoken(samples)
        return super().process(samples)

    def process_one(self, sample: Sample) -> Sample:
        return self._spoken([sample])[0]

    def _spoken(self, samples: Sequence[Sample]) -> list[Sample]:
        parts = [self._lines(sample) for sample in samples]
        fresh = [line for lines in parts for line in lines.values() if not line.banked]
        takes = dict(zip(fresh, self.record(fresh), strict=True))
        return [
            self._joined(sample, {i: takes.get(line) or self._banked(line) for i, line in lines.items()})
            for sample, lines in zip(samples, parts, strict=True)
        ]

    def _lines(self, sample: Sample) -> dict[int, Line]:
        """For each utterance that is to be rendered."""
        lines = {}
        for index, utterance in enumerate(sample.utterances):
            if utterance.speaker == "assistant" and not self.assistant_audio:
                continue
            voice = self.cast.voices[sample.voices[utterance.speaker].name]
            line = lines[index] = Line(utterance.words, voice, f"{sample.id} {index}")
            if line.banked:
                slot = self.context.draws(sample.id, f"bank {index}").randrange(BANK_SIZE)
                lines[index] = replace(line, key=f"{voice.name} {spoken_text(line.words)} {slot}")
        return lines

    def _joined(self, sample: Sample, takes: dict[int, Take]) -> Sample:
        clips, audio = [], np.zeros(0, np.float32)
        for index, utterance in enumerate(sample.utterances):
            if not (take := takes.get(index)):
                clips.append(estimate(utterance.words))
            elif fault := take.hearing.fault:
                line = f"{spoken_text(utterance.words)!r} in voice {sample.voices[utterance.speaker].name}"
                return sample.judged(fault.replace(detail=f"{fault.detail}; {take.attempts} tries of {line}"))
            else:
                clips.append(Clip(offset=len(audio), length=len(take.wave), spans=take.hearing.spans))
                audio = np.append(audio, take.wave)
        return sample.replace(
            speech=Speech(audio=self.context.blobs.put(to_bytes(audio)), clips=tuple(clips))
        )

    @lru_cache(maxsize=2048)  # noqa: B019 (a stage lives as long as its worker)
    def _banked(self, line: Line) -> Take:
        return self.record([line])[0]

    def record(self, lines: Sequence[Line]) -> list[Take]:
        """The first good take of each line, or else its clearest tolerable one, or else its last."""
        takes: dict[Line, Take] = {}
        unclear: dict[Line, list[tuple[float, Take]]] = defaultdict(list)
        voices = {line: line.voice for line in lines}
        for attempt in range(1, self.config.attempts + 1):
            if not (wanted := [line for line in lines if line not in takes or takes[line].hearing.fault]):
                break
            waves = self.studio.render_all(
                [
                    (line.words, voices[line], self.context.draws(line.key, f"take {attempt}"))
                    for line in wanted
                ]
            )
            for line, wave, hearing in zip(wanted, waves, self.hear(wanted, waves), strict=True):
                takes[line] = Take(wave, hearing, attempt)
                if fault := hearing.fault:
                    pace = voices[line].pace * RETAKE_PACE.get(fault.code, 1)
                    voices[line] = line.voice.replace(pace=pace)
                    if fault.code == "wrong_words" and line.voice.backend not in GENERATIVE:
                        excess = given(fault.value) / given(fault.threshold)
                        unclear[line].append((excess, Take(wave, Hearing(hearing.spans, None), attempt)))
        for line, candidates in unclear.items():
            excess, take = min(candidates, key=lambda candidate: candidate[0])
            if takes[line].hearing.fault and excess <= self.config.unclear_words:
                takes[line] = take
        return [takes[line] for line in lines]

    def hear(self, lines: Sequence[Line], waves: Sequence[Wave]) -> list[Hearing]:
        """What goes on too long is not listened to."""
        overruns = [_overrun(line, wave) for line, wave in zip(lines, waves, strict=True)]
        kept = [index for index, overrun in enumerate(overruns) if not overrun]
        hearings = self.listener.hear(
            [waves[index] for index in kept],
            [lines[index].words for index in kept],
            lines[0].voice.language,
            [self._expected(lines[index].voice) for index in kept],
        )
        return [Hearing((), overrun) if overrun else hearings.pop(0) for overrun in overruns]

    @lru_cache(maxsize=64)  # noqa: B019
    def _expected(self, voice: Voice) -> Expected:
        reference = read_mono(self.context.blobs.get(voice.reference)) if voice.reference else None
        pitch = (
            self.studio.backends[voice.backend].pitch(voice) if reference is None else median_pitch(reference)
        )
        return Expected(
            pace=None if voice.backend in GENERATIVE else voice.pace,
            reference=reference,
            pitch=pitch and pitch * voice.pitch,
        )


def _overrun(line: Line, wave: Wave) -> Verdict | None:
    tail = lingering(wave) if line.voice.language == "en" and len(line.words) <= MAX_WORDS else 0
    return above(
        "too_long", to_seconds(len(wave)), longest(line.words, line.voice), "the voice goes on"
    ) or above("trails_off", tail, LINGERING, "the sound lingers")
