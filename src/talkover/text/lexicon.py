"""Backchannels, fillers and other stock phrases: recognising them, and drawing one to say."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from random import Random
from typing import Self, get_args

from pydantic import model_validator

from talkover.config import Config, TextFile, shipped
from talkover.errors import TalkoverError
from talkover.records import Language
from talkover.text.entries import Backchannel, Intent, Kind, Phrase, Spelling, read_entries
from talkover.text.matching import MAX_CHARACTERS, MAX_WORDS, Speller, is_made_of, is_short, words_of

CONTEXT = 16
"""How many of the words or characters just heard can cue an intent."""
MAX_LENGTH = 400
"""A longer text is not searched: no backchannel with its annotations comes near."""
_NEGATED = re.compile(r"(?:\b(?:no|not|never|nothing)|n't|[不没别])(?: \S+)? $")


class Lexicon(Config):
    backchannels_en: TextFile = shipped("lexicons/backchannels.en.csv")
    """English backchannels: a table of `text`, `intent` and `weight`."""
    backchannels_zh: TextFile = shipped("lexicons/backchannels.zh.csv")
    """Mandarin backchannels, likewise."""
    intents: TextFile = shipped("lexicons/intents.csv")
    """How often each intent is chosen, and the words that make it likelier."""
    phrases_en: TextFile = shipped("lexicons/phrases.en.csv")
    """English fillers, interruption markers, false starts and side talk: `kind`, `text` and `weight`."""
    phrases_zh: TextFile = shipped("lexicons/phrases.zh.csv")
    """Mandarin phrases, likewise."""
    spellings: TextFile = shipped("lexicons/spellings.csv")
    """Other ways in which transcripts spell the words of backchannels."""

    @model_validator(mode="after")
    def _readable(self) -> Self:
        for language in get_args(Language):
            self._in(language)
        return self

    def _in(self, language: Language) -> _OneLanguage:
        if language == "en":
            return _parsed(self.backchannels_en, self.phrases_en, self.intents, self.spellings)
        return _parsed(self.backchannels_zh, self.phrases_zh, self.intents, self.spellings)

    def entries(self, language: Language) -> list[str]:
        """Every backchannel that `backchannel` can return."""
        return [entry.text for entries in self._in(language).by_intent.values() for entry in entries]

    def is_backchannel(self, text: str, language: Language | None = None) -> bool:
        """Whether this, said inside the other's turn, is short and made only of entries."""
        return any(self._in(each).accepts(text) for each in ([language] if language else get_args(Language)))

    def backchannel(self, rng: Random, heard: str, language: Language) -> str:
        """A backchannel that suits the words just heard."""
        return self._in(language).respond(rng, heard)

    def filler(self, rng: Random, language: Language) -> str:
        return _draw(rng, self._in(language).phrases["filler"])

    def marker(self, rng: Random, language: Language) -> str:
        """What an interruption may open with, comma included."""
        return _draw(rng, self._in(language).phrases["marker"])

    def opens_with_marker(self, text: str, language: Language) -> bool:
        return self._in(language).opens_with_marker(text)

    def distractor(self, rng: Random, language: Language) -> str:
        """A line of side talk, not meant for the assistant."""
        return _draw(rng, self._in(language).phrases["distractor"])

    def false_start(self, rng: Random, language: Language) -> str:
        """The first words of a turn that is given up."""
        return _draw(rng, self._in(language).phrases["false_start"])


class _OneLanguage:
    """The files of one language, parsed and checked against each other."""

    def __init__(
        self, backchannels: TextFile, phrases: TextFile, intents: TextFile, spellings: TextFile
    ) -> None:
        entries, listed = read_entries(backchannels, Backchannel), read_entries(phrases, Phrase)
        self.phrases = {kind: [p for p in listed if p.kind == kind] for kind in get_args(Kind)}
        self._speller = Speller(read_entries(spellings, Spelling))
        self._entries = self._speller.forms(entry.text for entry in entries)
        self._padding = self._speller.forms(phrase.text for phrase in self.phrases["padding"])
        self._fillers = self._speller.forms(phrase.text for phrase in self.phrases["filler"])
        self._markers = self._speller.forms(phrase.text for phrase in self.phrases["marker"])
        self._denials = _any_of(phrase.text for phrase in self.phrases["denial"])
        self._intents = {
            row.intent: (row, _any_of(re.split("[;；]", row.cues))) for row in read_entries(intents, Intent)
        }
        self.by_intent: dict[str, list[Backchannel]] = {}
        for entry in entries:
            if problem := self._problem(entry, intents.name):
                raise TalkoverError(f"{backchannels.name}: {entry.text[:80]!r} {problem}")
            if entry.weight:
                self.by_intent.setdefault(entry.intent, []).append(entry)
        if not any(
            min(row.share, row.cued_share) for row, _ in map(self._intents.__getitem__, self.by_intent)
        ):
            raise TalkoverError(
                f"{backchannels.name}: needs an entry whose intent always has a share above 0"
            )
        for kind in ("filler", "marker", "false_start", "distractor"):
            if not any(phrase.weight for phrase in self.phrases[kind]):
                raise TalkoverError(f"{phrases.name}: needs a {kind} with a weight above 0")

    def _problem(self, entry: Backchannel, intents: str) -> str | None:
        if entry.intent not in self._intents:
            return f"has the intent {entry.intent!r}; {intents} has {', '.join(self._intents)}"
        if not self.accepts(entry.text):
            return f"must be 1 to {MAX_WORDS} words or {MAX_CHARACTERS} Chinese characters, and no denial"
        return None

    def accepts(self, text: str) -> bool:
        words = words_of(text) if len(text.strip()) <= MAX_LENGTH else []
        if not is_short(words) or self._denials.search(" ".join(words)):
            return False
        return is_made_of(self._speller.tokens(words), self._entries, self._padding)

    def opens_with_marker(self, text: str) -> bool:
        tokens = self._speller.tokens(words_of(text[:MAX_LENGTH]))
        ends = range(1, min(len(tokens), MAX_CHARACTERS) + 1)
        return any(is_made_of(tokens[:end], self._markers, self._fillers) for end in ends)

    def respond(self, rng: Random, heard: str) -> str:
        context = " ".join(words_of(heard[-MAX_LENGTH:])[-CONTEXT:])
        shares = []
        for intent, cues in map(self._intents.__getitem__, self.by_intent):
            cued = any(not _NEGATED.search(context[: cue.start()]) for cue in cues.finditer(context))
            shares.append(intent.cued_share if cued else intent.share)
        return _draw(rng, rng.choices(list(self.by_intent.values()), shares)[0])


_parsed = lru_cache(maxsize=16)(_OneLanguage)


def _any_of(phrases: Iterable[str]) -> re.Pattern[str]:
    """Finds any of these phrases among words joined by spaces."""
    patterns = filter(None, (re.escape(" ".join(words_of(phrase))) for phrase in phrases))
    return re.compile(rf"(?<!\S)(?:{'|'.join(patterns) or '(?!)'})(?!\S)")


def _draw(rng: Random, entries: Sequence[Backchannel | Phrase]) -> str:
    return rng.choices(entries, [entry.weight for entry in entries])[0].text
