"""Any OpenAI-compatible chat endpoint: vLLM, llama.cpp's server, a hosted model."""

import math
import os
import re
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import openai

from talkover.errors import SampleError, TalkoverError
from talkover.llm import Exchange, Line, Pick, Question, Request, Surprise
from talkover.llm.config import LLMConfig
from talkover.store.meter import Meter

_LABEL = re.compile(r"^\W*(user|assistant|用户|助手)\s*([(（][^)）]*[)）])?\W*[:：][*\s]*", re.IGNORECASE)
_OPTIONAL = ("seed", "logprobs", "temperature", "max_tokens")  # some servers refuse these
_PROBE = "Say yes."


class Endpoint:
    def __init__(self, config: LLMConfig, meter: Meter) -> None:
        self.config, self.meter = config, meter
        self._unmetered: list[int] = []
        self._allowance = math.inf
        self.key = os.environ.get(config.key_variable)
        # The client retries 408, 429, 5xx and time-outs with back-off, and honours Retry-After.
        self.client = openai.OpenAI(
            base_url=config.endpoint,
            api_key=self.key or "none",
            max_retries=config.retries,
            timeout=config.timeout,
        )
        self.refused: set[str] = set()

    def check(self) -> None:
        """One small request, so that a wrong address, key or model name shows before the job starts."""
        self.client = self.client.with_options(max_retries=min(2, self.config.retries))
        self._chat(_PROBE, max_tokens=8)

    def run[T](self, exchanges: Sequence[Exchange[T]]) -> list[T]:
        stopped = threading.Event()

        def drive(exchange: Exchange[T]) -> Any:
            try:
                request = next(exchange)
                while not stopped.is_set():
                    try:
                        answer = self._answer(request)
                    except SampleError as error:
                        request = exchange.throw(error)
                    else:
                        request = exchange.send(answer)
            except StopIteration as done:
                return done.value
            except BaseException:
                stopped.set()
                raise

        if self.config.token_budget:
            self._allowance = self.config.token_budget - self.meter.total()
        try:
            with ThreadPoolExecutor(self.config.concurrency) as pool:
                return list(pool.map(drive, exchanges))
        finally:
            self.meter.add(sum(self._unmetered))
            self._unmetered.clear()

    def _answer(self, request: Request) -> str | float:
        if isinstance(request, Surprise):
            raise TalkoverError("a chat endpoint does not tell how likely a text is")
        if isinstance(request, Question):
            return self._yes(request)
        task = f"{request.instruction}\n\nSo far:\n{request.draft}\n\n"
        if isinstance(request, Pick):
            task += "Finish the last line. Reply with the value alone, worded exactly as it was said."
            said = (
                self._chat(task, max_tokens=64, temperature=0).message.content.strip().strip("\"'.").lower()
            )
            return next((option for option in request.options if option.lower() == said), "")
        return self._line(request, task)

    def _line(self, request: Line, task: str) -> str:
        task += (
            f"Finish the last line, in {request.min_words} to {request.max_words} words. "
            "Reply with only the spoken words that are still missing from it."
        )
        choice = self._chat(task, max_tokens=256, temperature=self.config.temperature, seed=request.seed)
        return " " + _LABEL.sub("", choice.message.content.strip()).split("\n")[0].strip('"“” ')

    def _yes(self, request: Question) -> float:
        """From token probabilities where the server gives them, and otherwise 1 or 0."""
        choice = self._chat(request.instruction, max_tokens=4, temperature=0, logprobs=True)
        odds = {"yes": 0.0, "no": 0.0}
        tokens = choice.logprobs.content if choice.logprobs else None
        for option in tokens[0].top_logprobs if tokens else ():
            if (word := option.token.strip().lower()) in odds:
                odds[word] += math.exp(option.logprob)
        if sum(odds.values()) > 0.5:
            return odds["yes"] / sum(odds.values())
        if said := re.match(r"\W*(yes|no)\b", choice.message.content.lower()):
            return float(said[1] == "yes")
        raise SampleError("no_answer", f"the reply was neither yes nor no: {choice.message.content!r}")

    def _chat(self, prompt: str, **options: Any) -> Any:
        """One whole reply. An outage stops the job; only a refusal of this very prompt fails the sample."""
        broken = 0
        while broken <= self.config.retries:
            if sum(self._unmetered) >= self._allowance:
                raise TalkoverError(f"llm.token_budget of {self.config.token_budget:,} is spent; raise it")
            sent = {name: value for name, value in options.items() if name not in self.refused}
            if "logprobs" in sent:
                sent["top_logprobs"] = 5
            try:
                reply = self.client.chat.completions.create(
                    model=self.config.model, messages=[{"role": "user", "content": prompt}], **sent
                )
                # A server that reports no usage is still held to the budget, at about four bytes a token.
                self._unmetered.append(reply.usage.total_tokens if reply.usage else len(prompt.encode()) // 4)
                choice = reply.choices[0]
                if choice.finish_reason == "content_filter":
                    raise SampleError("refused_by_endpoint", "its content filter stopped the reply")
                text = (choice.message.content or "").strip()
                # Only a reply's first line is used, and of a yes or no only its first word.
                if text and (choice.finish_reason != "length" or "\n" in text or options["max_tokens"] <= 8):
                    return choice
            except openai.BadRequestError as error:
                if named := [name for name in _OPTIONAL if name in sent and name in error.message]:
                    self.refused.update(named)
                    continue
                if prompt == _PROBE:
                    raise self._outage(error) from None
                self._chat(_PROBE, max_tokens=8)  # some hosts answer 400 to everything once credit runs out
                raise SampleError("refused_by_endpoint", self._without_key(error.message)) from None
            except ValueError, TypeError, AttributeError, IndexError:
                pass  # not a chat completion
            except openai.APIError as error:
                raise self._outage(error) from None
            broken += 1
        raise TalkoverError(
            f"llm.endpoint {self.config.endpoint} sent {broken} empty, cut or malformed replies in a row"
        )

    def _outage(self, error: openai.APIError) -> TalkoverError:
        if isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError):
            cause = f"refused the key in {self.config.key_variable}" + (
                "" if self.key else ", which is not set"
            )
        elif isinstance(error, openai.APIConnectionError):
            cause = f"cannot be reached: {error.__cause__ or error.message}"
        else:
            cause = f"failed for model {self.config.model}: {error.message[:300]}"
        return TalkoverError(self._without_key(f"llm.endpoint {self.config.endpoint} {cause}"))

    def _without_key(self, text: str) -> str:
        return text.replace(self.key, "***") if self.key else text
