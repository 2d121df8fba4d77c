"""The one scheduler: preparation, stroke, hold and retraction for one hand.

Impossible timings are resolved by one rule. A stroke keeps its time. An earlier stroke that is in its way
is shortened; if less than SHORTEST_STROKE would be left of that one, the later stroke is dropped instead.
Where the hand cannot reach a stroke's start in time, the stroke sets off from as far as the hand got.
"""

from dataclasses import dataclass
from typing import Final

import numpy as np

from .. import arm
from ..anatomy import Array
from ..rotations import length
from .strokes import Stroke

CONNECT_SECONDS: Final = 2.5  # Hu et al.: a shorter gap between strokes is held, a longer one retracted
SHORTEST_STROKE: Final = 0.15
HURRY: Final = 0.6  # the least share of its usual time that a preparation may take
_LEISURE: Final = 1.3  # between connected strokes, a preparation may take this much of its usual time


@dataclass(frozen=True, eq=False)
class Phases:
    """When a stroke's phases begin and end. The stroke's own times lie between `prepare` and `release`."""

    stroke: Stroke
    prepare: float
    release: float  # the hold ends
    rested: float | None  # the retraction ends; None when the next stroke follows without one
    reached: float  # share of the way to the stroke's start that the preparation covers


def travel_seconds(a: Array, b: Array, tempo: float) -> float:
    """How long an unhurried hand takes between two sets of arm channels."""
    centimetres = float(length(a[arm.WRIST] - b[arm.WRIST]))
    degrees = float(np.abs(a[arm.TURN] - b[arm.TURN]).max())
    return tempo * (0.2 + 0.068 * (centimetres + 0.12 * degrees) ** 0.5)


def _without_overlaps(strokes: list[Stroke], side: str, warnings: list[str]) -> list[Stroke]:
    kept: list[Stroke] = []
    for stroke in sorted(strokes, key=lambda each: each.start):
        last = kept[-1] if kept else None
        if last is None or last.end <= stroke.start + 1e-6:
            kept.append(stroke)
            continue
        both = f"'{last.name}' at {last.start:.2f} s and '{stroke.name}' at {stroke.start:.2f} s"
        # A pointing stroke is timed by its end, so it starts later rather than cut another one short.
        if stroke.target is not None and stroke.end - last.end >= SHORTEST_STROKE:
            stroke.start = last.end
            kept.append(stroke)
        elif last.target is None and stroke.start - last.start >= SHORTEST_STROKE:
            last.end = stroke.start
            kept.append(stroke)
            warnings.append(f"{both} overlap on the {side} hand, so the first was shortened.")
        else:
            warnings.append(f"{both} are too close for the {side} hand, so the second was dropped.")
    return kept


def schedule(
    strokes: list[Stroke], rest: Array, tempo: float, side: str, warnings: list[str]
) -> list[Phases]:
    """Phases for one hand's strokes, starting from and returning to the arm channels `rest`."""
    kept = _without_overlaps(strokes, side, warnings)
    result: list[Phases] = []
    origin, free = rest, 0.0
    for stroke, following in zip(kept, [*kept[1:], None], strict=False):
        needed = travel_seconds(origin, stroke.keys[0], tempo)
        prepare = min(max(free, stroke.start - needed * (1 if origin is rest else _LEISURE)), stroke.start)
        reached = min(1.0, (stroke.start - prepare) / (HURRY * needed))
        gap = following.start - stroke.end if following else np.inf
        back = 1.25 * travel_seconds(stroke.keys[-1], rest, max(tempo, 0.9))
        onward = travel_seconds(rest, following.keys[0], tempo) if following else 0.0
        if following and (gap < CONNECT_SECONDS if stroke.lingers else gap < stroke.hold + back + onward):
            onward = travel_seconds(stroke.keys[-1], following.keys[0], tempo)
            # A point is held for its listener, even if that hurries what comes next.
            least = min(stroke.hold, gap - HURRY * onward) if stroke.target is not None else 0.0
            release = stroke.end + max(gap - _LEISURE * onward if stroke.lingers else 0.0, least, 0.0)
            result.append(Phases(stroke, prepare, release, None, reached))
            origin, free = stroke.keys[-1], release
        else:
            squeeze = min(1.0, gap / (stroke.hold + back + HURRY * onward))
            release = stroke.end + stroke.hold * squeeze
            origin, free = rest, release + back * squeeze
            result.append(Phases(stroke, prepare, release, free, reached))
    return result
