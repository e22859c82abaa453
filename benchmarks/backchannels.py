"""Whether every English backchannel renders in every default voice without being spelt out or trailing off.

    python benchmarks/backchannels.py [--every N] [--listen]

It checks first takes, with no retry. `--listen` checks the takes that the pipeline keeps, which must also
pass its own checks. `--every N` takes every Nth pair.
"""

import argparse
import re
from collections import Counter
from itertools import product

from talkover.records import to_seconds
from talkover.speak.cast import CastConfig
from talkover.speak.edges import EDGE, lingering
from talkover.speak.estimate import estimate
from talkover.speak.stage import LINGERING, Line, Speak, SpeakConfig
from talkover.stage import Context
from talkover.store.blobs import Blobs
from talkover.store.folder import Folder
from talkover.text.lexicon import Lexicon
from talkover.text.normalize import to_words


def spelt_out(words, english):
    """Whether the phonemes of any word hold the names of two of its letters in a row."""

    def sounds(words):
        return re.sub(r"[ˈˌʲ,.?! ]", "", english.phonemes(words, "en"))

    return any(
        sounds([word.replace(text=first.upper())]) + sounds([word.replace(text=second.upper())])
        in sounds([word])
        for word in words
        for first, second in re.findall("(?=([a-z])([a-z]))", word.text.lower().replace("okay", ""))
    )


def trails_off(wave, words, voice):
    """Whether the sound is much longer than its words need, or lingers after its last loud moment."""
    allowed = 0.4 + 1.3 * to_seconds(estimate(words).length) / voice.pace
    return to_seconds(len(wave) - 2 * EDGE) > allowed or lingering(wave) > LINGERING


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--listen", action="store_true")
    arguments = parser.parse_args()
    speak = Speak(SpeakConfig(), Context(0, Blobs(Folder("memory://benchmark"))), CastConfig(), True)
    voices = [voice for voice in speak.cast.voices.values() if voice.language == "en"]
    entries = {text: to_words(text, "en") for text in Lexicon().entries("en")}
    english = speak.studio.backends["piper"].english
    print(
        len(entries),
        "entries; spelt out:",
        [text for text, words in entries.items() if spelt_out(words, english)],
    )

    outcomes = Counter()
    for text, voice in list(product(entries, voices))[:: arguments.every]:
        line, fault = Line(entries[text], voice, f"{voice.name} {text}"), None
        if arguments.listen:
            (take,) = speak.record([line])
            wave, fault = take.wave, take.hearing.fault
        else:
            wave = speak.studio.render(line.words, voice, speak.context.draws(line.key, "take 1"))
        outcome = fault.code if fault else "trails off" if trails_off(wave, line.words, voice) else "passed"
        outcomes[outcome] += 1
        if outcome != "passed":
            print(f"{line.key} {outcome}", flush=True)
    print(f"{len(voices)} voices, {outcomes.total()} renderings:", dict(outcomes))


if __name__ == "__main__":
    main()
