"""Who plays: a simulated user who reads the character's pointing, or a recorded one."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import Final, NamedTuple, Protocol

import numpy as np

from ...motion.anatomy import Array
from ...motion.cues import Track
from ...motion.curves import stream
from ...motion.plan.strokes import sampled
from ...motion.rotations import angle_between, unit
from .floor import Position

SIMULATED: Final = ("cooperative", "contrary")
_PACE: Final = 0.55  # metres a second
_HESITATION: Final = 0.5  # seconds from reading a point to setting off
_STEADY_LOOKS: Final = 4
_STEADY_DEGREES: Final = 4.0
_IN_LINE_DEGREES: Final = 35.0  # between a pointing finger and its arm
_MEANT: Final = (0.8, 15.0)  # metres from the character; nearer than that, an arm is only hanging
_MISJUDGED: Final = (0.06, 0.12)  # metres, and the share of the way there, as standard deviations


class SeenArm(NamedTuple):
    """Joints in the floor's metres."""

    shoulder: Array
    wrist: Array
    knuckle: Array
    fingertip: Array


Look = Callable[[], Sequence[SeenArm]]


class User(Protocol):
    def position(self, time: float, look: Look) -> Position:
        """Where the user is at `time`, which only grows. `look` shows the character's pose then."""


class Replay:
    """Follows a track of x, y and height."""

    def __init__(self, track: Track) -> None:
        self._track = track

    def position(self, time: float, look: Look) -> Position:
        after = int(np.searchsorted(self._track.times, time))
        near = slice(max(0, after - 1), after + 1)
        return Position(
            *sampled(Track(self._track.times[near], self._track.values[near]), np.array([time]))[0]
        )


def pointed_at(arm: SeenArm) -> Array | None:
    """Where the index finger's ray meets the floor, if the arm is held as for pointing there."""
    ray = unit(arm.fingertip - arm.knuckle)
    if ray[2] > -0.05 or angle_between(ray, arm.wrist - arm.shoulder) > _IN_LINE_DEGREES:
        return None
    place = (arm.knuckle - ray * arm.knuckle[2] / ray[2])[:2]
    return place if _MEANT[0] < math.hypot(*place) < _MEANT[1] else None


class Simulated:
    """Knows nothing of the scenario but where to start. The contrary one walks away from what is shown."""

    def __init__(self, start: Position, seed: int, *, contrary: bool) -> None:
        self._place, self._height = np.array(start[:2]), start.height
        self._contrary, self._random = contrary, stream(seed, "user")
        self._goal, self._sets_off, self._time = self._place.copy(), 0.0, 0.0
        self._rays: deque[Array] = deque(maxlen=_STEADY_LOOKS)
        self._understood = False  # the point that is being held

    def position(self, time: float, look: Look) -> Position:
        shown = self._read(look())
        if shown is not None:
            self._goal = self._elsewhere(shown) if self._contrary else self._judged(shown)
            self._sets_off = time + _HESITATION
        way = self._goal - self._place
        walked = _PACE * max(0.0, time - max(self._time, self._sets_off))
        self._place, self._time = self._place + unit(way) * min(walked, math.hypot(*way)), time
        return Position(float(self._place[0]), float(self._place[1]), self._height)

    def _read(self, arms: Sequence[SeenArm]) -> Array | None:
        """The place that a point shows, once for each point, when the finger has come to rest."""
        for arm in arms:
            if (place := pointed_at(arm)) is not None:
                self._rays.append(arm.fingertip - arm.knuckle)
                steady = angle_between(np.array(self._rays), self._rays[-1]).max() < _STEADY_DEGREES
                if self._understood or not steady or len(self._rays) < _STEADY_LOOKS:
                    return None
                self._understood = True
                return place
        self._rays.clear()
        self._understood = False
        return None

    def _judged(self, shown: Array) -> Array:
        error = _MISJUDGED[0] + _MISJUDGED[1] * math.dist(shown, self._place)
        return shown + self._random.normal(0, error, 2)

    def _elsewhere(self, shown: Array) -> Array:
        """The place furthest from `shown`, among a few on the other half of the floor that are a walk away."""
        places = self._random.uniform((0.3, 1.3), (2.4, 3.8), (4, 2)) * (-1 if shown[0] > 0 else 1, 1)
        return max(places, key=lambda place: (math.dist(place, self._place) > 1, math.dist(place, shown)))
