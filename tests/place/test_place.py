from itertools import combinations, pairwise

from hypothesis import given
from hypothesis import strategies as st
from performing import LINES, ONLY, directed, events, placed, script_of, scripts

from talkover.place.stage import place
from talkover.records import (
    CHUNK,
    Anchor,
    Clip,
    Cue,
    Direction,
    Pause,
    Seed,
    Speech,
    ToolCall,
    Turn,
    Utterance,
    Word,
    to_samples,
)

BUSY = tuple(setting.replace("=0", "=0.7") for setting in ONLY)
PROFILES = st.sampled_from(
    ["timing.profile=pipelines/timing/default.yaml", "timing.profile=pipelines/timing/human.yaml"]
)
SEED = Seed(id="a", topic="t")


@given(scripts, PROFILES)
def test_timelines_are_well_formed(script, profile):
    timeline = placed(directed(script, *BUSY, profile)).timeline
    assert timeline.length % CHUNK == 0
    assert [s.start for s in timeline.segments] == sorted(s.start for s in timeline.segments)
    assert all(
        p.start >= 0 and p.start + p.length <= timeline.length for s in timeline.segments for p in s.pieces
    )
    for first, second in combinations(timeline.segments, 2):
        if (first.speaker == "assistant") == (second.speaker == "assistant"):
            assert first.end < second.start
    for event in timeline.events:
        if event.kind in ("backchannel", "distractor", "failed_interruption"):
            turn = timeline.segments[event.target]
            assert turn.speaker != event.speaker and turn.start < event.start < event.end < turn.end
        if event.kind == "interruption":
            turn = timeline.segments[event.target]
            assert turn.hidden and turn.end == event.end >= event.start + CHUNK
            assert max(piece.start + piece.length for piece in turn.pieces) == turn.end


@given(scripts)
def test_the_default_assistant_never_cuts_in(script):
    turns = [s for s in placed(directed(script, *BUSY)).timeline.segments if s.kind == "turn"]
    assert all(b.start > a.end for a, b in pairwise(turns) if b.speaker == "assistant")


def test_a_gap_is_measured_from_speech_to_speech():
    edge, word, gap = to_samples(0.4), to_samples(0.5), to_samples(0.2)
    utterances = [Utterance(speaker=side, words=(Word(text="hi"),)) for side in ("user", "assistant")]
    clip = Clip(offset=0, length=word + 2 * edge, spans=((edge, edge + word),))
    anchors = (Anchor(utterance=-1, word=0, offset=2 * edge), Anchor(utterance=0, word=0, offset=gap))
    direction = Direction(cues=tuple(Cue(anchor=anchor) for anchor in anchors), tail=2 * edge)
    first, second = place(utterances, direction, Speech(audio="", clips=(clip, clip))).segments
    assert second.start - first.end == gap
    assert second.pieces[0].start == second.start - edge


def test_a_pause_is_cut_into_one_clip_and_drops_none_of_it():
    sample = placed(directed(script_of(LINES[0], "Sure."), *ONLY, "direct.hesitate=1"))
    before, after = sample.timeline.segments[0].pieces
    assert before.source + before.length == after.source
    assert before.length + after.length == sample.speech.clips[0].length
    (pause,) = events(sample, "pause")
    assert pause.end - pause.start >= to_samples(0.45)


def test_a_longest_gap_cuts_only_silence_and_spares_pauses_and_the_assistant():
    second, words = to_samples(1), tuple(Word(text=text) for text in "abcd")
    spans = tuple((at * second, at * second + second // 2) for at in (0, 1, 2, 3))
    clip = Clip(offset=0, length=4 * second, spans=spans)
    utterances = [Utterance(speaker=side, words=words) for side in ("user", "assistant")]
    cues = (
        Cue(anchor=Anchor(utterance=-1, word=0, offset=second), pauses=(Pause(word=1, length=second),)),
        Cue(anchor=Anchor(utterance=0, word=3, offset=second)),
    )
    speech = Speech(audio="", clips=(clip, clip))
    user, assistant = place(utterances, Direction(cues=cues, tail=second), speech, second // 5).segments
    assert [b.start - a.end for a, b in pairwise(user.words)] == [second // 5, second, second // 5]
    assert {b.start - a.end for a, b in pairwise(assistant.words)} == {second // 2}
    for piece, word, (start, end) in zip(user.pieces, user.words, spans, strict=True):
        assert piece.source <= start and end <= piece.source + piece.length
        assert word.start - piece.start == start - piece.source


def test_calls_follow_their_words_and_precede_their_report():
    ask = "Play some jazz. And tell me the weather in Oslo."
    calls = (
        ToolCall(name="play", arguments={"genre": "jazz"}, asked=15),
        ToolCall(name="weather", arguments={"city": "Oslo"}),
    )
    for id in range(10):
        script = script_of(ask, Turn(speaker="assistant", text="It is raining.", calls=calls))
        sample = placed(directed(script, "direct.hesitate=1", "direct.filler=1", id=str(id)))
        user, *_, assistant = sample.timeline.segments
        ends = {word.text: word.end for word in user.words}
        first, second = events(sample, "tool_call")
        assert (first.start, second.start) == (ends["jazz"], ends["Oslo"])
        assert first.end < second.end <= assistant.start


def test_a_side_request_is_called_while_the_assistant_talks_on():
    call = ToolCall(name="volume", arguments={"level": "up"})
    aside, done = (
        Turn(speaker="user", text="Volume up.", aside=True),
        Turn(speaker="assistant", text="Done.", calls=(call,)),
    )
    sample = placed(directed(script_of(*LINES[:2], aside, done), *ONLY, seed=SEED))
    _, turn, request, report = sample.timeline.segments
    (event,) = events(sample, "tool_call")
    assert request.kind == "side_request" and not turn.hidden
    assert turn.start < request.start < request.end == event.start < turn.end < report.start


def test_a_late_result_arrives_just_before_it_is_reported():
    task = ToolCall(name="task_start", arguments={"name": "trip"}, late=1)
    script = script_of(LINES[0], Turn(speaker="assistant", text="On it.", calls=(task,)), *LINES[2:4])
    sample = placed(directed(script, *ONLY, seed=SEED))
    (event,) = events(sample, "tool_call")
    _, started, _, report = sample.timeline.segments
    assert event.start < started.start < started.end < event.end < report.start
