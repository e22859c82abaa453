import pytest
from builders import build_timeline, segment
from performing import LINES, ONLY, directed, placed, recipe, script_of

from talkover.gates.text import TextGates
from talkover.gates.timeline import TimelineGates
from talkover.records import Sample, Seed, Tool, ToolCall, Turn, to_samples
from talkover.text.normalize import to_words

TIMER = Tool(name="timer", parameters={"type": "object", "properties": {"minutes": {"type": "integer"}}})
CUT = "You could try the| lasagne with spinach tonight."


def codes(script, seed=None):
    sample = directed(script, *ONLY, seed=seed)
    return {
        v.code
        for v in TextGates(recipe().gates, None, recipe().discourse, recipe().lexicon)
        .process_one(sample)
        .verdicts
    }


def calling(**call):
    return script_of(
        "Set a timer.", Turn(speaker="assistant", text="Done.", calls=(ToolCall(**call),)), tools=(TIMER,)
    )


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (script_of(*LINES), set()),
        (script_of("Hi.", "Sorry, I was unable to book that table."), set()),
        (script_of("Hi.", "As an AI, I have no taste."), {"refusal"}),
        (script_of("你好。", "作为一个人工智能，我不吃饭。", language="zh"), {"refusal"}),
        (script_of("Hi.", "Try [Cafe name] tonight."), {"markup"}),
        (script_of("Hi.", LINES[1] * 25), {"too_long"}),
        (script_of(*LINES[:2] * 3), {"repetition"}),
        (script_of("Hi.", "You| could try the lasagne.", "Play jazz.", "Sure."), {"implausible_cut"}),
        (script_of("Hi.", CUT, "Play jazz.", "Sure.", "I love lasagnes.", "Good."), {"leak"}),
        (script_of("Hi.", CUT, "Play jazz.", "Sure. Lasagne?", "I love lasagne.", "Good."), set()),
        (script_of("你好。", "你可以试试|北京烤鸭很好吃。", "烤鸭贵吗？", "不贵。", language="zh"), {"leak"}),
        (
            script_of("Hi.", "Fine, I will| see what I can find for you.", "See what I can find?", "Yes."),
            {"leak"},
        ),
        (script_of("Hi.", CUT, "Play jazz."), {"unresolved_interaction"}),
        (calling(name="timer", arguments={"minutes": 5}), set()),
        (calling(name="timer", arguments={"minutes": "five"}), {"bad_call"}),
        (calling(name="alarm", arguments={}), {"bad_call"}),
        (calling(name="timer", arguments={}, late=2), {"unresolved_interaction"}),
    ],
)
def test_text_gates(script, expected):
    assert codes(script) == expected


def test_a_backchannel_that_takes_a_turn_is_rejected():
    sample = directed(script_of(*LINES), *ONLY, "direct.backchannel=1")
    gates = TextGates(recipe().gates, None, recipe().discourse, recipe().lexicon)
    asking = to_words("Which one?", "en")
    said = tuple(u.replace(words=asking) if u.kind == "backchannel" else u for u in sample.utterances)
    assert not gates.process_one(sample).verdicts
    assert gates.process_one(sample.replace(utterances=said)).verdicts[0].code == "false_backchannel"


def test_only_written_scripts_need_eight_turns():
    assert codes(script_of(*LINES), Seed(id="a", topic="t")) == {"too_short"}


def timeline_verdicts(timeline):
    return TimelineGates(recipe().gates, None).process_one(Sample.model_construct(timeline=timeline)).verdicts


def test_a_verdict_has_its_value_and_threshold():
    (verdict,) = timeline_verdicts(build_timeline().replace(length=to_samples(97)))
    assert (verdict.code, verdict.value, verdict.threshold) == ("too_long", 97, 96)


def test_timeline_gates():
    good = build_timeline()
    _, backchannel, interruption, _ = good.events
    long = " ".join(["word"] * 15)
    faults = [
        ("implausible_cut", good.replace(events=(interruption.replace(start=interruption.end - 100),))),
        ("implausible_cut", good.replace(events=(interruption.replace(start=0),))),
        ("degenerate_overlap", good.replace(events=(backchannel.replace(end=good.length),))),
        (
            "degenerate_overlap",
            good.replace(events=(), segments=(segment("user", 0, long), segment("assistant", 1, long))),
        ),
        (
            "degenerate_overlap",
            good.replace(events=(), segments=(segment("user", 0, "a b"), segment("user", 0.3, "c"))),
        ),
        (
            "dead_air",
            good.replace(events=(), segments=(segment("user", 0, "a"), segment("assistant", 12, "b"))),
        ),
    ]
    assert not timeline_verdicts(good) and not timeline_verdicts(placed(directed(script_of(*LINES))).timeline)
    assert [{v.code for v in timeline_verdicts(bad)} for _, bad in faults] == [{code} for code, _ in faults]
