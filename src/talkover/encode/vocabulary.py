"""The token ids of the anchor and action channels: a text tokenizer's, with markers after them."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from tokenizers import Tokenizer

from talkover.hub import Model
from talkover.records import ToolCall

MARKERS = (
    "<vad_silence>",  # anchor: the assistant is not speaking
    "<tts_pad>",  # anchor: it is speaking, with no new token
    "<|action_pad|>",
    "<|interrupt|>",
    "<|backchannel|>",
    "<|plan_begin|>",
    "<|toolcall_begin|>",
    "<|toolcall_end|>",
    "<|transcript_begin|>",
    "<|transcript_end|>",
)


HANZI_SUFFIX = "+hanzi"
"""After a tokenizer's name, adds a token for each common Chinese character. Its own ids do not move."""


def tokenizer_files(name: str) -> Model:
    return Model(name.removesuffix(HANZI_SUFFIX), files=("tokenizer.json",), extras=())


@dataclass
class Actions:
    """What an action channel says."""

    calls: list[ToolCall] = field(default_factory=list)
    transcript: str = ""


class Vocabulary:
    def __init__(self, tokenizer_json: str) -> None:
        self.tokenizer_json = tokenizer_json
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.encode_special_tokens = True  # a script's "<|im_end|>" stays text
        self.text_size = self._tokenizer.get_vocab_size()
        self.size = self.text_size + len(MARKERS)
        (
            self.silence,
            self.speech_pad,
            self.action_pad,
            self.interrupt,
            self.backchannel,
            self.plan_begin,
            self.call_begin,
            self.call_end,
            self.transcript_begin,
            self.transcript_end,
        ) = range(self.text_size, self.size)

    @classmethod
    def load(cls, name: str) -> Vocabulary:
        """From a hub id, or a folder that holds a `tokenizer.json`."""
        text = (tokenizer_files(name).path / "tokenizer.json").read_text(encoding="utf-8")
        if name.endswith(HANZI_SUFFIX):
            tokenizer = Tokenizer.from_str(text)
            common = (c for c in map(chr, range(0x4E00, 0xA000)) if c.encode("gb2312", "ignore"))
            tokenizer.add_tokens([*"，。？！、；：", *common])
            text = tokenizer.to_str()
        return cls(text)

    def encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def text(self, ids: Iterable[int]) -> str:
        """The text in these ids, leaving out markers."""
        kept = [int(i) for i in ids if i < self.text_size]
        return self._tokenizer.decode(kept, skip_special_tokens=False).strip()

    def token(self, id: int) -> str:
        return MARKERS[id - self.text_size] if id >= self.text_size else str(self._tokenizer.id_to_token(id))

    def encode_call(self, call: ToolCall) -> list[int]:
        plan = [self.plan_begin, *self.encode(call.plan)] if call.plan else []
        return [*plan, self.call_begin, *self.encode(call_json(call)), self.call_end]

    def actions(self, ids: Iterable[int]) -> Actions:
        """Read an action channel. A malformed call, which only a model can produce, is passed over."""
        found, plan = Actions(), ""
        heard: list[int] = []
        body: list[int] = []
        for id in map(int, ids):
            if id < self.text_size:
                body.append(id)
            elif id not in (self.action_pad, self.interrupt, self.backchannel):
                if id == self.call_begin:
                    plan = self.text(body)
                elif id == self.call_end and (call := _parse_call(self.text(body), plan)):
                    found.calls.append(call)
                elif id == self.transcript_end:
                    heard += body
                body = []
        found.transcript = self.text(heard)
        return found


def call_json(call: ToolCall) -> str:
    return json.dumps({"function": call.name, "arguments": call.arguments}, ensure_ascii=False)


def _parse_call(text: str, plan: str) -> ToolCall | None:
    try:
        fields: dict[str, Any] = json.loads(text)
        return ToolCall(name=fields["function"], arguments=fields["arguments"], plan=plan)
    except ValueError, KeyError, TypeError:
        return None
