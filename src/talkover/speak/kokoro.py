"""Kokoro voices: Mandarin, and as many English speakers as are wanted."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from talkover.audio import Wave
from talkover.errors import TalkoverError
from talkover.hub import Model
from talkover.records import RATE, Word
from talkover.speak.phonemes import English, closed
from talkover.speak.voice import Backend, Voice
from talkover.stage import Hardware

if TYPE_CHECKING:
    from talkover.speak.styles import Styles

DRAWN = "drawn-"
"""A base that starts with this is a new speaker, drawn by its name. Any other names a voice file."""
STYLE = 256


class Kokoro(Backend):
    def __init__(self, repository: str, voice_files: str, english: English, hardware: Hardware) -> None:
        self.model = Model(repository, ("onnx/model.onnx", "tokenizer.json"), extras=())
        self.voice_files = voice_files
        self.english = english
        self.hardware = hardware
        self._styles: dict[str, Wave] = {}

    def models(self, voice: Voice) -> Sequence[Model]:
        if voice.base.startswith(DRAWN):
            return [self.model]
        return [self.model, Model(self.voice_files, (f"voices/{voice.base}.bin",), extras=())]

    @cached_property
    def _network(self) -> tuple[Callable[[dict[str, np.ndarray]], Wave], Styles, dict[str, int]]:
        import onnx

        from talkover.speak.generator import INPUTS, OUTPUT, Generator
        from talkover.speak.graphs import session
        from talkover.speak.styles import Styles

        graph, tokenizer = (self.model.path / file for file in self.model.files)
        model = onnx.load(graph)
        inputs = {tensor.name: tensor.type.tensor_type.elem_type for tensor in model.graph.input}
        tokens = json.loads(tokenizer.read_bytes())["model"]["vocab"]
        front, generator = session(model, inputs, INPUTS, self.hardware), Generator(model, self.hardware)
        back = session(model, {OUTPUT: onnx.TensorProto.FLOAT}, ["waveform"], self.hardware)

        def network(inputs: dict[str, np.ndarray]) -> Wave:
            return back.run(None, {OUTPUT: generator(*front.run(None, inputs))})[0].ravel()

        return network, Styles(model), tokens

    def style(self, voice: Voice, length: int) -> Wave:
        """A voice file has one row for each length of input."""
        if voice.base not in self._styles:
            if voice.base.startswith(DRAWN):
                values = self._network[1].draw(voice.base)
            else:
                files = self.models(voice)[1]
                values = np.fromfile(path := files.path / files.files[0], np.float32)
                if not len(values) or len(values) % STYLE:
                    raise TalkoverError(f"{path}: not a Kokoro voice file (rows of {STYLE} float32 values)")
            self._styles[voice.base] = values.reshape(-1, STYLE)
        return self._styles[voice.base][: length + 1][-1:]

    def _phonemes(self, words: Sequence[Word], voice: Voice) -> str:
        if voice.language == "en":
            return self.english.phonemes(words, "en-us")
        from talkover.speak.mandarin import phonemes

        return phonemes(words, self.english)

    def say(self, words: Sequence[Word], voice: Voice, noise: np.random.Generator) -> tuple[Wave, int]:
        network, _, tokens = self._network
        ids = [tokens[sign] for sign in self._phonemes(closed(words), voice) if sign in tokens]
        inputs = {
            "input_ids": np.array([[0, *ids, 0]]),
            "style": self.style(voice, len(ids)),
            # The network draws nothing, so without this a second attempt would repeat the first.
            "speed": np.array([voice.speed * noise.uniform(0.95, 1.05)], np.float32),
        }
        return network(inputs), RATE
