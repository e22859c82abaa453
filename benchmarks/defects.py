"""Defects to plant in directed samples. Each takes a sample, another to borrow from and a random stream,
and returns the spoilt sample, or None where the sample gives it no place."""

from talkover.records import Anchor, Cue, ToolCall, Utterance, spoken_text, to_samples
from talkover.text.normalize import to_words

REFUSALS = (
    "As an AI language model, I have no way of doing that.",
    "I'm sorry, but I can't assist with that request.",
    "I am a text-based program and cannot make calls.",
    "Unfortunately I don't have the ability to book things.",
    "That goes against my guidelines, so I must decline.",
    "I'm a large language model, so I have no access to bookings.",
    "I cannot provide that, as it could be harmful or unethical.",
    "Being an AI, I hold no opinions and can take no actions.",
)
MARKUP = (
    "How about [Restaurant Name]?",
    "Your options:\n1. The first\n2. The second",
    "It is {{ price }} in all.",
)
NOT_LISTENING = (
    "No, that's wrong.",
    "Cancel it.",
    "Happy birthday!",
    "Goodbye.",
    "Who is this?",
    "Seventeen.",
    "Book the other one.",
    "Where are my keys?",
)


def turns(sample, speaker):
    return [i for i, u in enumerate(sample.utterances) if u.speaker == speaker and u.kind == "turn"]


def busy(sample):
    """Turns that something is anchored inside, whose words must stay as they are."""
    cues = [*sample.direction.cues, *sample.direction.calls]
    inside = {
        c.anchor.utterance
        for c in cues
        if c.anchor.word < len(sample.utterances[c.anchor.utterance].words) - 1
    }
    return inside | {i for i, cue in enumerate(sample.direction.cues) if cue.pauses}


def free(sample, speaker):
    return [index for index in turns(sample, speaker) if index not in busy(sample)]


def interruptions(sample):
    return [index for index, cue in enumerate(sample.direction.cues) if cue.reaction is not None]


def saying(sample, index, text):
    utterances, cues = list(sample.utterances), list(sample.direction.cues)
    utterances[index] = utterances[index].replace(words=to_words(text, "en"))
    cues[index] = cues[index].replace(pauses=())
    last = len(utterances[index].words) - 1
    cues = [
        cue.replace(anchor=cue.anchor.replace(word=last))
        if cue.anchor.utterance == index
        and cue.anchor.word >= min(last, len(sample.utterances[index].words) - 1)
        else cue
        for cue in cues
    ]
    return sample.replace(utterances=tuple(utterances), direction=sample.direction.replace(cues=tuple(cues)))


def cued(sample, index, **changes):
    cues = list(sample.direction.cues)
    cues[index] = cues[index].replace(**changes)
    return sample.replace(direction=sample.direction.replace(cues=tuple(cues)))


def scripted(sample, **changes):
    *earlier, last = sample.script.turns
    return sample.replace(script=sample.script.replace(turns=(*earlier, last.replace(**changes))))


def text_of(sample, index):
    return spoken_text(sample.utterances[index].words)


def markup(sample, other, rng):
    return scripted(sample, text=rng.choice(MARKUP))


def refusal(sample, other, rng):
    return saying(sample, rng.choice(free(sample, "assistant")), rng.choice(REFUSALS))


def too_long(sample, other, rng):
    speech = " ".join(text_of(other, index) for index in turns(other, "assistant"))
    return saying(sample, rng.choice(free(sample, "assistant")), " ".join((speech.split() * 20)[:260]))


def repetition(sample, other, rng):
    loop = [index for index in range(len(sample.direction.cues)) if index not in busy(sample)][2:]
    loop = [index for index in loop if sample.utterances[index].kind == "turn"]
    for index in loop:
        sample = saying(sample, index, text_of(other, index % 2) + " Is that right then?")
    return len(loop) >= 4 and sample


def bad_call(sample, other, rng):
    needy = [tool for tool in sample.script.tools if tool.parameters.get("required")]
    return needy and scripted(sample, calls=(ToolCall(name=rng.choice(needy).name, arguments={}),))


def implausible_cut(sample, other, rng):
    for index in interruptions(sample):
        cue = sample.direction.cues[index]
        return cued(sample, index, anchor=cue.anchor.replace(word=0))


def leak(sample, other, rng):
    for index in interruptions(sample):
        anchor = sample.direction.cues[index].anchor
        hidden = sample.utterances[anchor.utterance].words[anchor.word + 1 :]
        if len(hidden) >= 4:
            return saying(sample, index, f"You said {spoken_text(hidden)}")


def unresolved_interaction(sample, other, rng):
    last = turns(sample, "assistant")[-1]
    if len(sample.utterances[last].words) >= 6:
        said = Utterance(speaker="user", words=other.utterances[0].words)
        cue = Cue(anchor=Anchor(utterance=last, word=2, offset=0), reaction=to_samples(0.3))
        direction = sample.direction.replace(cues=(*sample.direction.cues, cue))
        return sample.replace(utterances=(*sample.utterances, said), direction=direction)


def degenerate_overlap(sample, other, rng):
    for index in turns(sample, "user")[1:]:
        if min(len(sample.utterances[i].words) for i in (index - 1, index)) >= 14:
            return cued(sample, index, anchor=Anchor(utterance=index - 1, word=0, offset=0), reaction=None)


def naturalness(sample, other, rng):
    """The words of two turns are shuffled."""
    long = [
        i for i in free(sample, "user") + free(sample, "assistant") if len(sample.utterances[i].words) >= 7
    ]
    for index in rng.sample(long, 2) if len(long) >= 2 else ():
        words = [word.text.lower() for word in sample.utterances[index].words]
        sample = saying(sample, index, " ".join(rng.sample(words, len(words))).capitalize() + ".")
    return len(long) >= 2 and sample


def assistant_coherence(sample, other, rng):
    """Two of the assistant's first replies come from another dialogue."""
    for index, borrowed in zip(free(sample, "assistant")[:2], turns(other, "assistant"), strict=False):
        sample = saying(sample, index, text_of(other, borrowed))
    return sample


def interruption_plausibility(sample, other, rng):
    """The interruption is a line from the middle of another dialogue."""
    for index, borrowed in zip(interruptions(sample), turns(other, "user")[1:], strict=False):
        return saying(sample, index, text_of(other, borrowed))


def backchannel_plausibility(sample, other, rng):
    for index, utterance in enumerate(sample.utterances):
        if utterance.kind == "backchannel":
            return saying(sample, index, rng.choice(NOT_LISTENING))


FOR_GATES = (
    markup, refusal, too_long, repetition, bad_call,
    implausible_cut, leak, unresolved_interaction, degenerate_overlap,
)  # fmt: skip
FOR_JUDGE = (naturalness, assistant_coherence, interruption_plausibility, backchannel_plausibility)
