"""Laying one clip on the timeline: its pauses, its position, and where an interruption cuts it."""

from collections.abc import Sequence

from talkover.records import Clip, Pause, Piece, Segment, TimedWord, Utterance, Word, to_samples

_CUT_MARGIN = to_samples(0.025)  # about the aligner's error, so that none of a hidden word gets through


def lay(utterance: Utterance, clip: Clip, pauses: Sequence[Pause], longest_gap: int | None) -> Segment:
    """The utterance with its first word at time 0, silence cut into it for each pause, and its other
    silences shortened to `longest_gap`."""
    lengths = {pause.word: pause.length for pause in pauses}
    shift, source = -clip.spans[0][0], 0
    words, pieces = [], []
    for index, (word, (start, end)) in enumerate(zip(utterance.words, clip.spans, strict=True)):
        words.append(TimedWord(**dict(word), start=start + shift, end=end + shift))
        gap = clip.spans[index + 1][0] - end if index + 1 < len(clip.spans) else 0
        if index in lengths:
            pieces.append((source, end + gap // 2, shift))
            source, shift = end + gap // 2, shift + max(0, lengths[index] - gap)
        elif longest_gap and (surplus := gap - longest_gap) > 0:
            pieces.append((source, end + longest_gap // 2, shift))
            source, shift = end + longest_gap // 2 + surplus, shift - surplus
    pieces.append((source, clip.length, shift))
    return Segment(
        speaker=utterance.speaker,
        kind=utterance.kind,
        words=tuple(words),
        pieces=()
        if clip.offset is None
        else tuple(Piece(source=clip.offset + a, length=b - a, start=a + by) for a, b, by in pieces),
    )


def moved(segment: Segment, start: int) -> Segment:
    by = start - segment.start
    return segment.replace(
        words=tuple(word.replace(start=word.start + by, end=word.end + by) for word in segment.words),
        pieces=tuple(piece.replace(start=piece.start + by) for piece in segment.pieces),
    )


def cut(segment: Segment, decided: int) -> Segment:
    """The speaker finishes the word under way at `decided`. The last word is always left unsaid."""
    words = segment.words
    kept = max(1, min(sum(word.start < decided for word in words), len(words) - 1))
    last = words[kept - 1]
    stop = max(min(last.end, words[kept].start - _CUT_MARGIN), (last.start + last.end) // 2)
    return segment.replace(
        words=(*words[: kept - 1], last.replace(end=stop)),
        hidden=tuple(Word(text=w.text, written=w.written, after=w.after) for w in words[kept:]),
        pieces=tuple(
            p.replace(length=min(p.length, stop - p.start)) for p in segment.pieces if p.start < stop
        ),
    )
