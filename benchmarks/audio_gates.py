"""How many planted faults the utterance checks catch, and how many clean renderings they refuse.

    python benchmarks/audio_gates.py DATA/scripts/sgd.jsonl [--clean 400] [--faults 80] [--dialogues 0]

The thresholds were set on the second half of the file's dialogues, so only the first half is used.
"""

import argparse
import random
from collections import Counter
from itertools import takewhile
from pathlib import Path

import numpy as np

from talkover.audio import resample
from talkover.inputs import read_scripts
from talkover.process import keep_freed_memory
from talkover.records import RATE, spoken_text, to_samples
from talkover.speak.cast import CastConfig
from talkover.speak.edges import EDGE, trimmed
from talkover.speak.stage import Line, Speak, SpeakConfig
from talkover.stage import Context
from talkover.text.normalize import to_words

FAULTS = ("dropped word", "swapped word", "added word", "babbled tail", "truncation", "wrong rate")
MISREAD_RATES = (12_000, 16_000, 36_000, 48_000)
TRIES = 3


def render(kind, words, others, say, rng):
    """The words with one fault. Wrong words come from other utterances, as often as they occur there."""
    at = rng.randrange(len(words))
    other = rng.choice([word for word in others if word.text.lower() != words[at].text.lower()])
    other = other.replace(after="")
    match kind:
        case "dropped word":
            return say([*words[:at], *words[at + 1 :]])
        case "swapped word":
            return say([*words[:at], other.replace(after=words[at].after), *words[at + 1 :]])
        case "added word":
            return say([*words[:at], other, *words[at:]])
        case "babbled tail":
            babble = say(rng.sample(others, 6))[::-1][EDGE:][: to_samples(rng.uniform(0.3, 1.2))]
            return trimmed(np.concatenate([say(words), babble * np.hanning(len(babble)) ** 0.25], dtype="f4"))
        case "truncation":
            wave = say(words)
            return trimmed(wave[: EDGE + int((len(wave) - 2 * EDGE) * rng.uniform(0.6, 0.92))])
        case "wrong rate":
            return resample(say(words), rng.choice(MISREAD_RATES), RATE)
    return say(words)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scripts", type=Path)
    parser.add_argument("--clean", type=int, default=400, help="clean renderings")
    parser.add_argument("--faults", type=int, default=80, help="renderings with each kind of fault")
    parser.add_argument(
        "--dialogues", type=int, default=0, help=f"whole dialogues, with {TRIES} tries a line"
    )
    args = parser.parse_args()
    keep_freed_memory()
    rng, cast = random.Random(1), CastConfig()
    scripts = list(read_scripts(args.scripts))
    language = scripts[0].language
    dialogues = [
        [words for turn in script.turns if (words := to_words(turn.text, language))]
        for script in scripts[: len(scripts) // 2]
    ]
    lines = [words for dialogue in dialogues for words in dialogue if len(words) <= 25]
    others = [word for words in rng.sample(lines, 200) for word in words]
    voices = [voice for voice in cast.voices.values() if voice.language == language]
    speak = Speak(SpeakConfig(), Context(0, None), cast, True)

    def fault(kind, words, voice):
        wave = render(kind, words, others, lambda said: speak.studio.render(said, voice, rng), rng)
        return speak.hear([Line(words, voice, "")], [wave])[0].fault

    caught = 0
    for kind in ("clean", *FAULTS):
        count = args.clean if kind == "clean" else args.faults
        chosen = rng.sample([words for words in lines if kind == "clean" or len(words) > 2], count)
        codes = Counter(found.code for words in chosen if (found := fault(kind, words, rng.choice(voices))))
        caught += codes.total() * (kind != "clean")
        print(f"{kind}: {codes.total()} of {count} refused {dict(codes)}", flush=True)
    print(f"all faults: {caught} of {args.faults * len(FAULTS)} caught")

    survived = 0
    for dialogue in rng.sample(dialogues, args.dialogues):
        pair = rng.sample(voices, 2)
        for turn, words in enumerate(dialogue):
            tries = list(takewhile(bool, (fault("clean", words, pair[turn % 2]) for _ in range(TRIES))))
            if len(tries) == TRIES:
                print(f"given up: {spoken_text(words)}", [each.code for each in tries], flush=True)
                break
        else:
            survived += 1
    print(f"dialogues: {survived} of {args.dialogues} survive")


if __name__ == "__main__":
    main()
