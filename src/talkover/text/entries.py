"""The rows of the lexicon files."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, ValidationError

from talkover.config import TextFile, explain
from talkover.errors import TalkoverError
from talkover.inputs.fields import fraction
from talkover.inputs.files import MAX_DOCUMENT
from talkover.inputs.tables import read_table
from talkover.records import Language, Record

Weight = Annotated[float, BeforeValidator(fraction), Field(ge=0, le=1e9)]
Name = Annotated[str, BeforeValidator(str.lower)]
Kind = Literal["filler", "marker", "false_start", "distractor", "denial", "padding"]


class Backchannel(Record):
    text: str
    intent: Name
    weight: Weight = 1
    """How often it is said, relative to the others of its intent. At 0 it is only recognised."""


class Intent(Record):
    intent: Name
    share: Weight
    cued_share: Weight
    """Replaces `share` when one of the cues was just heard."""
    cues: str = ""


class Phrase(Record):
    kind: Annotated[Kind, BeforeValidator(str.lower)]
    text: str
    weight: Weight = 1


class Spelling(Record):
    written: str
    means: str


class Pronunciation(Record):
    language: Annotated[Language, BeforeValidator(str.lower)]
    word: Name
    ipa: str
    letters: Name


def read_entries[Entry: Record](file: TextFile, entry: type[Entry]) -> list[Entry]:
    if len(file.text) > MAX_DOCUMENT:
        raise TalkoverError(f"{file.name}: a lexicon may hold {MAX_DOCUMENT >> 20} MB")
    required = [name for name, field in entry.model_fields.items() if field.is_required()]
    entries = []
    for place, row in read_table(file.text.splitlines(True), file.name, tuple(entry.model_fields), required):
        try:
            entries.append(entry.model_validate(row))
        except ValidationError as error:
            raise explain(error, place) from None
    return entries
