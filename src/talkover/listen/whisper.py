"""Free recognition with Whisper."""

import json
import re
from functools import cached_property
from typing import Any

from talkover.align.aligner import FRAME, MODEL_RATE
from talkover.audio import Wave
from talkover.hub import Model
from talkover.records import Language
from talkover.stage import Hardware

WINDOW = 30 * MODEL_RATE
_TOKENS_PER_SECOND = 10
_GUESSED = 12  # tokens, which take about as long again as one does
# Whisper copies the style of what came before: hesitations kept, and simplified characters.
_PROMPTS = {"en": " Um, let me see. Mm-hmm. Uh, yeah, okay.", "zh": "嗯，以下是普通话的句子。"}


class Whisper:
    def __init__(self, name: str, hardware: Hardware) -> None:
        self.model, self.hardware = Model(name), hardware

    @cached_property
    def _parts(self) -> tuple[Any, Any, Any]:
        """The processor, the network, and a bias against the tokens that it may not write."""
        import torch
        from transformers import WhisperForConditionalGeneration, WhisperProcessor
        from transformers.utils import logging

        from talkover.int8 import quantize

        logging.disable_progress_bar()
        torch.set_num_threads(self.hardware.threads)
        cpu = self.hardware.device == "cpu"
        processor = WhisperProcessor.from_pretrained(self.model.path)
        network = WhisperForConditionalGeneration.from_pretrained(
            self.model.path, dtype=torch.float32 if cpu else torch.bfloat16
        ).to(self.hardware.device)
        if cpu:
            quantize(network)
        # Without digits it writes numbers as they were said.
        end = processor.tokenizer.eos_token_id
        vocabulary = processor.tokenizer.get_vocab()
        banned = [i for token, i in vocabulary.items() if i > end or re.search("[0-9$%]", token)]
        bias = torch.zeros(network.config.vocab_size, device=network.device)
        bias[banned + network.generation_config.suppress_tokens] = -torch.inf
        return processor, network, bias

    @cached_property
    def _vocabulary(self) -> dict[str, int]:
        return json.loads((self.model.path / "vocab.json").read_bytes())

    def is_common(self, word: str) -> bool:
        """Whether an English word is frequent enough to have a token of its own."""
        return "Ġ" + re.split("['-]", word.lower())[0] in self._vocabulary

    def transcribe(self, wave: Wave, language: Language, padding: int = WINDOW, expected: str = "") -> str:
        """The words in at most a `WINDOW` of audio. Whisper learnt from audio padded to a full window,
        and is much faster, but a little worse, with less `padding`.

        The `expected` text saves time, and changes only rounding: its tokens are tried several at once, and
        kept as far as they are those that Whisper would have chosen."""
        import torch

        processor, network, bias = self._parts
        tokenizer = processor.tokenizer
        length = min(WINDOW, len(wave) + padding) // FRAME * FRAME
        mel = processor.feature_extractor(
            wave, sampling_rate=MODEL_RATE, max_length=length, return_tensors="pt"
        )
        task = f"<|startoftranscript|><|{language}|><|transcribe|><|notimestamps|>"
        step = tokenizer.encode(f"<|startofprev|>{_PROMPTS[language]}{task}", add_special_tokens=False)
        likely = tokenizer.encode(
            f" {expected}".rstrip(), add_special_tokens=False, split_special_tokens=True
        )
        tokens: list[int] = []
        cache, limit = None, 8 + _TOKENS_PER_SECOND * len(wave) // MODEL_RATE
        with torch.inference_mode():
            audio = _encode(network.model.encoder, mel.input_features.to(network.device, network.dtype))
            while len(tokens) < limit and tokenizer.eos_token_id not in tokens:
                guess = _following(tokens, likely)
                ids = torch.tensor([step + guess], device=network.device)
                out = network.model.decoder(ids, encoder_hidden_states=audio, cache=cache, use_cache=True)
                scores = network.proj_out(out.last_hidden_state[0, len(step) - 1 :])
                chosen = (scores + bias).argmax(1).tolist()
                right = next(at for at, token in enumerate(chosen) if [token] != guess[at : at + 1])
                tokens += chosen[: right + 1]
                step, cache = tokens[-1:], out.cache
                if right < len(guess):
                    cache.crop(right - len(guess))
        options = {"skip_special_tokens": True, "clean_up_tokenization_spaces": False}
        return tokenizer.decode(tokens[:limit], **options).strip()


def _following(tokens: list[int], likely: list[int]) -> list[int]:
    """What comes next in the likely text, from the nearest place where it has the last token."""
    places = [at + 1 for at, token in enumerate(likely) if [token] == tokens[-1:]] if tokens else [0]
    start = min(places, key=lambda at: abs(at - len(tokens)), default=len(likely))
    return likely[start : start + _GUESSED]


def _encode(encoder: Any, mel: Any) -> Any:
    """The encoder's own forward pass takes nothing but a full window."""
    from torch.nn.functional import gelu

    x = gelu(encoder.conv2(gelu(encoder.conv1(mel)))).transpose(1, 2)
    x = x + encoder.embed_positions.weight[: x.shape[1]]
    for layer in encoder.layers:
        x = layer(x, None)
    return encoder.layer_norm(x)
