from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from talkover.align.aligner import MODEL_RATE, Alignment, Span
from talkover.align.config import AlignConfig
from talkover.align.ctc import CtcAligner, Reading
from talkover.align.whisperx import WhisperX
from talkover.audio import Wave, resample
from talkover.errors import SampleError, TalkoverError
from talkover.hub import Model
from talkover.listen.checks import ChecksConfig, Expected, signal_faults
from talkover.listen.doubts import overall, second_opinion, word_doubts
from talkover.listen.limits import above, below
from talkover.listen.similarity import Speakers, require_pyannote
from talkover.listen.transcripts import letter_errors
from talkover.listen.whisper import WINDOW, Whisper
from talkover.records import RATE, Language, Verdict, Word, spoken_text, to_samples
from talkover.stage import Hardware
from talkover.text.normalize import to_words

_CLEARLY_GOOD, _CLEARLY_BAD = 0.35, 2
"""Whisper is asked about doubts between these multiples of the limit."""
_PADDING = 3 * MODEL_RATE
_FEWEST_CHARACTERS = 7
"""Whisper needs this much context to be trusted in Mandarin."""
_SHORTEST_VOICE = to_samples(1.5)
"""A speaker cannot be told from less."""


@dataclass(frozen=True)
class Hearing:
    spans: tuple[Span, ...]
    """Each word's start and end in samples. Empty if the words could not be aligned."""
    fault: Verdict | None
    """Why the rendering is bad."""


class Listener:
    """Times and checks rendered utterances. One pass of the CTC model serves both."""

    def __init__(self, align: AlignConfig, checks: ChecksConfig, hardware: Hardware) -> None:
        self.checks = checks
        self.aligner = CtcAligner(align, hardware)
        self.whisperx = WhisperX(align, hardware) if align.backend == "whisperx" else None
        self.whisper = Whisper(checks.recogniser, hardware)
        self.speakers = Speakers(checks.speaker_model, hardware)

    def models(self, languages: Collection[str]) -> list[Model]:
        if self.whisperx and "zh" in languages:
            raise TalkoverError("the whisperx back end aligns English only")
        models = [self.aligner.recogniser.model, self.whisper.model]
        if self.checks.min_similarity is not None:
            require_pyannote("min_similarity")
            models.append(self.speakers.model)
        return models

    def hear(
        self,
        waves: Sequence[Wave],
        words: Sequence[Sequence[Word]],
        language: Language,
        voices: Sequence[Expected] = (),
    ) -> list[Hearing]:
        clips = [resample(wave, RATE, MODEL_RATE) for wave in waves]
        texts = [[word.text for word in utterance] for utterance in words]
        readings = self.aligner.align(clips, texts)
        timings = self.whisperx.align(clips, texts) if self.whisperx else readings
        hearings = []
        for index, (reading, timing) in enumerate(zip(readings, timings, strict=True)):
            if isinstance(reading, Reading) and isinstance(timing, Alignment):
                voice = voices[index] if voices else Expected()
                faults = self._faults(waves[index], clips[index], words[index], reading, language, voice)
                hearings.append(Hearing(timing.spans, next(filter(None, faults), None)))
            else:
                error = next(result for result in (reading, timing) if isinstance(result, SampleError))
                hearings.append(Hearing((), Verdict(code=error.code, detail=error.detail)))
        return hearings

    def _faults(
        self,
        wave: Wave,
        clip: Wave,
        words: Sequence[Word],
        reading: Reading,
        language: Language,
        voice: Expected,
    ) -> Iterator[Verdict | None]:
        """Cheapest first, since only the first fault is wanted."""
        yield from signal_faults(wave, words, reading, voice, self.checks)
        if language == "en":
            yield self._wrong_word(clip, words, reading)
        elif len(words) >= _FEWEST_CHARACTERS:
            yield self._wrong_character(clip, words, reading)
        limit = self.checks.min_similarity
        if limit is not None and voice.reference is not None and len(wave) >= _SHORTEST_VOICE:
            similarity = self.speakers.similarity(wave, voice.reference)
            yield below("wrong_voice", similarity, limit, "it is unlike its reference")

    def _wrong_word(self, clip: Wave, words: Sequence[Word], reading: Reading) -> Verdict | None:
        doubts = word_doubts(self.aligner, reading.scores, words, self.whisper.is_common)
        limit = self.checks.max_doubt
        if _CLEARLY_GOOD < overall(doubts) / limit <= _CLEARLY_BAD:
            doubts *= second_opinion(words, self._transcript(clip, words, reading, "en"))
        return above("wrong_words", overall(doubts), limit, _unlike(words, doubts))

    def _wrong_character(self, clip: Wave, words: Sequence[Word], reading: Reading) -> Verdict | None:
        errors = letter_errors(words, self._transcript(clip, words, reading, "zh"))
        pairs = errors[:-1] + errors[1:]
        return above("wrong_words", int(pairs.max()), self.checks.max_wrong_letters, _unlike(words, pairs))

    def _transcript(
        self, clip: Wave, words: Sequence[Word], reading: Reading, language: Language
    ) -> Sequence[Word]:
        """A long clip is cut between words to fit Whisper's window. The quick way, with little padding,
        sometimes repeats itself or stops early, and then a full window is used."""
        cuts = [0]
        for end in (end * MODEL_RATE // RATE for _, end in reading.spans):
            if end - cuts[-1] > WINDOW - _PADDING and len(clip) - cuts[-1] > WINDOW:
                cuts.append(end)
        parts, expected = np.split(clip, cuts[1:]), spoken_text(words)
        for padding in (_PADDING, WINDOW):
            texts = (self.whisper.transcribe(part, language, padding, expected) for part in parts)
            heard = to_words(" ".join(texts), language)
            if abs(len(heard) - len(words)) <= 1 + len(words) // 5:
                break
        return heard


def _unlike(words: Sequence[Word], evidence: np.ndarray) -> str:
    index = int(evidence.argmax())
    return f"it does not sound like {spoken_text(words[max(0, index - 1) : index + 2])!r}"
