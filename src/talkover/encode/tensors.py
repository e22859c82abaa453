"""A sample on the 160 ms grid. T is its number of chunks, K of codebooks and A of action slots."""

from dataclasses import dataclass, fields
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from talkover.records import Blob, Sample
from talkover.stage import given
from talkover.store.blobs import Blobs


class Control(IntEnum):
    LISTEN = 0
    SPEAK = 1
    INTERRUPT = 2
    """Stop speaking. It marks the chunk in which the assistant's last word ends."""
    BACKCHANNEL = 3
    """Carry on speaking. It marks the chunk in which the user's backchannel ends."""


@dataclass(frozen=True)
class Labels:
    control: NDArray[np.int8]
    """[T] of `Control`."""
    anchor: NDArray[np.int32]
    """[T]: the assistant's text, a token in the chunk where its word starts or the next free one."""
    action: NDArray[np.int32]
    """[T, A], padded at the end of each chunk."""
    user_activity: NDArray[np.bool_]
    """[T]: the user speaks in this chunk. A bystander does not count."""
    assistant_activity: NDArray[np.bool_]
    action_mask: NDArray[np.bool_]
    """[T, A]: the slots to train on, which are a chunk's tokens and the first pad after them."""
    audio_mask: NDArray[np.bool_]
    """[T]: the chunks whose assistant audio tokens to train on."""

    def arrays(self) -> dict[str, np.ndarray]:
        named = ((field.name, getattr(self, field.name)) for field in fields(self))
        return {name: array for name, array in named if array is not None}


@dataclass(frozen=True)
class Tensors(Labels):
    user_codes: NDArray[np.int16]
    """[T, 2, K]"""
    assistant_codes: NDArray[np.int16] | None = None
    """[T, 2, K], or None when the assistant was not rendered."""

    @classmethod
    def load(cls, sample: Sample, blobs: Blobs) -> Tensors:
        return cls(**load(blobs.get(given(sample.labels))), **load(blobs.get(given(sample.codes))))


def store_arrays(arrays: dict[str, np.ndarray], blobs: Blobs) -> Blob:
    return blobs.put(save({name: np.ascontiguousarray(array) for name, array in arrays.items()}))
