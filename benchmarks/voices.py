"""The figures in docs/voices.md.

    python benchmarks/voices.py speed|estimate DATA/scripts/sgd.jsonl
    python benchmarks/voices.py distinct|matching DATA/voices
    python benchmarks/voices.py mandarin RELEASE

`DATA/voices` holds `reference/NAME.flac` and `probe/NAME.flac`. Similarity needs `resemblyzer`, and the
character error rate `opencc-python-reimplemented`.
"""

import json
import sys
import time
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein

from talkover.audio import read_mono, resample
from talkover.hub import Model
from talkover.records import RATE, is_hanzi, spoken_text
from talkover.release.reader import Release
from talkover.speak.cast import CastConfig
from talkover.speak.estimate import estimate as estimated
from talkover.speak.stage import Line, Speak, SpeakConfig
from talkover.stage import Context
from talkover.store.blobs import Blobs
from talkover.store.folder import Folder
from talkover.text.normalize import to_words

TEXTS = [
    "Could you move my dentist appointment to Thursday afternoon? I have to pick up my daughter from school, "
    "and the traffic is usually terrible.",
    "The package should arrive before the weekend. If nobody is home, the driver will leave it with a "
    "neighbor and send you a short message.",
    "We were thinking about driving up the coast next month. Do you know a quiet hotel near the beach that "
    "would let us bring our dog?",
    "My kitchen light keeps switching itself off in the evening. I already changed the bulb, so perhaps "
    "something is wrong with the timer.",
]
CONTEXT = Context(0, Blobs(Folder("memory://benchmark")))


def stage(**cast):
    speak = Speak(SpeakConfig(), CONTEXT, CastConfig(**cast), assistant_audio=True)
    speak.preflight(frozenset())
    return speak


def stock(speak, language):
    return [voice for voice in speak.cast.voices.values() if voice.language == language]


def lines(scripts, voices, count):
    """Turns drawn from real dialogues, given to the voices in rotation."""
    rows = map(json.loads, scripts.read_text().splitlines())
    turns = [
        m["content"] for row in rows for m in row["messages"] if m["role"] != "tool" and m.get("content")
    ]
    words = [to_words(text, voices[0].language) for text in Random(0).sample(turns, count)]
    return [Line(each, voices[n % len(voices)], str(n)) for n, each in enumerate(words) if each]


@cache
def encoder():
    from resemblyzer import VoiceEncoder

    return VoiceEncoder("cpu", verbose=False)


def embed(wave):
    from resemblyzer import preprocess_wav

    return encoder().embed_utterance(preprocess_wav(resample(wave, RATE, 16_000)))


@cache
def whisper():
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    path = Model("openai/whisper-small").path
    network = WhisperForConditionalGeneration.from_pretrained(path, dtype=torch.bfloat16)
    return WhisperProcessor.from_pretrained(path), network


