"""Gates on the words alone, before any audio is paid for."""

from collections.abc import Iterator

from talkover.direct.discourse import Discourse, Phrases, leaks
from talkover.gates.config import GateConfig, within
from talkover.inputs.tools import argument_problem
from talkover.records import Sample, Verdict, spoken_text, to_seconds
from talkover.speak.estimate import estimate
from talkover.stage import Context, Stage, given
from talkover.text.lexicon import Lexicon
from talkover.text.markup import find_markup


def heard_counts(sample: Sample) -> dict[int, int]:
    """For each interrupted utterance, how many words come before the interruption."""
    cues = given(sample.direction).cues
    return {cue.anchor.utterance: cue.anchor.word + 1 for cue in cues if cue.reaction is not None}


def markup(sample: Sample, config: GateConfig, phrases: Phrases) -> Iterator[Verdict]:
    for number, turn in enumerate(given(sample.script).turns, 1):
        if piece := find_markup(turn.text):
            yield Verdict(code="markup", value=1, threshold=0, detail=f"turn {number} has {piece!r}")


def refusal(sample: Sample, config: GateConfig, phrases: Phrases) -> Iterator[Verdict]:
    for utterance in sample.utterances:
        if utterance.speaker == "assistant" and (phrase := phrases.find("refusals", utterance.words)):
            yield Verdict(code="refusal", value=1, threshold=0, detail=f"the assistant says {phrase!r}")


def length(sample: Sample, config: GateConfig, phrases: Phrases) -> Iterator[Verdict]:
    if sample.source == "seed":
        turns = len(given(sample.script).turns)
        yield from within("too_short", turns, "turns", least=config.min_turns)
        yield from within("too_long", turns, "turns", most=config.max_turns)
    heard = heard_counts(sample)
    spoken = [u.words[: heard.get(i)] for i, u in enumerate(sample.utterances) if u.kind == "turn"]
    seconds = to_seconds(sum(estimate(words).length for words in spoken))
    yield from within("too_long", seconds, "estimated seconds of speech", most=config.max_seconds)


def repetition(sample: Sample, config: GateConfig, phrases: Phrases) -> Iterator[Verdict]:
    turns = [
        spoken_text(u.words).lower() for u in sample.utterances if u.kind == "turn" and len(u.words) >= 4
    ]
    share = 1 - len(set(turns)) / len(turns) if turns else 0
    yield from within("repetition", share, "share of turns said before", most=config.max_repeats)


def implausible_cut(sample: Sample, config: GateConfig, phrases: Phrases) -> Iterator[Verdict]:
    for index, heard in heard_counts(sample).items():
        yield from within("implausible_cut", heard, "words heard", least=config.min_heard_words)
        yield from within(
            "implausible_cut", len(sample.utterances[index].words) - heard, "words left", least=1
        )


def leak(sample: Sample, config: GateConfig, phrases: Phrases) -> Iterator[Verdict]:
    heard = heard_counts(sample)
    turns = [(i, u) for i, u in enumerate(sample.utterances) if u.kind in ("turn", "side_request")]
    words = leaks(((u.speaker, u.words, heard.get(i)) for i, u in turns), phrases)
    yield from within("leak", len(words), f"the user says what was never heard: {', '.join(words)}", most=0)


def unresolved(sample: Sample, config: GateConfig, phrases: Phrases) -> Iterator[Verdict]:
    direction = given(sample.direction)
    last = max(i for i, u in enumerate(sample.utterances) if u.speaker == "assistant" and u.kind == "turn")
    unanswered = sum(cue.reaction is not None for cue in direction.cues[last + 1 :])
    yield from within("unresolved_interaction", unanswered, "an interruption gets no answer", most=0)
    unreported = sum(cue.call.late > 0 and cue.awaited_by is None for cue in direction.calls)
    yield from within("unresolved_interaction", unreported, "a task's result is never reported", most=0)


def bad_call(sample: Sample, config: GateConfig, phrases: Phrases) -> Iterator[Verdict]:
    script = given(sample.script)
    tools = {tool.name: tool for tool in script.tools}
    for call in (call for turn in script.turns for call in turn.calls if tools):
        problem = argument_problem(tools[call.name], call.arguments) if call.name in tools else "no such tool"
        if problem:
            yield Verdict(code="bad_call", value=1, threshold=0, detail=f"{call.name}: {problem}")


def false_backchannel(sample: Sample, lexicon: Lexicon) -> Iterator[Verdict]:
    for said in (spoken_text(u.words) for u in sample.utterances if u.kind == "backchannel"):
        if not lexicon.is_backchannel(said, sample.language):
            yield Verdict(code="false_backchannel", value=1, threshold=0, detail=f"{said!r} takes a turn")


GATES = (markup, refusal, length, repetition, implausible_cut, leak, unresolved, bad_call)


class TextGates(Stage[GateConfig]):
    name = "text_gates"
    reads = ("source", "language", "script", "utterances", "direction")
    stored = False

    def __init__(self, config: GateConfig, context: Context, discourse: Discourse, lexicon: Lexicon) -> None:
        super().__init__(config, context)
        self.discourse, self.lexicon = discourse, lexicon

    def settings(self) -> object:
        return (self.config, self.discourse, self.lexicon)

    def process_one(self, sample: Sample) -> Sample:
        phrases = self.discourse.of(sample.language)
        verdicts = [verdict for gate in GATES for verdict in gate(sample, self.config, phrases)]
        return sample.judged(*verdicts, *false_backchannel(sample, self.lexicon))
