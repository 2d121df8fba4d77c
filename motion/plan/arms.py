"""One arm's channels over time, from its scheduled phases and its rest postures."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray

from .. import arm
from ..anatomy import Array, Side
from ..curves import Curve, ease, mix
from ..lexicon import OTHER_ARM, Path, Posture
from ..rotations import length, unit
from .schedule import Phases
from .strokes import Manner, Touch, arm_keys, sampled, touches_of

_ELBOW: Final = np.array([21.0, -29.0, 0.0])  # free movements swing about the hanging elbow
_POSTURE_SECONDS: Final = 1.1


@dataclass(frozen=True, eq=False)
class ArmMotion:
    channels: Array  # (n, arm.WIDTH)
    touches: dict[Touch, Array]  # each (n,) from 0 to 1
    target: Array | None = None  # (n, 3) the world point that the AIM channel is about

    def at(self, frames: NDArray[np.intp]) -> "ArmMotion":
        touches = {touch: weight[frames] for touch, weight in self.touches.items() if weight[frames].any()}
        return ArmMotion(self.channels[frames], touches, None if self.target is None else self.target[frames])


def _rest_path(posture: Posture, side: Side) -> Path:
    return posture.lead if side == "right" else posture.other or posture.lead


def rest_channels(posture: Posture, side: Side, manner: Manner) -> Array:
    path = _rest_path(posture, side)
    wrist = path.keys[0].wrist.copy()
    if not path.place and not posture.other:  # a wide style also stands wider
        wrist[0] += 0.15 * manner.style.offset_x
    return arm_keys(Path(path.keys[:1]), wrist[None], manner.style.swivel)[0]


class _Builder:
    """Lays an arm's knots in order of time. Each place that is touched is one more channel."""

    def __init__(
        self, side: Side, phases: Sequence[Phases], postures: Sequence[tuple[float, Posture]], manner: Manner
    ) -> None:
        held = [touches_of(_rest_path(posture, side)) for _, posture in postures]
        self.places = sorted(
            {touch for each in (*held, *(p.stroke.touches for p in phases)) for touch in each}
        )
        self.rests = [
            (time, self._widened(rest_channels(posture, side, manner)[None], touches)[0])
            for (time, posture), touches in zip(postures, held, strict=True)
        ]
        self.curve = Curve()
        self.curve.to(0.0, self._rest_at(0.0))
        self.arcs: list[tuple[float, float, Array]] = []

    def _widened(self, keys: Array, touches: dict[Touch, Array]) -> Array:
        extra = [touches.get(place, np.zeros(len(keys)))[: len(keys)] for place in self.places]
        return np.column_stack([keys, *extra])

    def _rest_at(self, time: float) -> Array:
        return [rest for since, rest in self.rests if since <= time][-1]

    def _travel(self, until: float, value: Array) -> None:
        a, b = self.curve.values[-1][arm.WRIST], value[arm.WRIST]
        middle = (a + b) / 2 - _ELBOW
        bulge = unit(middle) * ((length(a - _ELBOW) + length(b - _ELBOW)) / 2 - length(middle))
        if min(a[2], b[2]) < -8 and max(a[2], b[2]) > 0:  # around the hip, to or from behind the back
            bulge = np.array([12.0, 0.0, 0.0])
        if until > self.curve.times[-1] + 1e-3:
            self.arcs.append((self.curve.times[-1], until, bulge))
        self.curve.to(until, value)

    def idle(self, until: float) -> None:
        """Rest until then, changing posture where there is time."""
        for since, rest in self.rests[1:]:
            start = max(since, self.curve.times[-1])
            if since > self.curve.times[-1] - 1e-6 and start + _POSTURE_SECONDS <= until:
                self.curve.hold(start)
                self._travel(start + _POSTURE_SECONDS, rest)

    def play(self, phases: Phases) -> None:
        stroke = phases.stroke
        keys = self._widened(stroke.keys, stroke.touches)
        self.curve.hold(phases.prepare)
        keys += (self.curve.values[-1] - keys[0]) * (1 - phases.reached) * (1 - stroke.at[:, None])
        self._travel(stroke.start, keys[0])
        self.curve.along(stroke.start + stroke.at * (stroke.end - stroke.start), keys)
        self.curve.hold(phases.release)
        if phases.rested is not None:
            self._travel(phases.rested, self._rest_at(phases.rested))

    def sample(self, times: Array) -> Array:
        values = self.curve.sample(times)
        for start, end, bulge in self.arcs:
            span = slice(*np.searchsorted(times, [start, end]))
            share = ease((times[span] - start) / (end - start))
            values[span, arm.WRIST] += (4 * share * (1 - share))[:, None] * bulge
        values[:, arm.ACTIVE :] = np.clip(values[:, arm.ACTIVE :], 0, 1)
        return values


