"""Gives each speaker in a sample a voice."""

import logging
from functools import cached_property
from typing import Self

from pydantic import Field, TypeAdapter, ValidationError, model_validator

from talkover.config import Config, TextFile, explain, shipped
from talkover.errors import TalkoverError
from talkover.records import SPLITS, Sample, Speaker, Split
from talkover.speak.endpoint import EndpointConfig
from talkover.speak.references import NOTES, Reference, ReferenceFolder
from talkover.speak.voice import Cloner, Voice
from talkover.stage import Stage

KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX"
log = logging.getLogger(__name__)


class Assistants(Config):
    en: str = "linda"
    """The assistant's English voice: any name in the catalogue or the folder. It never plays a user."""
    zh: str = "lan"
    """Its Mandarin voice."""


class CastConfig(Config):
    catalogue: TextFile = shipped("pipelines/voices.yaml")
    """The stock voices."""
    more: tuple[Voice, ...] = ()
    """Voices beside those, written as in the catalogue."""
    folder: ReferenceFolder | None = None
    """A folder of recordings, one file or subfolder a speaker. They play users in place of stock voices."""
    cloning: Cloner = "match"
    """What speaks in a recorded voice: voice matching on the CPU, XTTS, or a speech endpoint."""
    assistant: Assistants = Field(default_factory=Assistants)
    piper: str = "rhasspy/piper-voices"
    """Piper's voices: a hub id, or a folder laid out like that repository."""
    kokoro: str = KOKORO
    """The Kokoro model: a hub id or a folder."""
    kokoro_voices: str = KOKORO
    """A hub id or folder with `voices/NAME.bin`. The default voices need no such file."""
    xtts: str = "coqui/XTTS-v2"
    """The XTTS model: a hub id or a folder. Its licence allows non-commercial use only."""
    endpoint: EndpointConfig = Field(default_factory=EndpointConfig)

    @model_validator(mode="after")
    def _assistants_exist(self) -> Self:
        for language, name in self.assistant:
            speaking = {voice.name for voice in self.voices.values() if voice.language == language}
            if speaking and name not in speaking:
                raise ValueError(f"assistant.{language}: no voice named {name!r} speaks {language}")
        return self

    @property
    def references(self) -> tuple[Reference, ...]:
        return self.folder.references if self.folder else ()

    @cached_property
    def voices(self) -> dict[str, Voice]:
        recorded = [
            {"name": each.name, "backend": self.cloning, "reference": each.audio, **dict(each.note)}
            for each in self.references
        ]
        voices: dict[str, Voice] = {}
        listed = (self.catalogue.name, self.catalogue.yaml()), ("voices.more", self.more)
        for origin, entries in (*listed, ("voices.folder", recorded)):
            try:
                for voice in TypeAdapter(list[Voice]).validate_python(entries):
                    if voices.setdefault(voice.name, voice) is not voice:
                        raise TalkoverError(f"{origin}: there is already a voice named {voice.name!r}")
            except ValidationError as error:
                raise explain(error, origin) from None
        return voices

    def pool(self, language: str, split: Split) -> list[Voice]:
        """The voices that may play users and bystanders."""
        assistants = (self.assistant.en, self.assistant.zh)
        voices = (voice for voice in self.voices.values() if voice.name not in assistants)
        return [voice for voice in voices if (voice.language, voice.split) == (language, split)]


class Cast(Stage[CastConfig]):
    name = "cast"
    reads = ("id", "split", "language", "utterances")
    writes = ("voices",)
    stored = False

    def preflight(self, languages: frozenset[str]) -> None:
        for language in sorted(languages):
            for split in SPLITS:
                pool = self.config.pool(language, split)
                if len(pool) < 2:
                    raise TalkoverError(f"voices: the {split} split needs two voices that speak {language}")
                if self.config.folder and not any(voice.reference for voice in pool):
                    log.warning(
                        f"No recorded {language} voice falls in the {split} split, so stock voices play its "
                        f"users. To change that, give one `split: {split}` in the folder's {NOTES}."
                    )
        if unstated := [each.name for each in self.config.references if not each.note.complete]:
            log.warning(
                f"{len(unstated)} recorded voices, such as {unstated[0]}, have no licence or consent note, "
                f"and the release will say so. State them in the folder's {NOTES}."
            )

    def process_one(self, sample: Sample) -> Sample:
        def lot(voice: Voice) -> tuple[bool, float]:
            """Each voice draws its own, so a new voice takes only the samples that it wins."""
            return not voice.reference, self.context.draws(sample.id, f"cast {voice.name}").random()

        user, *others = sorted(self.config.pool(sample.language, sample.split), key=lot)
        parts: dict[Speaker, Voice] = {
            "user": user,
            "assistant": self.config.voices[getattr(self.config.assistant, sample.language)],
            "bystander": next((v for v in others if v.reference or v.base != user.base), others[0]),
        }
        speakers = {utterance.speaker for utterance in sample.utterances}
        return sample.replace(voices={who: voice.credit for who, voice in parts.items() if who in speakers})
