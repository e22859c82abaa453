"""A Hugging Face chat model inside the worker, batched continuously across dialogues."""

from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers import AutoTokenizer

from talkover.errors import SampleError
from talkover.hub import Model
from talkover.llm import Exchange, Line, Pick, Question, Request, Surprise
from talkover.llm.config import LLMConfig
from talkover.llm.constraints import Constraints
from talkover.llm.decoder import Decoder
from talkover.llm.memory import Memory
from talkover.stage import Hardware

_STEP_TOKENS = 384  # prompts are read this many tokens a step, which bounds the activations' memory
_MAX_PROMPT_TOKENS = 4096
_SYSTEM = "You follow instructions exactly."


class _Read(NamedTuple):
    """Asks for the logits after a prompt, and after each of some more tokens."""

    prompt: list[int]
    more: Sequence[int] = ()


@dataclass
class _Slot:
    """One exchange in progress."""

    index: int
    steps: Generator[_Read | int, Tensor, Any]
    memory: Memory
    unread: list[int] = field(default_factory=list)
    tail: int = 1
    """How many of the last unread tokens it wants logits after. They are read in one step."""

    def take(self) -> list[int]:
        whole = len(self.unread) < _STEP_TOKENS + max(self.tail, 2)  # one token alone is not a prompt
        taken = self.unread[: None if whole else _STEP_TOKENS]
        del self.unread[: len(taken)]
        return taken


class Embedded:
    def __init__(self, config: LLMConfig, hardware: Hardware) -> None:
        model = Model(config.model)
        self.concurrency = config.concurrency
        self.decoder = Decoder(model, hardware, config.quantize)
        tokenizer: Any = AutoTokenizer.from_pretrained(model.path)
        self.constraints = Constraints(tokenizer, self.decoder.model.config.vocab_size, config.temperature)
        messages = [{"role": "system", "content": _SYSTEM}, {"role": "user", "content": "\0"}]
        frame = tokenizer.apply_chat_template(
            messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        self.opening, self.closing = (
            tokenizer.encode(s, add_special_tokens=False) for s in frame.split("\0")
        )

    def run[T](self, exchanges: Sequence[Exchange[T]]) -> list[T]:
        results: dict[int, T] = {}
        waiting = deque(enumerate(exchanges))
        active: list[_Slot] = []

        def advance(slot: _Slot, logits: Any) -> None:
            try:
                wanted = slot.steps.send(logits)
            except StopIteration as done:
                results[slot.index] = done.value
                active.remove(slot)
                return
            if isinstance(wanted, int):
                slot.unread, slot.tail = [wanted], 1
            else:
                unseen = slot.memory.resume(wanted.prompt, [other.memory for other in active])
                slot.unread, slot.tail = [*unseen, *wanted.more], 1 + len(wanted.more)

        while waiting or active:
            # One joins a step, so that it can take the start of its prompt from those before it.
            if (
                waiting
                and len(active) < self.concurrency
                and sum(len(s.unread) for s in active) < _STEP_TOKENS
            ):
                index, exchange = waiting.popleft()
                active.append(_Slot(index, self._steps(exchange), self.decoder.memory()))
                advance(active[-1], None)
            if slots := list(active):
                feeds = [(slot.memory, slot.take()) for slot in slots]
                tails = [1 if slot.unread else slot.tail for slot in slots]
                for slot, logits in zip(slots, self.decoder.step(feeds, tails), strict=True):
                    if not slot.unread:
                        advance(slot, logits if slot.tail > 1 else logits[0].cpu())
        return [results[index] for index in range(len(exchanges))]

    def _steps[T](self, exchange: Exchange[T]) -> Generator[_Read | int, Tensor, T]:
        """An exchange as the decoder sees it: a whole prompt or one more token out, logits back."""
        try:
            request = next(exchange)
            while True:
                try:
                    answer = yield from self._answer(request)
                except SampleError as error:
                    request = exchange.throw(error)
                else:
                    request = exchange.send(answer)
        except StopIteration as done:
            return done.value

    def _answer(self, request: Request) -> Generator[_Read | int, Tensor, Any]:
        encode = self.constraints.encode
        if isinstance(request, Surprise):
            tokens = encode(request.text)
            logits = yield _bounded(_Read(encode(request.before), tokens[:-1]))
            said = torch.tensor(tokens, device=logits.device)
            return cross_entropy(logits.view(len(tokens), -1), said, reduction="none").tolist()
        draft = "" if isinstance(request, Question) else request.draft
        logits = yield _bounded(
            _Read([*self.opening, *encode(request.instruction), *self.closing, *encode(draft)])
        )
        if isinstance(request, Line):
            return (yield from self.constraints.line(request, logits))
        if isinstance(request, Pick):
            return (yield from self.constraints.pick(request, logits))
        return self.constraints.yes(logits)


def _bounded(read: _Read) -> _Read:
    if (count := len(read.prompt) + len(read.more)) > _MAX_PROMPT_TOKENS:
        raise SampleError("prompt_too_long", f"{count} tokens")
    return read
