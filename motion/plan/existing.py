"""Strokes found in arm motion that is already there, so that the fingers can join them."""

from itertools import pairwise
from typing import Final

import numpy as np

from ..anatomy import Array
from ..curves import smoothed
from ..rotations import length
from .fingers import Moment

STROKE_SPEED: Final = 0.45  # arm lengths a second, against the chest
RAISED: Final = -0.82  # a wrist lower than this many arm lengths under the shoulder hangs at rest
_APART_SECONDS: Final = 0.55


def find_strokes(wrist: Array, fps: float) -> list[Moment]:
    """Bursts of speed that end with the hand raised. `wrist` (n, 3) is in arm lengths from the shoulder."""
    if len(wrist) < 5:
        return []
    path = smoothed(wrist, 0.05 * fps)
    speed = smoothed(length(np.gradient(path, axis=0)) * fps, 0.04 * fps)
    inner = speed[1:-1]
    valleys = np.concatenate(
        [[0], np.flatnonzero((inner <= speed[:-2]) & (inner < speed[2:])) + 1, [len(speed) - 1]]
    )
    strokes: list[tuple[float, float]] = []
    for first, last in pairwise(valleys):
        burst = speed[first : last + 1]
        fast = first + np.flatnonzero(burst > 0.25 * burst.max())
        if burst.max() < STROKE_SPEED or path[last, 1] < RAISED:
            continue
        start, end = fast[0] / fps, max(fast[-1] / fps, fast[0] / fps + 0.15)
        if not strokes or end - strokes[-1][1] >= _APART_SECONDS:
            strokes.append((max(start, end - 0.6, strokes[-1][1] + 0.25 if strokes else 0.0), end))
    hanging = np.append(np.flatnonzero(path[:, 1] < RAISED) / fps, np.inf)
    moments: list[Moment] = []
    for order, (start, end) in enumerate(strokes):
        following = strokes[order + 1][0] - 0.3 if order + 1 < len(strokes) else np.inf
        dropped = hanging[np.searchsorted(hanging, end)] - 0.3
        prepare = max(start - 0.3, moments[-1].release if moments else 0.0)
        moments.append(Moment(prepare, start, end, max(end, min(following, dropped, end + 1.5)), order))
    return moments
