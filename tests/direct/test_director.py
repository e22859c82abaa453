import random
from collections import Counter

import pytest
from hypothesis import given
from performing import LINES, ONLY, directed, events, placed, recipe, script_of, scripts

from talkover.direct.cuts import draw_cut, independent_cuts, possible_cuts
from talkover.direct.parts import parts, turn_seconds
from talkover.errors import SampleError
from talkover.records import Habits, Seed, ToolCall, Turn, spoken_text
from talkover.text.normalize import to_words


def words(text):
    return to_words(text, "en")


@given(scripts)
def test_an_imported_script_keeps_its_words(script):
    sample = directed(script, "direct.filler=0", "direct.interrupt=1", "direct.hesitate=1")
    assert [u.words for u in sample.utterances if u.kind == "turn"] == [words(t.text) for t in script.turns]


def test_a_performance_depends_on_the_seed_and_id_alone():
    script = script_of(*LINES)
    assert directed(script) == directed(script)
    assert directed(script).direction != directed(script, id="a~t2").direction
    assert directed(script).direction != directed(script, "seed=1").direction


@pytest.mark.parametrize(
    ("turn", "reply", "first_cut"),
    [
        ("There are lots of things that we could do about that today.", "Can you play some jazz?", 2),
        ("I found a place called Blue Door in the centre of the old town.", "What is their address?", 7),
        ("Your table is booked. They open at six and close very late.", "Great. Find me a taxi.", 4),
        ("I can book that for you, but which city do you want?", "I want somewhere in Boston.", None),
        ("I found a place called Blue Door in the centre of the old town.", "Yes, can you book it?", None),
        ("I found a place called Blue Door in the centre of the old town.", "Thanks a lot.", None),
    ],
)
def test_a_reply_interrupts_only_where_it_does_not_need_the_rest(turn, reply, first_cut):
    cuts = independent_cuts(words(turn), words(reply), recipe().discourse.en)
    assert min(cuts, default=None) == first_cut


def test_no_cut_hides_what_the_user_later_uses():
    lines = (
        "Hi.",
        "One good choice for you would be lasagne tonight, if you like.",
        "Can you play some jazz?",
    )
    script = script_of(*lines, "Playing.", "I want the lasagne recipe.", "Sure.")
    samples = [placed(directed(script, "direct.interrupt=1", id=str(id))) for id in range(30)]
    stopped = [segment for sample in samples for segment in sample.timeline.segments if segment.hidden]
    assert stopped and all("lasagne" in spoken_text(segment.words) for segment in stopped)


def test_cuts_fall_in_every_fifth_and_never_inside_a_written_form():
    turn, rng = words(LINES[1]), random.Random(0)
    fifths = Counter(5 * draw_cut(possible_cuts(turn), len(turn), rng) // len(turn) for _ in range(500))
    assert min(fifths[fifth] for fifth in range(5)) >= 50
    price = words("It comes to $1,250.50 in all, with the tax on top.")
    assert all(price[cut].written for cut in possible_cuts(price))


@pytest.mark.parametrize("length", range(16, 31))
def test_a_written_turn_is_cut_evenly_and_not_as_it_ends(length):
    turn, rng = words("word " * length), random.Random(length)
    cuts = [draw_cut(possible_cuts(turn), length, rng) for _ in range(1000)]
    assert all(150 < count < 250 for count in Counter(5 * cut // length for cut in cuts).values())
    assert length - max(cuts) >= 3


def test_an_ellipsis_is_a_pause():
    sample = placed(directed(script_of("Well... the blue one.", "Sure."), *ONLY, "direct.hesitate=0.001"))
    (pause,) = events(sample, "pause")
    first = sample.timeline.segments[0].words
    assert (pause.start, pause.end) == (first[0].end, first[1].start)


def test_a_seeds_habit_wins_unless_the_recipe_turns_the_event_off():
    seed = Seed(id="a", topic="t", habits=Habits(hesitate=1))
    assert events(placed(directed(script_of(*LINES), "direct.hesitate=0.001", seed=seed)), "pause")
    assert not events(placed(directed(script_of(*LINES), "direct.hesitate=0", seed=seed)), "pause")


def test_a_script_with_one_speaker_is_given_up():
    with pytest.raises(SampleError, match="too_short"):
        directed(script_of("Hello there.", "…"))


def test_a_long_script_is_split_before_user_turns_and_loses_nothing():
    script = script_of(*LINES * 12)
    found = parts(script, 96)
    assert len(found) > 2 and [part.id for part in found] == [f"a~p{n + 1}" for n in range(len(found))]
    assert sum((part.turns for part in found), ()) == script.turns
    assert all(part.turns[0].speaker == "user" for part in found)
    assert all(sum(turn_seconds(turn, "en") for turn in part.turns) < 96 for part in found)
    assert parts(script_of(*LINES), 96) == [script_of(*LINES)]


def test_a_split_keeps_a_call_with_the_words_that_supply_it():
    call = ToolCall(name="book", arguments={"city": "Lisbon"})
    middle = (
        "I am flying to Lisbon.",
        "Shall I book?",
        "Yes.",
        Turn(speaker="assistant", text="Done.", calls=(call,)),
    )
    found = parts(script_of(*LINES[:4], *middle, *LINES[:4]), 40)
    (holder,) = (part for part in found if any(turn.calls for turn in part.turns))
    assert len(found) == 2 and any("Lisbon" in turn.text for turn in holder.turns)
