"""The recipe: every setting of a job, gathered from the sections that lie beside their stages."""

from typing import Self

from pydantic import Field, field_validator, model_validator

from talkover.config import Config, from_file, locate
from talkover.direct.config import DirectConfig
from talkover.direct.discourse import Discourse
from talkover.encode.labels import LabelConfig
from talkover.encode.stage import EncodeConfig
from talkover.engine.config import EngineConfig
from talkover.evaluate.config import EvaluateConfig
from talkover.gates.config import GateConfig
from talkover.judge.config import JudgeConfig
from talkover.listen.gates import AudioGatesConfig
from talkover.llm.config import LLMConfig
from talkover.mix.stage import MixConfig
from talkover.place.stage import PlaceConfig
from talkover.recordings.config import RecordingsConfig
from talkover.release.config import ReleaseConfig
from talkover.speak.cast import CastConfig
from talkover.speak.stage import SpeakConfig
from talkover.splits import SplitConfig
from talkover.text.lexicon import Lexicon
from talkover.timing.profile import TimingConfig
from talkover.train.config import TrainConfig
from talkover.write.config import WriteConfig

SOURCES = ("seeds", "scripts", "recordings")


class Recipe(Config):
    seeds: str | None = None
    """A file of seeds for the language model to write scripts from. Give one of the three sources."""
    scripts: str | None = None
    """A JSONL file of finished scripts."""
    recordings: str | None = None
    """A folder of real conversations."""
    only_tools: tuple[str, ...] | None = None
    """Take only the scripts that call no other tools than these."""
    limit: int | None = Field(None, ge=1)
    """Take only the first so many inputs."""
    takes: int = Field(1, ge=1, le=100)
    """Performances of each script, with other voices, events and timing, all in one split."""
    seed: int = 0
    """Decides every random draw."""
    assistant_audio: bool = True
    """False renders the user only, and estimates how long the assistant's words take."""

    llm: LLMConfig = Field(default_factory=LLMConfig)
    write: WriteConfig = Field(default_factory=WriteConfig)
    direct: DirectConfig = Field(default_factory=DirectConfig)
    timing: TimingConfig = Field(default_factory=TimingConfig)
    lexicon: Lexicon = Field(default_factory=Lexicon)
    discourse: Discourse = from_file(Discourse)
    """Word lists for placing interruptions and finding leaks. Default: `lexicons/discourse.yaml`."""
    gates: GateConfig = from_file(GateConfig)
    judge: JudgeConfig = from_file(JudgeConfig)
    voices: CastConfig = Field(default_factory=CastConfig)
    speak: SpeakConfig = Field(default_factory=SpeakConfig)
    place: PlaceConfig = Field(default_factory=PlaceConfig)
    transcribe: RecordingsConfig = Field(default_factory=RecordingsConfig)
    acoustics: MixConfig = Field(default_factory=MixConfig)
    audio_gates: AudioGatesConfig = Field(default_factory=AudioGatesConfig)
    labels: LabelConfig = Field(default_factory=LabelConfig)
    encode: EncodeConfig = Field(default_factory=EncodeConfig)
    splits: SplitConfig = Field(default_factory=SplitConfig)
    release: ReleaseConfig = Field(default_factory=ReleaseConfig)
    train: TrainConfig = Field(default_factory=TrainConfig)
    evaluate: EvaluateConfig = Field(default_factory=EvaluateConfig)
    engine: EngineConfig = Field(default_factory=EngineConfig)

    @property
    def source(self) -> str | None:
        return self.seeds or self.scripts or self.recordings

    @field_validator(*SOURCES)
    @classmethod
    def _found(cls, path: str | None) -> str | None:
        return path and str(locate(path))

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if len(given := [name for name in SOURCES if getattr(self, name)]) > 1:
            raise ValueError(f"give one source, not {' and '.join(given)}")
        if self.only_tools is not None and (self.seeds or self.recordings):
            raise ValueError(f"only_tools chooses among scripts, but the source is {given[0]}")
        return self
