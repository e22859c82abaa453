"""The `write` section of a recipe."""

from typing import Annotated, Literal, get_args

from pydantic import Field, field_validator

from talkover.config import Config, from_file
from talkover.records import Language
from talkover.templates import using

Move = Literal[
    "open", "follow", "remark", "respond", "interrupt", "close", "request", "another", "delegate", "steer",
    "inquire", "cancel", "consent", "answer", "explain", "probe", "resume", "farewell", "confirm", "started",
    "permission", "report",
]  # fmt: skip
Consent = Literal["allow_once", "allow_session", "deny"]


class Prompt(Config):
    """The templates of one language. `prompts/write.yaml` explains them."""

    instruction: Annotated[str, using("topic", "scenario", "persona", "tools")]
    user: str
    assistant: str
    notes: dict[Move, Annotated[tuple[Annotated[str, using("task", "details")], ...], Field(min_length=1)]]
    consents: Annotated[dict[Consent, Annotated[tuple[str, ...], Field(min_length=1)]], Field(min_length=1)]
    correction: str
    argument: Annotated[str, using("function", "name")]
    example: Annotated[str, using("task", "name", "description")]
    grow: str
    topic: str
    scenario: str
    persona: str
    plan: Annotated[str, using("function")]
    result: Annotated[str, using("function")]

    @field_validator("notes")
    @classmethod
    def _every_move(cls, notes: dict[Move, object]) -> dict[Move, object]:
        if missing := [move for move in get_args(Move) if move not in notes]:
            raise ValueError(f"no notes for {', '.join(missing)}")
        return notes


class Prompts(Config):
    defaults_file = "prompts/write.yaml"

    en: Prompt
    zh: Prompt

    def of(self, language: Language) -> Prompt:
        return self.en if language == "en" else self.zh


class WriteConfig(Config):
    prompts: Prompts = from_file(Prompts)
    """The instruction and steering notes. Default: `prompts/write.yaml`."""
    turns: tuple[Annotated[int, Field(ge=4)], int] = (8, 18)
    """The fewest and most turns. A script ends early rather than outrun `gates.max_seconds`."""
    attempts: int = Field(3, ge=1)
    """How often one line is tried before its script is given up."""
    call: float = Field(0.6, ge=0, le=1)
    """In a seed with tools, the chance that a user turn asks for one."""
    several_calls: float = Field(0.25, ge=0, le=1)
    """The chance that such a turn asks for a second."""
    side_request: float = Field(0.25, ge=0, le=1)
    """The chance that it is said while the assistant talks on."""
    self_correction: float = Field(0.15, ge=0, le=1)
    """The chance that the user corrects a value in it."""

    @field_validator("turns")
    @classmethod
    def _has_even_count(cls, turns: tuple[int, int]) -> tuple[int, int]:
        if turns[1] // 2 * 2 < turns[0]:
            raise ValueError("must be [fewest, most], with an even number between them")
        return turns
