import math
import threading

import pytest
from chat_server import chat_server, completion
from exchanges import one

from talkover.errors import SampleError, TalkoverError
from talkover.llm import Line, Pick, Question
from talkover.llm.config import LLMConfig
from talkover.llm.endpoint import Endpoint
from talkover.store.folder import Folder
from talkover.store.meter import Meter

LINE = Line("Write.", "User:", seed=1)


@pytest.fixture
def connect(tmp_path):
    return lambda url, **config: Endpoint(
        LLMConfig(endpoint=url, model="m", **config), Meter(Folder(tmp_path))
    )


@pytest.mark.parametrize(
    "fault",
    [
        (500, {}),
        (503, {}),
        0.5,
        b'{"choices": [',
        {"choices": []},
        completion(None),
        completion("Hel", "length"),
    ],
)
def test_a_passing_fault_is_retried(connect, fault):
    with chat_server(lambda _: "Hello there.", [fault]) as server:
        assert connect(server.url, timeout=0.4).run([one(LINE)]) == [" Hello there."]


def test_retry_after_is_honoured(connect):
    with chat_server(lambda _: "Hi.", [(429, {})]) as server:
        connect(server.url).run([one(LINE)])
    assert server.times[1] - server.times[0] >= 1.5


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((401, {"error": {"message": "bad key sk-secret"}}), "refused the key in OPENAI_API_KEY"),
        ((404, {"error": {"message": "no such model for sk-secret"}}), "no such model"),
        ((500, {}), "failed for model m"),
        ((400, {"error": {"message": "no credit"}}), "no credit"),
        (b"<html>", "malformed"),
    ],
)
def test_an_outage_stops_the_job_and_never_shows_the_key(connect, monkeypatch, reply, cause):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    with chat_server(lambda _: reply) as server, pytest.raises(TalkoverError, match=cause) as raised:
        connect(server.url, retries=1).run([one(LINE), one(LINE)])
    assert server.requests[0]["key"] == "Bearer sk-secret" and "sk-secret" not in str(raised.value)


def test_a_refusal_of_one_prompt_fails_that_sample_only(connect):
    with chat_server(lambda _: "Yes.", [(400, {})]) as server, pytest.raises(SampleError, match="refused_by"):
        connect(server.url).run([one(LINE)])


def test_an_unreachable_endpoint_is_named(connect):
    with chat_server(str) as server:
        pass
    with pytest.raises(TalkoverError, match=f"{server.url} cannot be reached"):
        connect(server.url, retries=0).check()


def test_dialogues_are_written_concurrently(connect):
    everyone = threading.Barrier(4, timeout=20)
    with chat_server(lambda _: f"Number {everyone.wait()}.") as server:
        assert len(set(connect(server.url, concurrency=4).run([one(LINE) for _ in range(4)]))) == 4


def test_tokens_are_counted_across_jobs_and_capped(connect):
    with chat_server(lambda _: "Hi.") as server:
        connect(server.url).run([one(LINE), one(LINE)])
        capped = connect(server.url, token_budget=500, concurrency=1)
        with pytest.raises(TalkoverError, match="token_budget"):
            capped.run([one(LINE) for _ in range(9)])
    assert capped.meter.total() == 500 == 100 * len(server.requests)


def test_scores_come_from_probabilities_or_else_the_word(connect):
    odds = completion("Yes", logprobs={"Yes": math.log(0.6), " no": math.log(0.2), "Maybe": math.log(0.2)})
    no_logprobs = (400, {"error": {"message": "logprobs is not supported"}})
    with chat_server(lambda _: "No.", [odds, no_logprobs]) as server:
        endpoint = connect(server.url, concurrency=1)
        assert endpoint.run([one(Question("?")), one(Question("?"))]) == [pytest.approx(0.75), 0]
        server.faults.append("It depends.")
        with pytest.raises(SampleError, match="neither yes nor no"):
            endpoint.run([one(Question("?"))])


@pytest.mark.parametrize(
    "reply", ['User: "Hi there."', "**User (asks):** Hi there.\nAssistant: Hello.", "Hi there."]
)
def test_labels_and_further_lines_are_left_out(connect, reply):
    with chat_server(lambda _: reply) as server:
        assert connect(server.url).run([one(LINE)]) == [" Hi there."]


def test_a_pick_must_be_one_of_the_options(connect):
    with chat_server(lambda _: "Paris", ['"oslo".']) as server:
        pick = Pick("", "city =", ("Oslo", "Rome"))
        assert connect(server.url, concurrency=1).run([one(pick), one(pick)]) == ["Oslo", ""]


def test_a_key_may_not_hide_in_the_address():
    with pytest.raises(TalkoverError, match="no credentials") as raised:
        LLMConfig.load(overrides=["endpoint=http://me:sk-secret@localhost/v1"])
    assert "sk-secret" not in str(raised.value)
