"""What a turn takes from earlier ones, judged from its words alone."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from talkover.config import Config
from talkover.records import Language, Word, is_hanzi
from talkover.text.normalize import to_words

SENTENCE_ENDS = set(".?!。？！")
_QUOTE = 5
"""So many English words in a row are a quotation, however common each is."""


def ends_sentence(word: Word) -> bool:
    return not SENTENCE_ENDS.isdisjoint(word.after)


def asks(words: Iterable[Word]) -> bool:
    return any("?" in word.after or "？" in word.after for word in words)


@lru_cache(maxsize=1 << 16)
def _stem(text: str) -> str:
    return re.sub(r"(?<=\w{3})(ing|ed|es|s|e)$", "", text.lower().partition("'")[0])


def _joined(words: Iterable[Word]) -> str:
    return "".join(w.text if is_hanzi(w.text) else f"_{w.text.lower()}_" for w in words).replace("__", "_")


@lru_cache(maxsize=1 << 12)
def _as_spoken(phrase: str) -> str:
    return _joined(to_words(phrase.replace("_", " "), "en" if phrase.isascii() else "zh"))


class Phrases(Config):
    """The lists of one language. `lexicons/discourse.yaml` explains them."""

    common: str
    leading: str
    answers: str
    pointing: str
    requests: str
    refusals: str

    @cached_property
    def _common(self) -> frozenset[str]:
        return frozenset(map(_stem, self.common.split()))

    def content(self, words: Sequence[Word]) -> dict[str, str]:
        """What these words are about, as {stem: word}. In Chinese, pairs of characters stand for words."""
        telling = [None if _stem(word.text) in self._common else word for word in words]
        found = {_stem(word.text): word.text for word in telling if word and len(word.text) > 2}
        for first, second in pairwise(telling):
            if first and second and is_hanzi(first.text) and is_hanzi(second.text) and not first.after:
                found[first.text + second.text] = first.text + second.text
        return found

    def find(self, kind: str, words: Sequence[Word], opening: bool = False) -> str | None:
        """The first phrase of that list in these words or, with `opening`, at their start."""
        text = _joined(words)
        for phrase in getattr(self, kind).split():
            needle = _as_spoken(phrase)
            if text.startswith(needle) if opening else needle in text:
                return phrase.replace("_", " ")
        return None


class Discourse(Config):
    defaults_file = "lexicons/discourse.yaml"

    en: Phrases
    zh: Phrases

    def of(self, language: Language) -> Phrases:
        return self.en if language == "en" else self.zh


def _quotes(words: Sequence[Word]) -> list[str]:
    texts = [word.text.lower() for word in words if not is_hanzi(word.text)]
    return [" ".join(texts[at : at + _QUOTE]) for at in range(len(texts) - _QUOTE + 1)]


class Unheard:
    """Follows a dialogue, and knows what only its hidden continuations have mentioned so far."""

    def __init__(self, phrases: Phrases) -> None:
        self._phrases = phrases
        self._heard: set[str] = set()
        self.secrets: dict[str, str] = {}
        self._unsaid: set[str] = set()

    def hear(self, words: Sequence[Word], hidden: Sequence[Word] = ()) -> None:
        self._heard |= self._phrases.content(words).keys() | _quotes(words)
        self._unsaid.update(_quotes(hidden))
        everything = self.secrets | self._phrases.content(hidden)
        self.secrets = {stem: word for stem, word in everything.items() if stem not in self._heard}

    def leaked(self, words: Sequence[Word]) -> list[str]:
        known = [word for stem, word in self._phrases.content(words).items() if stem in self.secrets]
        return known or [run for run in _quotes(words) if run in self._unsaid and run not in self._heard]


def leaks(turns: Iterable[tuple[str, Sequence[Word], int | None]], phrases: Phrases) -> list[str]:
    """What user turns take from hidden continuations. A turn is (speaker, words, how many were heard)."""
    unheard, found = Unheard(phrases), []
    for speaker, words, heard in turns:
        if speaker == "user":
            found += unheard.leaked(words)
        unheard.hear(words[:heard], words[heard:] if heard else ())
    return found
