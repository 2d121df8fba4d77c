"""Times for words that have none, from their length and punctuation and whatever times are known."""

from collections.abc import Mapping, Sequence
from typing import Final

import numpy as np

from ...motion.anatomy import Array
from .word import Word, ends_clause, ends_sentence, syllables

LEAD_IN: Final = 1.0  # silence before estimated or synthetic speech, in which the hands can rise
_PER_WORD: Final = 0.08
_PER_SYLLABLE: Final = 0.165
_CLAUSE_PAUSE: Final = 0.2
_SENTENCE_PAUSE: Final = 0.5
_SLOWEST: Final = 1.8  # beyond this stretch a word is followed by silence instead of being drawn out


def _natural(texts: Sequence[str]) -> tuple[Array, Array]:
    """Starts and ends at about 160 words a minute, from second 0."""
    lengths = np.array([_PER_WORD + _PER_SYLLABLE * syllables(text) for text in texts])
    pauses = np.array(
        [_SENTENCE_PAUSE if ends_sentence(t) else _CLAUSE_PAUSE * ends_clause(t) for t in texts]
    )
    starts = np.cumsum(lengths + pauses) - lengths - pauses
    return starts, starts + lengths


def _words(texts: Sequence[str], starts: Array, ends: Array) -> list[Word]:
    return [
        Word(t, round(float(s), 4), round(float(e), 4)) for t, s, e in zip(texts, starts, ends, strict=True)
    ]


def estimate(
    texts: Sequence[str], starts: Mapping[int, float] | None = None, ends: Mapping[int, float] | None = None
) -> list[Word]:
    """Timed words that keep the known `starts` and `ends`, by index; a time out of order is passed over."""
    if not texts:
        return []
    begin, finish = _natural(texts)
    known = sorted(
        [(begin[i], 1, time) for i, time in (starts or {}).items()]
        + [(finish[i] - 1e-6, 0, time) for i, time in (ends or {}).items()]
    )
    knots: list[tuple[float, float]] = []
    for natural, _, time in known or [(0.0, 1, LEAD_IN)]:
        if not knots or time >= knots[-1][1]:
            knots.append((natural, time))
    (first, first_time), (last, last_time) = knots[0], knots[-1]
    knots = [
        (-1e-6, max(0.0, first_time - first)),
        *knots,
        (finish[-1] + 1, last_time + finish[-1] + 1 - last),
    ]
    source, target = np.array(knots).T
    new_begin, new_finish = np.interp(begin, source, target), np.interp(finish - 1e-6, source, target)
    return _words(texts, new_begin, np.minimum(new_finish, new_begin + _SLOWEST * (finish - begin)))


def spread(texts: Sequence[str], start: float, end: float) -> list[Word]:
    """The words of one utterance or caption, filling its span."""
    if not texts:
        return []
    begin, finish = _natural(texts)
    scale = (end - start) / finish[-1]
    return _words(texts, start + begin * scale, start + finish * scale)


def spread_over(texts: Sequence[str], phrases: Sequence[tuple[float, float]]) -> list[Word]:
    """Words shared among the spans in which someone speaks, so that none falls in a pause."""
    begin, finish = _natural(texts)
    middles = (np.cumsum(finish - begin) - (finish - begin) / 2) / (finish - begin).sum()
    spoken = np.cumsum([end - start for start, end in phrases])
    cuts = [0, *np.searchsorted(middles, spoken / spoken[-1])]
    return [
        word
        for i, (start, end) in enumerate(phrases)
        for word in spread(texts[cuts[i] : cuts[i + 1]], start, end)
    ]
