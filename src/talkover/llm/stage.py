"""The base of the stages that use a language model."""

from collections.abc import Sequence
from functools import cache, cached_property

from talkover.errors import SampleError
from talkover.hub import Model
from talkover.llm import Exchange, LanguageModel
from talkover.llm.config import LLMConfig
from talkover.records import Record, Sample, Verdict
from talkover.stage import Context, Hardware, Stage
from talkover.store.meter import Meter


@cache
def _embedded(config: LLMConfig, hardware: Hardware) -> LanguageModel:
    """Stages in one worker that name the same model share it."""
    from talkover.llm.embedded import Embedded

    return Embedded(config, hardware)


def open_model(config: LLMConfig, hardware: Hardware, meter: Meter) -> LanguageModel:
    if not config.endpoint:
        return _embedded(config, hardware)
    from talkover.llm.endpoint import Endpoint

    return Endpoint(config, meter)


class LLMStage[ConfigT: Record](Stage[ConfigT]):
    """A stage that holds one exchange with a language model for each sample."""

    def __init__(self, config: ConfigT, context: Context, llm: LLMConfig, meter: Meter) -> None:
        super().__init__(config, context)
        self.llm, self.meter = llm, meter

    @cached_property
    def model(self) -> LanguageModel:
        return open_model(self.llm, self.context.hardware, self.meter)

    def exchange(self, sample: Sample) -> Exchange[Sample]:
        raise NotImplementedError

    def settings(self) -> object:
        return (self.config, self.llm.identity())

    def models(self, languages: frozenset[str]) -> Sequence[Model]:
        return [] if self.llm.endpoint else [Model(self.llm.model)]

    def probe(self) -> None:
        if self.llm.endpoint:
            from talkover.llm.endpoint import Endpoint

            Endpoint(self.llm, self.meter).check()

    def process(self, samples: Sequence[Sample]) -> list[Sample]:
        def guarded(sample: Sample) -> Exchange[Sample]:
            try:
                return (yield from self.exchange(sample))
            except SampleError as error:
                return sample.judged(Verdict(code=error.code, detail=error.detail))

        return self.model.run([guarded(sample) for sample in samples])
