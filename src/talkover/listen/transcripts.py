"""Where a recogniser's transcript differs from the intended words."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from talkover.align.spelling import spell
from talkover.records import Word, is_hanzi


def letter_errors(words: Sequence[Word], heard: Sequence[Word]) -> NDArray[np.intp]:
    """How many letters are wrong in each word. Spaces do not count, and Chinese is compared by its sound."""
    return _edits(words, heard, {"insert": 1, "delete": 1, "replace": 1})


def letter_surplus(words: Sequence[Word], heard: Sequence[Word]) -> NDArray[np.intp]:
    """How many more letters are heard in each word than it has."""
    return _edits(words, heard, {"insert": 1, "delete": -1, "replace": 0})


def _edits(words: Sequence[Word], heard: Sequence[Word], values: dict[str, int]) -> NDArray[np.intp]:
    wanted = _letters(words)
    text, ends = "".join(wanted), np.cumsum([len(word) for word in wanted])
    totals = np.zeros(len(words), np.intp)
    for edit in Levenshtein.editops(text, "".join(_letters(heard))):
        totals[ends.searchsorted(min(edit.src_pos, len(text) - 1), "right")] += values[edit.tag]
    return totals


def slips(words: Sequence[Word], heard: Sequence[Word]) -> NDArray[np.bool_]:
    """Where whole words are missing or extra between words that match. Mishearing seldom does that."""
    edits = Levenshtein.opcodes(_letters(words), _letters(heard)).as_list()
    found = np.zeros(len(words), bool)
    for index, (tag, start, *_) in enumerate(edits):
        around = {edit[0] for edit in edits[max(0, index - 1) : index + 2]}
        if tag in ("insert", "delete") and around == {tag, "equal"}:
            found[min(start, len(words) - 1)] = True
    return found


def _letters(words: Sequence[Word]) -> list[str]:
    return [re.sub("[^a-z]", "", spell(w.text) if is_hanzi(w.text) else w.text.lower()) for w in words]