def _targets(phases: Sequence[Phases], times: Array) -> Array | None:
    result = None
    for each in phases:
        if each.stroke.target is None:
            continue
        since = 0 if result is None else int(np.searchsorted(times, each.prepare))
        target = sampled(each.stroke.target, times[since:])
        if result is None:
            result = target
        else:
            share = ease((times[since:] - each.prepare) / max(each.stroke.end - each.prepare, 1e-3))
            result[since:] = mix(result[since:], target, share[:, None])
    return result


def arm_motion(
    side: Side,
    phases: Sequence[Phases],
    postures: Sequence[tuple[float, Posture]],
    times: Array,
    manner: Manner,
) -> ArmMotion:
    """`postures` holds each rest posture with the time from which it applies; the first is from 0."""
    builder = _Builder(side, phases, postures, manner)
    resting = True
    for each in phases:
        if resting:
            builder.idle(each.prepare)
        builder.play(each)
        resting = each.rested is not None
    builder.idle(np.inf)
    values = builder.sample(times)
    touches = {place: values[:, arm.WIDTH + i] for i, place in enumerate(builder.places)}
    return ArmMotion(values[:, : arm.WIDTH], touches, _targets(phases, times))


def resting_shape(
    hand: Array, motion: ArmMotion, side: Side, postures: Sequence[tuple[float, Posture]], times: Array
) -> Array:
    """`hand`, giving way to a posture's own shape while the arm rests in it."""
    result = hand
    for since, posture in postures:
        shape = _rest_path(posture, side).keys[0].shape
        held = hand if shape is None else mix(hand, shape, 0.85 * ease(1 - motion.channels[:, [arm.ACTIVE]]))
        result = mix(result, held, ease((times[:, None] - since) / _POSTURE_SECONDS) if since else 1.0)
    return result


def let_go(own: ArmMotion, other: ArmMotion) -> None:
    """A hand that rests on the other arm stays behind when that one leaves to gesture."""
    leaving = np.maximum(other.channels[:, arm.ACTIVE] - own.channels[:, arm.ACTIVE], 0)
    for (place, _), weight in own.touches.items():
        if place in OTHER_ARM:
            weight *= 1 - ease(4 * leaving)


def wrist_beats(strokes: Sequence[tuple[float, float]], size: float, times: Array) -> Array:
    """Arm channels for a hand that has only its wrist to beat with: back, forward on the stroke, and home."""
    curve = Curve()
    curve.to(0.0, np.zeros(1))
    for (start, end), following in zip(strokes, [*strokes[1:], (np.inf, np.inf)], strict=False):
        curve.hold(start - 0.55)
        curve.to(start, np.array([-16.0 * size]))
        curve.to(end, np.array([14.0 * size]))
        if following[0] - end > 1.5:
            curve.hold(end + 0.2)
            curve.to(end + 0.9, np.zeros(1))
    channels = np.zeros((len(times), arm.WIDTH))
    channels[:, arm.FLEX] = curve.sample(times)[:, 0]
    return channels