def error_rate(said, language, units, seconds):
    """Stock Whisper-small with no prompt, on (words, wave) pairs joined into windows of so many seconds."""
    windows = [[]]
    for pair in said:
        if sum(len(wave) for _, wave in [*windows[-1], pair]) > seconds * RATE:
            windows.append([])
        windows[-1].append(pair)
    processor, network = whisper()
    errors = total = 0
    for window in filter(None, windows):
        audio = resample(np.concatenate([np.pad(wave, (0, RATE // 4)) for _, wave in window]), RATE, 16_000)
        features = processor(audio, sampling_rate=16_000, return_tensors="pt").input_features.bfloat16()
        heard = processor.decode(network.generate(features, language=language)[0], skip_special_tokens=True)
        meant = units([word for words, _ in window for word in words])
        errors += Levenshtein.distance(meant, units(to_words(heard, language)))
        total += len(meant)
    return f"{errors / total:.1%} of {total}"


def word_error_rate(said):
    return error_rate(said, "en", lambda words: [word.text.lower() for word in words], seconds=28)


def speed(scripts):
    """CPU time a second of audio, on one thread, with the models loaded."""
    import onnxruntime
    from piper_tts import PiperConfig, PiperVoice

    speak = stage()
    linda = speak.cast.voices["linda"]
    (model,) = speak.studio.models([linda])
    graph, card = (model.path / file for file in model.files)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    config = PiperConfig.from_dict(json.loads(card.read_bytes()))
    piper = PiperVoice(session=onnxruntime.InferenceSession(graph, options), config=config)

    def theirs(line):
        return sum(
            len(c.audio_float_array) / c.sample_rate for c in piper.synthesize(spoken_text(line.words))
        )

    def ours(line):
        return len(speak.studio.render(line.words, line.voice, Random(0))) / RATE

    def whole(line):
        return len(speak.record([line])[0].wave) / RATE

    speak.listener.whisper.transcribe(np.zeros(16_000, np.float32), "en", 0)
    for name, render, voices in [
        ("stock Piper", theirs, [linda]),
        ("Talkover, the same voice", ours, [linda]),
        ("Talkover, all voices", ours, stock(speak, "en")),
        ("with alignment, checks and retries", whole, stock(speak, "en")),
    ]:
        work = lines(scripts, voices, 43)
        for line in {line.voice.base: line for line in work}.values():
            render(line)
        start = time.process_time()
        seconds = sum(map(render, work))
        print(f"{name}: {1000 * (time.process_time() - start) / seconds:.1f} ms of CPU a second of audio")


def estimate(scripts):
    speak = stage()
    for name, voices in {"assistant": [speak.cast.voices["linda"]], "all": stock(speak, "en")}.items():
        takes = zip(work := lines(scripts, voices, 43), speak.record(work), strict=True)
        good = [(line, take) for line, take in takes if not take.hearing.fault]
        real = np.array([take.hearing.spans[-1][1] - take.hearing.spans[0][0] for _, take in good])
        error = np.array([estimated(line.words).length for line, _ in good]) / real - 1
        again = sum(take.attempts > 1 for _, take in good)
        print(f"{name}: {len(good)} of {len(work)} passed, {again} after a retry;", end=" ")
        print(f"estimate off by {np.abs(error).mean():.1%} on average, bias {error.mean():+.1%}")


def _spread(name, first, second):
    """Similarities between two utterances of each speaker."""
    scores = np.array(first) @ np.array(second).T
    others = scores[~np.eye(len(scores), dtype=bool)]
    right = np.mean(scores.argmax(1) == np.arange(len(scores)))
    print(
        f"{len(scores)} {name}: same {scores.diagonal().mean():.2f}, different {others.mean():.2f}", end=" "
    )
    print(f"(at most {others.max():.2f}), {right:.0%} identified")


def distinct(people):
    clips = (sorted((people / kind).iterdir()) for kind in ("reference", "probe"))
    _spread("people", *([embed(read_mono(file)) for file in files] for files in clips))
    speak, said = stage(), []
    for n, voice in enumerate(stock(speak, "en")):
        texts = [to_words(TEXTS[(n + shift) % len(TEXTS)], "en") for shift in (0, 1)]
        said.append([(words, speak.studio.render(words, voice, Random(n))) for words in texts])
    _spread("default voices", *([embed(wave) for _, wave in side] for side in zip(*said, strict=True)))
    print("word error rate", word_error_rate([first for first, _ in said]))


def matching(people):
    """The method was chosen on every third speaker, so those are reported apart."""
    speak = stage(folder=people / "reference")
    names = sorted(reference.name for reference in speak.cast.references)
    probes = np.array([embed(read_mono(people / "probe" / f"{name}.flac")) for name in names])
    texts = [to_words(TEXTS[n % len(TEXTS)], "en") for n in range(len(names))]
    waves = [
        speak.studio.render(texts[n], speak.cast.voices[name], Random(n)) for n, name in enumerate(names)
    ]
    _spread("matched voices against probes", embeddings := [embed(wave) for wave in waves], probes)
    scores, chosen_on = (probes * embeddings).sum(1), np.arange(len(names)) % 3 == 0
    print(f"all {scores.mean():.3f} (least {scores.min():.2f}),", end=" ")
    print(f"chosen on {scores[chosen_on].mean():.3f}, the others {scores[~chosen_on].mean():.3f}")
    print("word error rate", word_error_rate(zip(texts, waves, strict=True)))


def mandarin(release):
    """The first turn of each side in each dialogue of a release, cut from its channel."""
    from opencc import OpenCC

    simplified, said = OpenCC("t2s").convert, []
    for row in Release(release).rows(audio=True, tensors=False):
        for side, wave in (("user", row.user_audio), ("assistant", row.assistant_audio)):
            turn = next(s for s in row.timeline.segments if (s.speaker, s.kind) == (side, "turn"))
            said.append((turn.words, wave[max(0, turn.start - RATE // 10) : turn.end + RATE // 10]))
    print(len(said), "turns")

    def characters(words):
        return simplified("".join(word.text for word in words if is_hanzi(word.text)))

    # One utterance a window: joined Mandarin ones can send Whisper into a loop.
    print("character error rate", error_rate(said, "zh", characters, seconds=0))


if __name__ == "__main__":
    torch.set_num_threads(1)
    {job.__name__: job for job in (speed, estimate, distinct, matching, mandarin)}[sys.argv[1]](
        Path(sys.argv[2])
    )
