"""The baseline: the same job from the same libraries and models, each used the usual way, on all cores.

It is given every benefit of the doubt. It writes each dialogue in one unsteered generation of the length that
Talkover's has, and judges it with one prompt. It then speaks Talkover's own scripts, retries nothing, and is
credited with all the hours that Talkover accepted.
"""

import time
from collections import Counter
from contextlib import contextmanager
from itertools import batched

import numpy as np
import soundfile
import torch
import transformers as tf
from piper_tts import PiperVoice

from talkover.align.config import AlignConfig
from talkover.align.whisperx import WhisperX
from talkover.audio import resample
from talkover.engine.plan import local_cores
from talkover.hub import Model
from talkover.llm.config import EMBEDDED_MODEL
from talkover.records import RATE, spoken_text
from talkover.stage import Hardware

tf.logging.set_verbosity_error()
BATCH = 16
VOICES = {"user": "john", "assistant": "ljspeech", "bystander": "john"}


def transcript(sample):
    return "\n".join(f"{turn.speaker.title()}: {turn.text}" for turn in sample.script.turns)


class Stock:
    def __init__(self, whisperx_python, folder):
        self.whisperx_python, self.folder, self.seconds = whisperx_python, folder, Counter()

    @contextmanager
    def timed(self, stage):
        began = time.perf_counter()
        with torch.inference_mode():
            yield
        self.seconds[stage] += time.perf_counter() - began

    def write_and_judge(self, samples):
        with self.timed("write"):
            path = Model(EMBEDDED_MODEL).path
            tokenizer = tf.AutoTokenizer.from_pretrained(path, padding_side="left")
            model = tf.AutoModelForCausalLM.from_pretrained(path, dtype=torch.float32)

        def prompts(texts):
            chats = [[{"role": "user", "content": text}] for text in texts]
            return tokenizer.apply_chat_template(
                chats, add_generation_prompt=True, padding=True, return_tensors="pt"
            )

        for batch in batched(samples, BATCH, strict=False):
            with self.timed("write"):
                asks = [f"Write a spoken dialogue about {s.seed.topic}. {s.seed.scenario}" for s in batch]
                length = max(len(tokenizer.encode(transcript(sample))) for sample in batch)
                model.generate(**prompts(asks), do_sample=True, min_new_tokens=length, max_new_tokens=length)
            with self.timed("judge"):
                model(
                    **prompts([f"{transcript(s)}\nIs this good? Answer Yes or No." for s in batch]),
                    logits_to_keep=1,
                )

    def render(self, samples):
        with self.timed("speak"):
            files = {who: f"en/en_US/{n}/medium/en_US-{n}-medium.onnx" for who, n in VOICES.items()}
            repository = Model("rhasspy/piper-voices", tuple(f"{file}*" for file in files.values()), ()).path
            loaded = {file: PiperVoice.load(repository / file) for file in set(files.values())}
        with self.timed("check"):
            processor = tf.WhisperProcessor.from_pretrained(tiny := Model("openai/whisper-tiny").path)
            whisper = tf.WhisperForConditionalGeneration.from_pretrained(tiny)
        with self.timed("encode"):
            mimi = tf.MimiModel.from_pretrained(Model("kyutai/mimi").path)
        config = AlignConfig(backend="whisperx", whisperx_python=self.whisperx_python)
        aligner = WhisperX(config, Hardware(local_cores()))

        for sample in samples:
            said = [(s, (*s.words, *s.hidden)) for s in sample.timeline.segments]
            with self.timed("speak"):
                pieces = (loaded[files[s.speaker]].synthesize(spoken_text(words)) for s, words in said)
                waves = [np.concatenate([piece.audio_float_array for piece in each]) for each in pieces]
            with self.timed("align"):
                narrow = [resample(wave, 22_050, 16_000) for wave in waves]
                aligner.align(narrow, [[word.text for word in words] for _, words in said])
            with self.timed("check"):
                for batch in batched(narrow, BATCH, strict=False):
                    features = processor(batch, sampling_rate=16_000, return_tensors="pt").input_features
                    whisper.generate(features, language="en", max_new_tokens=80)
            with self.timed("encode"):
                channels = np.zeros((2, sample.timeline.length), np.float32)
                for (segment, _), wave in zip(said, waves, strict=True):
                    clip = resample(wave, 22_050)[: segment.end - segment.start]
                    channels[
                        int(segment.speaker == "assistant"), segment.start : segment.start + len(clip)
                    ] = clip
                for channel in channels:
                    mimi.encode(torch.from_numpy(channel)[None, None], num_quantizers=8)
                soundfile.write(self.folder / f"{sample.id}.flac", channels.T, RATE)
