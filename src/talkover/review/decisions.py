"""What reviewers decide, kept as one small file a decision: nothing is ever rewritten, on any store."""

import json
import os
import secrets
import time
from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, ValidationError, model_validator

from talkover.config import explain
from talkover.errors import TalkoverError
from talkover.records import EventKind, Record
from talkover.store.run import Run

DECISION_FORMAT = 1

Reviewer = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
Reason = Literal["audio", "words", "timing", "dialogue", "labels", "unsafe", "other"]


class Choice(Record):
    """What a reviewer does to a sample."""

    reviewer: Reviewer
    content: str
    """`Sample.content` as the run made it, before any relabelling."""
    action: Literal["accept", "reject", "relabel", "skip", "undo"]
    reason: Reason | None = None
    note: str = Field("", max_length=1000)
    event: int | None = Field(None, ge=0)
    """The index of the event to relabel."""
    kind: EventKind | None = None
    """Its new kind. None removes it."""
    settles: bool = False
    """This verdict was given in sight of the earlier opinions, and replaces them."""
    undoes: str | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        for action, field in (("reject", "reason"), ("relabel", "event"), ("undo", "undoes")):
            if (self.action == action) != (getattr(self, field) is not None):
                raise ValueError(f"`{field}` is needed to {action}, and for nothing else")
        return self


class Decision(Choice):
    format: int = DECISION_FORMAT
    id: str = Field(pattern=r"^\d+-\w+$")
    """Decisions take effect in the order of their ids."""
    time: datetime
    sample: str
    was: EventKind | None = None
    """The kind that the run gave a relabelled event."""


class DecisionLog:
    def __init__(self, run: Run) -> None:
        self.folder = run.folder / "review" / "decisions"
        self._tick = 0

    def read(self) -> list[Decision]:
        """Every decision, oldest first."""
        paths = [self.folder.path(name) for name in self.folder.names() if name.endswith(".json")]
        files = self.folder.fs.cat_ranges(paths, None, None, on_error="raise") if paths else []
        decisions = [_parse(data, path) for data, path in zip(files, paths, strict=True)]
        self._tick = int(decisions[-1].id.partition("-")[0]) if decisions else 0
        return decisions

    def append(self, choice: Choice, sample: str, was: EventKind | None = None) -> Decision:
        """Store a decision. It is on the disk when this returns."""
        self._tick = max(time.time_ns(), self._tick + 1)  # keeps the order if the clock is set back
        name = f"{self._tick}-{secrets.token_hex(4)}"
        decision = Decision(id=name, time=datetime.now(UTC), sample=sample, was=was, **dict(choice))
        with self.folder.writing(f"{decision.id}.json") as file:
            file.write(decision.model_dump_json().encode() + b"\n")
            if self.folder.local:
                file.flush()
                os.fsync(file.fileno())
        if self.folder.local:
            directory = os.open(self.folder.root, os.O_RDONLY)
            os.fsync(directory)
            os.close(directory)
        return decision


def _parse(data: bytes, path: str) -> Decision:
    try:
        values = json.loads(data)
        if (found := values["format"]) != DECISION_FORMAT:
            raise TalkoverError(f"{path} has decision format {found}; this Talkover reads {DECISION_FORMAT}")
        return Decision.model_validate(values)
    except ValidationError as error:
        raise explain(error, path) from None
    except ValueError, KeyError, TypeError:
        raise TalkoverError(f"{path} is not a decision; restore it, or move it out of that folder") from None
