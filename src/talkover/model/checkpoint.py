"""What a checkpoint folder holds. Reading its card needs no torch."""

import json
from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import ValidationError

from talkover.config import explain
from talkover.errors import TalkoverError
from talkover.records import Language, Record
from talkover.store.folder import Folder

if TYPE_CHECKING:
    from talkover.encode.vocabulary import Vocabulary
    from talkover.release.reader import Release

CARD = "checkpoint.json"
WEIGHTS = "model.safetensors"
BACKBONE = "backbone.json"
TOKENIZER = "tokenizer.json"


class Shape(Record):
    """What a network needs to know besides its backbone and vocabulary."""

    codec: str
    codebooks: int
    action_slots: int
    window: int
    voiced: bool
    """Whether it learnt to make audio tokens."""

    def check(self, release: Release, vocabulary: Vocabulary) -> None:
        """Refuse a release whose tensors mean something else to this network."""
        for name, value in token_format(release).items():
            if value != (own := getattr(self, name)):
                raise TalkoverError(f"{release.folder} has {name} {value}, but the model has {own}")
        if not extends(release.vocabulary, vocabulary) or release.vocabulary.size != vocabulary.size:
            raise TalkoverError(f"{release.folder} was made with another tokenizer than the model's")


def token_format(release: Release) -> dict[str, Any]:
    recipe = release.manifest.recipe
    return {
        "codec": recipe["encode"]["codec"],
        "codebooks": recipe["encode"]["codebooks"],
        "action_slots": recipe["labels"]["action_tokens"],
    }


def extends(one: Vocabulary, other: Vocabulary) -> bool:
    """Whether the first has the other's words under the same ids, and perhaps more after them."""
    first, second = (json.loads(each.tokenizer_json)["model"]["vocab"] for each in (one, other))
    return one.text_size >= other.text_size and first == second


class Card(Record):
    """It is written last, so a folder with a card holds a whole checkpoint."""

    format: Literal[1, 2, 3] = 3
    fingerprint: str
    """Of the releases, the backbone and the settings that decide the weights."""
    release: str
    settings: dict[str, object]
    shape: Shape
    language: Language = "en"
    """The one that most of its dialogues are in."""
    seconds: float
    """Of dialogue in the training data."""
    steps: int
    validation_loss: dict[str, float]
    groups: tuple[str, ...]
    """The scripts and recordings that it trained on, which must never become test cases."""

    @classmethod
    def find(cls, folder: Folder) -> Self | None:
        data = folder.find(CARD)
        try:
            return None if data is None else cls.model_validate_json(data)
        except ValidationError as error:
            raise explain(error, folder / CARD) from None

    @classmethod
    def read(cls, folder: Folder) -> Self:
        if card := cls.find(folder):
            return card
        raise TalkoverError(f"{folder}: not a finished checkpoint, as it has no {CARD}")
