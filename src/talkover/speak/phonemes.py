"""English words as IPA."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

from talkover.records import Word
from talkover.text.pronunciations import Pronunciations

_MARKS = {"…": ",", "?": "?", "？": "?", "!": "!", "！": "!", ".": ".", "。": "."}


def mark(word: Word) -> str:
    """The one punctuation mark that a voice is shown. An ellipsis is a comma, so it does not sound final."""
    return next((mark for sign, mark in _MARKS.items() if sign in word.after), "," if word.after else "")


def punctuated(words: Sequence[Word]) -> list[Word]:
    return [word.replace(after=mark(word)) for word in words]


def closed(words: Sequence[Word]) -> list[Word]:
    """With a comma at the end unless there is a mark already: a voice needs one to finish its last sound."""
    return [*words[:-1], words[-1].replace(after=words[-1].after or ",")]


@cache
def _espeak() -> Any:
    """eSpeak's state belongs to the process, and setting it up again frees tables that may be in use."""
    from piper_tts.phonemize_espeak import EspeakPhonemizer

    return EspeakPhonemizer()


class English:
    def __init__(self, pronunciations: Pronunciations) -> None:
        self.pronunciations = pronunciations

    def phonemes(self, words: Sequence[Word], accent: str) -> str:
        """eSpeak reads each stretch between punctuation and listed words whole, to keep its weak forms."""
        parts: list[str] = []
        stretch: list[str] = []
        for index, word in enumerate(words, 1):
            listed = "ˈeɪ" if word.text == "A" else self.pronunciations.get(word.text, "en")
            if not listed:
                stretch.append(word.text)
            if stretch and (listed or word.after or index == len(words)):
                parts += ["".join(part) for part in _espeak().phonemize(accent, " ".join(stretch))]
                stretch = []
            if listed:
                parts.append(unicodedata.normalize("NFD", listed))
            if parts:
                parts[-1] += mark(word)
        return " ".join(parts)
