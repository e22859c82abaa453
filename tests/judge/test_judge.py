import pytest
from chat_server import chat_server
from performing import LINES, ONLY, directed, recipe, script_of

from talkover.engine.flow import Step
from talkover.errors import TalkoverError
from talkover.judge.stage import Judge, JudgeGate
from talkover.llm.config import LLMConfig
from talkover.records import Sample
from talkover.stage import Context
from talkover.store.folder import Folder
from talkover.store.meter import Meter
from talkover.text.normalize import to_words

SCRIPT = script_of(*LINES[:2], "Hi {{ x }}.", "You could try the| lasagne tonight.", "Play jazz.", "Sure.")
LIMITS = ("judge.naturalness.reject=0.2", "judge.naturalness.flag=0.5")


def judge(url, folder, *overrides):
    r = recipe(f"llm.endpoint={url}", *overrides)
    return Judge(r.judge, Context(0, None), r.llm, Meter(Folder(folder)))


def test_the_judge_hears_what_the_speakers_heard_and_scores_what_applies(tmp_path):
    with chat_server(lambda _: "Yes.") as server:
        busy, plain = judge(server.url, tmp_path).process(
            [directed(SCRIPT, "direct.backchannel=1"), directed(script_of(*LINES), *ONLY)]
        )
    assert list(busy.scores) == list(recipe().judge.dimensions())
    assert plain.scores == {"naturalness": 0, "assistant_coherence": 1}  # the first asks about a fault
    prompts = [request["messages"][0]["content"] for request in server.requests]
    assert any("You could try the—" in p for p in prompts) and not any("lasagne" in p for p in prompts)


def test_a_failed_call_is_a_recorded_failure(tmp_path):
    with chat_server(lambda _: "Perhaps.") as server:
        (sample,) = judge(server.url, tmp_path).process([directed(SCRIPT)])
    assert (sample.status, sample.verdicts[0].code, sample.scores) == ("rejected", "judge_failed", {})


def test_thresholds_reject_flag_and_accept():
    gate = JudgeGate(recipe(*LIMITS).judge, None, LLMConfig(model="any"))
    judged = [
        gate.process_one(Sample.model_construct(language="en", scores={"naturalness": s}))
        for s in (0.1, 0.3, 0.5)
    ]
    assert [sample.status for sample in judged] == ["rejected", "flagged", "accepted"]
    assert [(v.value, v.threshold) for sample in judged for v in sample.verdicts] == [(0.1, 0.2), (0.3, 0.5)]


def test_thresholds_follow_the_model_unless_they_are_set():
    config = recipe(
        "judge.calibrations={small: {naturalness: [0, 0.1]}}", "judge.naturalness.reject=0.05"
    ).judge
    assert config.thresholds(LLMConfig(model="small"), "en")["naturalness"] == (0.05, 0.1)
    assert config.thresholds(LLMConfig(model="large"), "en")["assistant_coherence"] == config.uncalibrated


def test_a_new_threshold_keeps_the_scores_and_a_new_question_does_not(tmp_path):
    def shelf(*overrides):
        return Step.of(judge("http://127.0.0.1/v1", tmp_path, *overrides), frozenset({"en"})).shelf

    assert shelf() == shelf(*LIMITS) != shelf("judge.naturalness.question=Is it good?")


def test_likelihood_is_chosen_only_where_it_was_measured_and_no_question_is_the_users(tmp_path):
    def weighs(*overrides, language="en"):
        r = recipe(*overrides)
        return r.judge.weighs(r.llm, language)

    assert weighs() and weighs(*LIMITS) and weighs("llm.model=other", "judge.method=likelihood")
    assert not weighs(language="zh")
    for change in ("llm.model=other", "llm.endpoint=http://127.0.0.1/v1", "judge.naturalness.question=Rude?"):
        assert not weighs(change)
    with pytest.raises(TalkoverError, match="needs an embedded model"):
        judge("http://127.0.0.1/v1", tmp_path, "judge.method=likelihood").preflight(frozenset({"en"}))


def test_likelihood_ranks_each_kind_of_defect_below_the_clean_dialogue(tmp_path):
    lines = [
        "I need a train from Leeds to Glasgow on Friday.",
        "There is a train from Leeds to Glasgow on Friday at| nine in the morning and another at noon.",
        "How much is a return ticket to Glasgow?",
        "A return ticket to Glasgow is sixty pounds, and you can pay for it at the station before you board.",
    ]

    def saying(index, text):
        return directed(script_of(*lines[:index], text, *lines[index + 1 :]), *ONLY)

    def murmuring(text):
        sample = directed(script_of(*lines), *ONLY, "direct.backchannel=1")
        said = [
            u.replace(words=to_words(text, "en")) if u.kind == "backchannel" else u for u in sample.utterances
        ]
        return sample.replace(utterances=tuple(said))

    spoilt = {
        "naturalness": saying(0, "Friday from a need Glasgow I on train to Leeds."),
        "assistant_coherence": saying(3, "Whisk the eggs with sugar, then fold in the melted chocolate."),
        "interruption_plausibility": saying(2, "Does my hamster need a bigger cage?"),
        "backchannel_plausibility": murmuring("Feed the hamster."),
    }
    r = recipe("llm.model=HuggingFaceTB/SmolLM2-135M-Instruct", "judge.method=likelihood")
    stage = Judge(r.judge, Context(0, None), r.llm, Meter(Folder(tmp_path)))
    clean, *others = stage.process([murmuring("Mm-hmm."), *spoilt.values()])
    for name, sample in zip(spoilt, others, strict=True):
        assert 0 <= sample.scores[name] < clean.scores[name] - 0.05, name
