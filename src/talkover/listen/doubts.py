"""How far the CTC model's own reading of a clip departs from each intended word, spelling aside.

A slurred word is misheard at about its own length, and a real fault more often shows as a whole word too
many or too few. The factors that say so are from a logistic regression on planted faults.
"""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from talkover.align.ctc import CtcAligner
from talkover.align.recogniser import SPACE, Recogniser
from talkover.align.spelling import is_hum
from talkover.audio import Wave
from talkover.listen.transcripts import letter_errors, letter_surplus, slips
from talkover.records import Word
from talkover.text.normalize import to_words

_BLANK = "_"
_ALIKE = "aeiouy ckq csz gj td pb fv mn kg xs uw".split()  # noqa: SIM905
_FAINT = [letter + _BLANK for letter in "aeiouyhr"]
_UNSOUNDED = _BLANK + SPACE + "'"
# The nats that it costs to take one letter of a group for another. Names and rare words are guesswork.
_WORD_COSTS = {**dict.fromkeys(_ALIKE, 2), _UNSOUNDED: 0}
_NAME_COSTS = {**dict.fromkeys(_FAINT, 1), **dict.fromkeys(_ALIKE, 0), _UNSOUNDED: 0}
_NAME_WEIGHT, _LONE_WEIGHT, _GAP_WEIGHT = 0.75, 0.3, 1.3
_TYPICAL_LETTERS = 4
_WORST = 4


def word_doubts(
    aligner: CtcAligner, scores: Wave, words: Sequence[Word], is_common: Callable[[str], bool]
) -> np.ndarray:
    """The evidence against each word, which is about 1 if there is none."""
    nats, misfit = _nats(aligner, scores, words, is_common)
    slipped = _near(slips(words, to_words(aligner.recogniser.read(scores), "en"))) > 0
    sizes = np.array([len(word.text) for word in words])
    return 1.07 * (1 + nats) * 1.88**slipped / (1 + _near(misfit)) ** 0.23 / sizes**0.33


def second_opinion(words: Sequence[Word], heard: Sequence[Word]) -> np.ndarray:
    """What each word's doubt is multiplied by, given another recogniser's transcript."""
    wrong, surplus = _near(letter_errors(words, heard)), abs(_near(letter_surplus(words, heard)))
    return 1.55 ** (_near(slips(words, heard)) > 0) * (1 + wrong) ** 0.43 * (1 + surplus) ** 0.21


def overall(doubts: np.ndarray) -> float:
    """The worst doubt, raised by the next few. A word too many or too few unsettles its neighbours."""
    return float(np.linalg.norm(np.sort(doubts)[-_WORST:], 2.3))


def _near(counts: np.ndarray) -> np.ndarray:
    """Each word's count with its two neighbours'."""
    return np.convolve(counts, [1, 1, 1])[1:-1]


def _nats(
    aligner: CtcAligner, scores: Wave, words: Sequence[Word], is_common: Callable[[str], bool]
) -> tuple[np.ndarray, np.ndarray]:
    """For each word, the nats against it, scaled to a word of typical length, plus those for a word that
    should not be there on either side of it. Then the plain nats against its letters alone."""
    spellings = [aligner.spell(word.text) for word in words]
    variants = {tuple(spellings), tuple(map(_as_letters, words, spellings, strict=True))}
    misfit, between = _losses(aligner.recogniser, scores, variants, _WORD_COSTS)
    within = misfit.copy()
    names = np.array([_is_name(word, before) for word, before in zip(words, [None, *words], strict=False)])
    names |= [not is_common(word.text) for word in words]
    if names.any():
        loose_within, loose_between = _losses(aligner.recogniser, scores, variants, _NAME_COSTS)
        within = np.where(names, _NAME_WEIGHT * loose_within, within)
        between = np.where(_beside(names), _NAME_WEIGHT * loose_between, between)
    hums = np.array([is_hum(spelling) for spelling in spellings])
    within[hums], between[_beside(hums)] = 0, 0
    within *= (_TYPICAL_LETTERS + 1) / np.array([len(word.text) + 1 for word in words])
    doubts = within + _GAP_WEIGHT * np.maximum(between[:-1], between[1:])
    return doubts * (_LONE_WEIGHT if len(words) == 1 else 1), misfit


def _as_letters(word: Word, spelling: str) -> str:
    """The model writes "P M" as often as "pee em"."""
    text = word.text.lower()
    return text if len(text) == 1 else "o k" if text == "okay" else spelling


def _is_name(word: Word, before: Word | None) -> bool:
    opens_sentence = before is None or before.after in (".", "?", "!")
    return word.text[0].isupper() and not opens_sentence and word.text.partition("'")[0] != "I"


def _beside(words: np.ndarray) -> np.ndarray:
    return np.r_[words, False] | np.r_[False, words]


def _losses(
    recogniser: Recogniser, scores: Wave, variants: set[tuple[str, ...]], costs: dict[str, int]
) -> tuple[np.ndarray, np.ndarray]:
    tokens = recogniser.tokens | {_BLANK: recogniser.blank}
    lenient = scores.copy()
    for group, cost in costs.items():
        for wanted, taken in product([tokens[letter] for letter in group if letter in tokens], repeat=2):
            lenient[:, wanted] = np.maximum(lenient[:, wanted], scores[:, taken] - cost)
    fits = [recogniser.force(lenient, variant) for variant in variants]
    return np.min([fit.within for fit in fits], axis=0), np.min([fit.between for fit in fits], axis=0)
