"""Which cues a style plays: beats of its own when there is no script, fewer for an introvert."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Final

from .. import lexicon
from ..anatomy import Hands, Side
from ..cues import Cue, GestureCue, PointCue
from ..curves import stream
from ..style import VALUES, Style

# Gestures a minute of the pattern below and of Table VII's extravert: the rate of captured speakers.
FULL_RATE: Final = 60.0
_HALF_RATE: Final = FULL_RATE / 2
_LEAD_IN: Final = 0.9
_RUN_OUT: Final = 1.9  # from the last stroke's start until the hands are back at rest
_BETWEEN: Final = 0.28, 0.4  # seconds from one beat of a phrase to the next
_PAUSE: Final = 2.2, 2.5  # and this much more from one phrase to the next
_ADAPTOR_LEAD: Final = 1.3
_ADAPTOR_GAP: Final = 3.6
_ADAPTOR_TRIES: Final = 3


def _kept(index: int, share: float) -> bool:
    """Keeps the first of a series, and then evenly as many as make up `share`."""
    return math.ceil((index + 1) * share - 1e-9) > math.ceil(index * share - 1e-9)


def _beat(seed: int, time: float, hands: Hands, variation: int = 0) -> GestureCue:
    beats = lexicon.bundled("beat")
    first = beats[int(stream(seed, "beat", round(time * 1000)).random() * len(beats))]
    fitting = [beat for beat in beats if beat.duration < first.duration + _BETWEEN[0] / 2]
    name = fitting[(fitting.index(first) + 3 * variation) % len(fitting)].name
    return GestureCue(time, name, hands, variation=variation, droppable=False)


def own_beats(style: Style, seconds: float, seed: int, sides: Sequence[Side]) -> list[GestureCue]:
    """Phrases of beats with idle time between.

    Every style draws from one pattern and a lower rate leaves beats out, so two styles with the same seed
    differ only in what the style says.
    """
    pace = min(1.0, FULL_RATE / max(style.gesture_rate, 1e-9))
    cues: list[GestureCue] = []
    time, index = _LEAD_IN, 0
    for phrase in count():
        random = stream(seed, "phrase", phrase)
        single: Hands = "left" if phrase % 4 == 0 and phrase and random.random() < 0.5 else "right"
        # Long phrases of both hands alternate with short ones of one hand, and each borrows from the other.
        # The first is short, so that even a brief take shows a pause.
        beats = random.integers(12, 20) if phrase % 2 else random.integers(5, 8)
        two_handed = 0.25 if phrase and phrase % 2 == 0 else 0.85
        for _ in range(beats):
            if time > seconds - min(_RUN_OUT, 0.55 * seconds):
                return cues
            hands: Hands = "both" if random.random() < two_handed else single
            beat = _beat(seed, round(time, 3), sides[0] if len(sides) == 1 else hands)
            if _kept(index, style.gesture_rate / FULL_RATE):
                cues.append(beat)
            time += pace * (lexicon.gesture(beat.name).duration + random.uniform(*_BETWEEN))
            index += 1
        time += pace * random.uniform(*_PAUSE)
    return cues


def thinned(cues: Sequence[Cue], style: Style) -> list[Cue]:
    """A script's cues for this style: all of them at the neutral rate or above, half at the introvert's."""
    neutral = VALUES["gesture_rate"].neutral
    rate = style.gesture_rate
    share = (
        rate / FULL_RATE if rate <= _HALF_RATE else 0.5 + 0.5 * (rate - _HALF_RATE) / (neutral - _HALF_RATE)
    )
    index = count()
    return [
        cue
        for cue in sorted(cues, key=lambda each: each.time)
        if not (isinstance(cue, GestureCue) and cue.droppable) or _kept(next(index), share)
    ]


def with_self_touches(
    cues: Sequence[Cue], style: Style, seconds: float, seed: int, failed: Sequence[GestureCue], *, own: bool
) -> list[Cue]:
    """`cues`, with scratching, wringing and such in the style's share of their pauses.

    If the cues are the style's `own` beats, they make room in a pause that is too short.
    One that `failed` on the body gives way to another. A pause in which three have failed stays empty.
    """
    fixed = (cue.name for cue in cues if isinstance(cue, GestureCue) and not cue.droppable)
    if style.adaptors == 0 or any(lexicon.gesture(name).category == "adaptor" for name in fixed):
        return list(cues)  # a take that was played before, and kept as BML, already has its own
    busy = sorted(cue.time for cue in cues if isinstance(cue, GestureCue | PointCue))
    starts: list[float] = []
    least = _PAUSE[0] + _BETWEEN[0] if own else _ADAPTOR_GAP
    for before, after in zip([-0.3, *busy], [*busy, seconds + 0.3], strict=True):
        starts += [
            before + _ADAPTOR_LEAD + 6.0 * i for i in range(math.floor((after - before - least) / 6) + 1)
        ]
    adaptors = lexicon.bundled("adaptor")
    first = int(stream(seed, "adaptors").random() * len(adaptors))
    starts = [time for time in starts if time + _ADAPTOR_GAP - _ADAPTOR_LEAD <= seconds + 0.3]
    chosen = [round(time, 3) for index, time in enumerate(starts) if _kept(index, style.adaptors)]
    tries = Counter(cue.time for cue in failed)
    touches = [
        GestureCue(
            time,
            adaptors[(first + 4 * i + 5 * tries[time]) % len(adaptors)].name,
            "left" if i % 3 == 1 else "right",
            1.6 / style.duration,
            droppable=False,
        )
        for i, time in enumerate(chosen)
        if tries[time] < _ADAPTOR_TRIES
    ]
    room = _ADAPTOR_GAP - _ADAPTOR_LEAD
    return [*(c for c in cues if not own or not any(0 < c.time - time < room for time in chosen)), *touches]


def rerolled(cues: Sequence[Cue], times: Sequence[float], seed: int, *, choose: bool) -> list[Cue]:
    """`cues` with a new variation of the gesture nearest to each time; `choose` also picks another beat."""
    result = list(cues)
    for time in times:
        gestures = [(abs(cue.time - time), i) for i, cue in enumerate(result) if isinstance(cue, GestureCue)]
        if gestures and isinstance(cue := result[(i := min(gestures)[1])], GestureCue):
            result[i] = replace(cue, variation=cue.variation + 1)
            if choose and lexicon.gesture(cue.name).category == "beat":
                result[i] = _beat(seed, cue.time, cue.hands, cue.variation + 1)
    return result
