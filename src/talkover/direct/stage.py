"""The direct stage."""

from talkover.direct.config import DirectConfig
from talkover.direct.director import direct
from talkover.direct.discourse import Discourse
from talkover.direct.take import Take
from talkover.records import Sample
from talkover.stage import Context, Stage, given
from talkover.text.lexicon import Lexicon
from talkover.timing.profile import Profile


class Direct(Stage[DirectConfig]):
    name = "direct"
    version = 2
    reads = ("id", "seed", "script")
    writes = ("utterances", "direction")

    def __init__(
        self,
        config: DirectConfig,
        context: Context,
        profile: Profile,
        lexicon: Lexicon,
        discourse: Discourse,
        action_tokens: int,
    ) -> None:
        super().__init__(config, context)
        self.profile, self.lexicon, self.discourse = profile, lexicon, discourse
        self.action_tokens = action_tokens

    def settings(self) -> object:
        return (self.config, self.profile, self.lexicon, self.discourse, self.action_tokens)

    def process_one(self, sample: Sample) -> Sample:
        script = given(sample.script)
        take = Take(
            self.config,
            self.profile,
            self.lexicon,
            self.discourse.of(script.language),
            self.action_tokens,
            script,
            sample.seed,
            self.context.draws(sample.id, "direct"),
        )
        utterances, direction = direct(take)
        return sample.replace(utterances=utterances, direction=direction)
