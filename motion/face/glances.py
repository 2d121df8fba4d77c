"""Gaze aversion: short looks aside and down. The constants are ours, and unvalidated."""

import math
from typing import Final

import numpy as np

from ..anatomy import Array
from ..curves import ease, stream
from ..plan.strokes import Manner

_SLOT_SECONDS: Final = 4.0  # holds at most one glance
_SHORTEST_SHARE: Final = 0.22  # of a slot; less aversion than this makes glances rarer, not shorter


def glances(times: Array, manner: Manner, early: float, seconds: float) -> Array:
    """Degrees down and to the left, (n, 2), for something that turns in `seconds`, starting `early`."""
    angles = np.zeros((len(times), 2))
    aversion = manner.style.gaze_aversion * manner.life
    if aversion == 0:
        return angles
    for slot in range(max(0, math.floor(times[0] / _SLOT_SECONDS) - 1), 1 + int(times[-1] / _SLOT_SECONDS)):
        chance, length, place, side, down, aside = stream(manner.seed, "glance", slot).random(6)
        if chance > aversion / _SHORTEST_SHARE:
            continue
        share = min(0.9, max(aversion, _SHORTEST_SHARE) * (0.75 + 0.5 * length))
        start = (slot + 0.05 + place * (0.95 - share)) * _SLOT_SECONDS - early
        end = start + share * _SLOT_SECONDS
        span = slice(*np.searchsorted(times, [start, end + seconds]))
        weight = ease((times[span] - start) / seconds) - ease((times[span] - end) / seconds)
        angles[span] += weight[:, None] * (5 + 10 * down, math.copysign(12 + 8 * aside, side - 0.5))
    return angles
