"""Moving a network to and from a checkpoint folder."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from safetensors import SafetensorError
from safetensors.torch import load_model, save_model
from torch import nn
from transformers import AutoConfig, AutoModelForCausalLM
from transformers.initialization import no_init_weights
from transformers.utils import logging

from talkover.encode.vocabulary import Vocabulary
from talkover.errors import TalkoverError
from talkover.int8 import quantize
from talkover.model.checkpoint import BACKBONE, CARD, TOKENIZER, WEIGHTS, Card
from talkover.model.config import Decoding
from talkover.model.network import DuplexModel
from talkover.store.folder import Folder

logging.disable_progress_bar()
_ADDED_IN = {2: ("countdown.", "length_head.", "word_head.", "intent", "gist."), 3: ("ear.layers.",)}
"""The weights that each format brought. At zero they change none of an older network's outputs."""


@contextmanager
def uploading(folder: Folder, name: str) -> Iterator[str]:
    """A local path to write to. The file appears in the folder, whole, when the block ends."""
    with TemporaryDirectory() as scratch:
        yield (path := f"{scratch}/file")
        with open(path, "rb") as source, folder.writing(name) as target:
            shutil.copyfileobj(source, target)


@contextmanager
def downloaded(folder: Folder, name: str) -> Iterator[str]:
    """A local path to read safetensors from."""
    with TemporaryDirectory() as scratch:
        path = folder.path(name)
        if not folder.local:
            folder.fs.get_file(path, path := str(Path(scratch, "file")))
        try:
            yield path
        except SafetensorError as error:
            raise TalkoverError(f"{folder / name} is damaged: {error}") from None


def save(model: DuplexModel, card: Card, folder: Folder) -> None:
    with uploading(folder, WEIGHTS) as path:
        save_model(model, path)
        folder.remove(CARD)
    folder.write(BACKBONE, model.lm.config.to_json_string(use_diff=False).encode())
    folder.write(TOKENIZER, model.vocabulary.tokenizer_json.encode())
    folder.write(CARD, card.model_dump_json(indent=2).encode())


def load(folder: Folder, decoding: Decoding) -> DuplexModel:
    """The network, ready to run."""
    if decoding.device == "cuda" and not torch.cuda.is_available():
        raise TalkoverError("decoding.device is cuda, but PyTorch finds no GPU")
    card = Card.read(folder)
    with no_init_weights():
        config = AutoConfig.for_model(**json.loads(folder.read(BACKBONE)))
        lm = AutoModelForCausalLM.from_config(config, dtype=torch.float32)
    lm.tie_weights()
    model = DuplexModel(lm, Vocabulary(folder.read(TOKENIZER).decode()), card.shape)
    with downloaded(folder, WEIGHTS) as path:
        missing, unknown = load_model(model, path, strict=False)
    later = tuple(name for version, names in _ADDED_IN.items() if version > card.format for name in names)
    added = {name for name in missing if name.startswith(later)}
    if wrong := sorted({*missing, *unknown} - added):
        raise TalkoverError(f"{folder / WEIGHTS} is damaged: {wrong[0]} does not belong or is missing")
    for name in added:
        nn.init.zeros_(model.get_parameter(name))
    model.eval().requires_grad_(False)
    if decoding.device != "cpu" and torch.cuda.is_available():
        return model.cuda()
    if decoding.int8:
        quantize(model.lm)
    return model
