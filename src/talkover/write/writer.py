"""Steers one script from its first line to its last."""

import re
from dataclasses import dataclass

from talkover.direct.cuts import draw_cut, possible_cuts
from talkover.direct.discourse import asks
from talkover.direct.parts import turn_seconds
from talkover.llm import Exchange
from talkover.records import Script, ToolCall, Turn
from talkover.write.calls import ask_for, performed, request, result_of
from talkover.write.config import Move, WriteConfig
from talkover.write.draft import Draft

_TASK_TOOLS = ("task_start", "task_send", "task_resolve")
_ANSWERS: tuple[Move, ...] = ("answer", "answer", "explain", "probe")
_WORDS_PER_SECOND = 2.3  # with the gaps between turns
_EXCHANGE_SECONDS = 16  # to keep in hand for one more exchange
_CLOSING_SECONDS = 10


@dataclass
class _Task:
    """A background task that has started and not yet ended."""

    turn: int
    """The assistant turn whose first call started it."""
    changed: bool = False
    asking: bool = False
    """Whether it waits for the user's permission."""


@dataclass
class Writer:
    """A script is a series of exchanges, each a user turn and the assistant's answer."""

    config: WriteConfig
    draft: Draft
    interrupt: float
    seconds: float
    task: _Task | None = None

    def write(self) -> Exchange[Script]:
        draft, rng = self.draft, self.draft.rng
        fewest, most = -(-self.config.turns[0] // 2), self.config.turns[1] // 2
        planned = min(rng.randint(fewest, most), rng.randint(fewest, most))
        for number in range(1, planned):
            left = (
                self.seconds
                - _CLOSING_SECONDS
                - sum(turn_seconds(t, draft.seed.language) for t in draft.turns)
            )
            words = min(26, max(10, round(_WORDS_PER_SECOND * left / (planned - number))))
            hurried = number + 1 >= fewest and left < 2 * _EXCHANGE_SECONDS
            yield from self._exchange(words, last=hurried or number == planned - 1)
            if hurried:
                break
        if self.task:
            yield from self._user("remark", 8)
            yield from self._report(self.task)
        else:
            yield from self._user("interrupt" if self._cut_off() else "close", 8)
            yield from self._assistant("resume" if self._cut_off(-2) else "farewell", 2, 6)
        return Script(
            id=draft.seed.id, language=draft.seed.language, turns=tuple(draft.turns), tools=draft.seed.tools
        )

    def _chance(self, chance: float) -> bool:
        return self.draft.rng.random() < chance

    def _offers(self, name: str) -> bool:
        return any(tool.name == name for tool in self.draft.seed.tools)

    def _cut_off(self, index: int = -1) -> bool:
        return bool(self.draft.turns) and self.draft.turns[index].heard is not None

    def _exchange(self, words: int, last: bool) -> Exchange[None]:
        draft = self.draft
        if self.task and self.task.asking:
            yield from self._consent(self.task)
            return
        wants_call = draft.seed.tools and (not draft.turns or self._chance(self.config.call))
        if wants_call and not self._cut_off() and (yield from self._tool_exchange(words, last)):
            return
        interrupting = self._cut_off()
        if not draft.turns:
            move: Move = "open"
        elif interrupting:
            move = "interrupt"
        elif asks(draft.words(draft.turns[-1].text)):
            move = "respond"
        else:
            move = "remark" if draft.seed.tools else "follow"
        yield from self._user(move, round(words * 0.3))

        if self.task and not last and self._chance(0.5):
            yield from self._report(self.task)
        elif self.task and not last and self._offers("task_resolve") and self._chance(0.6):
            yield from self._assistant("permission", 6, 12)
            self.task.asking = True
        elif not self.task and self._chance(self.interrupt):
            yield from self._assistant("resume" if interrupting else "explain", 16, 18, cut=True)
        else:
            move = draft.rng.choice(_ANSWERS[:-1] if last else _ANSWERS)
            yield from self._assistant("resume" if interrupting else move, 5, round(words * 0.5))

    def _user(self, move: Move, most: int) -> Exchange[None]:
        label = self.draft.label("user", move)
        text = yield from self.draft.line("user", label, 3, max(4, most))
        self.draft.add(label, Turn(speaker="user", text=text))

    def _assistant(
        self, move: Move, least: int, most: int, cut: bool = False, calls: tuple[ToolCall, ...] = ()
    ) -> Exchange[None]:
        label = self.draft.label("assistant", move)
        text = yield from self.draft.line("assistant", label, least, max(least, most))
        heard = self._cut(text) if cut else None
        self.draft.add(label, Turn(speaker="assistant", text=text, heard=heard, calls=calls))

    def _cut(self, text: str) -> int | None:
        """A place in the text where a word ends, drawn as for any interruption."""
        words = self.draft.words(text)
        ends = (match.end() for match in re.finditer(r"[\u3400-\u9fff]\W*|[^\s\u3400-\u9fff]+", text))
        places = {len(self.draft.words(text[:end])): end for end in ends}
        cuts = [cut for cut in possible_cuts(words) if cut in places]
        return places[draw_cut(cuts, len(words), self.draft.rng)] if cuts else None

    def _tool_exchange(self, words: int, last: bool) -> Exchange[bool]:
        """False if the model could not state a valid request, in which case nothing has been added."""
        draft, config = self.draft, self.config
        plain = [tool for tool in draft.seed.tools if tool.name not in _TASK_TOOLS]
        if self.task and not self.task.changed and self._chance(0.6):
            return (yield from self._change_task(self.task))
        if not self.task and not last and (not plain or self._chance(0.5)) and (yield from self._delegate()):
            return True
        if not plain:
            return False
        tools = draft.rng.sample(plain, 2 if len(plain) > 1 and self._chance(config.several_calls) else 1)
        if not (ask := (yield from ask_for(draft, tools, self._chance(config.self_correction)))):
            return False
        room = len(draft.words(draft.turns[-1].text)) - len(draft.words(ask.text)) if draft.turns else 0
        aside = (
            room >= 4 and not asks(draft.words(draft.turns[-1].text)) and self._chance(config.side_request)
        )
        draft.add(ask.label, Turn(speaker="user", text=ask.text, aside=aside))
        calls = []
        for call in ask.calls:
            calls.append((yield from performed(draft, call)))
        yield from self._assistant("confirm", 3 if last else 8, round(words * 0.5), calls=tuple(calls))
        return True

    def _delegate(self) -> Exchange[bool]:
        draft = self.draft
        tool = next((tool for tool in draft.seed.tools if tool.name == "task_start"), None)
        if not tool or not (ask := (yield from request(draft, "delegate", tool))):
            return False
        draft.add(ask.label, Turn(speaker="user", text=ask.text))
        call = yield from performed(draft, ask.calls[0], with_result=False)
        self.task = _Task(len(draft.turns))
        yield from self._assistant("started", 3, 8, calls=(call,))
        return True

    def _change_task(self, task: _Task) -> Exchange[bool]:
        """The user steers the running task, asks about it on a fork, or cancels it."""
        changes: list[tuple[Move, ToolCall]] = [
            ("steer", ToolCall(name="task_send", arguments={"lane": "main"})),
            ("inquire", ToolCall(name="task_send", arguments={"lane": "fork"})),
            ("cancel", ToolCall(name="task_resolve", arguments={"action": "cancel"})),
        ]
        if not (changes := [change for change in changes if self._offers(change[1].name)]):
            return False
        move, call = self.draft.rng.choice(changes)
        yield from self._user(move, 8)
        call = yield from performed(self.draft, call, with_result=False)
        yield from self._assistant("answer", 3, 8, calls=(call,))
        task.changed = True
        if move == "cancel":
            self.task = None
        return True

    def _consent(self, task: _Task) -> Exchange[None]:
        """The user answers the task's request for permission, and it carries on either way."""
        draft = self.draft
        action, answers = draft.rng.choice(list(draft.prompt.consents.items()))
        draft.add(draft.label("user", "consent"), Turn(speaker="user", text=draft.rng.choice(answers)))
        call = ToolCall(name="task_resolve", arguments={"action": action})
        yield from self._assistant("answer", 3, 8, calls=((yield from performed(draft, call, False)),))
        task.asking = False

    def _report(self, task: _Task) -> Exchange[None]:
        turns = self.draft.turns
        (call,) = turns[task.turn].calls
        result = yield from result_of(self.draft, call)
        call = call.replace(result=result, late=(len(turns) - task.turn) // 2)
        turns[task.turn], self.task = turns[task.turn].replace(calls=(call,)), None
        yield from self._assistant("report", 5, 12)
