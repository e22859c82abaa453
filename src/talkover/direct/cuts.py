"""Where a turn may be interrupted."""

import random
from collections.abc import Sequence

from talkover.direct.discourse import Phrases, asks, ends_sentence
from talkover.records import Word, is_hanzi

MIN_HEARD = 2
_UNSAID = 4  # words, of which one or two are still said while the speaker reacts
# Few imported turns allow a cut at all, and fewer an early one, so early ones are taken most readily.
_IMPORTED_FIFTHS = (2.4, 1.4, 0.8, 0.7, 1.1)


def possible_cuts(words: Sequence[Word]) -> list[int]:
    """Counts of heard words that leave the assistant time to react and something still unsaid."""
    scale = 2 if words and is_hanzi(words[-1].text) else 1
    return [heard for heard in range(MIN_HEARD * scale, len(words) - 2 * scale + 1) if words[heard].written]


def draw_cut(cuts: Sequence[int], length: int, rng: random.Random) -> int:
    """Spreads interruptions all over a turn of `length` words, so that position predicts nothing. They keep
    clear of its last words, since a turn that was about to end teaches nothing of yielding."""
    fifth = rng.choice(sorted({5 * cut // length for cut in cuts}))
    within = [cut for cut in cuts if 5 * cut // length == fifth]
    return rng.choice([cut for cut in within if length - cut >= _UNSAID] or within[:1])


def draw_imported_cut(cuts: Sequence[int], length: int, chance: float, rng: random.Random) -> int | None:
    """Like `draw_cut`, but a turn that allows only late cuts is more often left whole."""
    fifths = sorted({5 * cut // length for cut in cuts})
    weights = [chance * _IMPORTED_FIFTHS[fifth] for fifth in fifths]
    fifth = rng.choices([*fifths, None], [*weights, max(0, 1 - sum(weights))])[0]
    return None if fifth is None else rng.choice([cut for cut in cuts if 5 * cut // length == fifth])


def independent_cuts(turn: Sequence[Word], reply: Sequence[Word], phrases: Phrases) -> list[int]:
    """The cuts at which a reply that was written for the whole turn still makes sense."""
    starts = [0] + [index + 1 for index, word in enumerate(reply[:-1]) if word.after]
    requests = any(phrases.find("requests", reply[start : start + 6], opening=True) for start in starts)
    if not (requests or asks(reply)) or phrases.find("answers", reply, opening=True):
        return []
    first_end = next((index + 1 for index, word in enumerate(turn) if ends_sentence(word)), len(turn))
    if not phrases.find("requests", reply, opening=True):
        needed = first_end  # it opens by reacting, so there must be something to react to
    elif phrases.find("pointing", reply):
        names = [i + 1 for i in range(1, first_end) if turn[i].text.istitle() and len(turn[i].text) > 1]
        needed = max(names, default=first_end)
    else:
        needed = 0
    # A statement after a question may be its answer. A question of the user's own is not.
    return [cut for cut in possible_cuts(turn) if cut >= needed and (asks(reply) or not asks(turn[cut:]))]
