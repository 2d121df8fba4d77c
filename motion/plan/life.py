"""An arm's secondary motion: what a living body adds to planned movements. All of it scales with life."""

from collections.abc import Mapping, Sequence
from typing import Final

import numpy as np

from .. import arm
from ..anatomy import Array, Side, other
from ..curves import Curve, drift, ease, mix, stream, swinging, trailing
from ..rotations import dot, length
from .arms import ArmMotion
from .schedule import Phases
from .strokes import Manner, outward

_ECHO_SECONDS: Final = 0.52
_REBOUND_SECONDS: Final = 0.26
# How far each channel wanders, at rest and in a gesture.
_DRIFT: Final = np.array([[0.6, 0.1, 1.6, 3, 2.5, 1, 1.5], [2.2, 2.4, 2.2, 6, 5, 2, 3]])


def _afterbeats(phases: Sequence[Phases], side: Side, times: Array, manner: Manner) -> Array:
    """A hold is not still: the hand springs back from its stroke, bobs in the stroke's rhythm, and sinks."""
    curve = Curve()
    curve.to(0.0, np.zeros(3))
    for each, following in zip(phases, [*phases[1:], None], strict=False):
        stroke = each.stroke
        if stroke.target is not None or stroke.touches or each.release - stroke.end < 0.12:
            continue
        last = stroke.keys[-2, arm.WRIST] - stroke.keys[-1, arm.WRIST]
        rebound = last * min(0.2, 3.0 / max(float(length(last)), 1e-6))
        curve.hold(stroke.end)
        curve.to(min(stroke.end + _REBOUND_SECONDS, each.release), rebound)
        count = min(4, int((each.release - curve.times[-1]) / _ECHO_SECONDS + 0.3))
        since, step = curve.times[-1], (each.release - curve.times[-1]) / max(count, 1)
        sizes = stream(manner.seed, side, stroke.label, "echo").uniform(0.6, 1.2, count)
        for i, size in enumerate(sizes * manner.style.scale_y):
            sunk = (i + 1) * np.array([-0.5, -0.8, -0.4])
            curve.to(since + step * (i + 0.45), sunk + size * np.array([0.9, -2.2, 1.3]))
            curve.to(since + step * (i + 1), sunk + size * np.array([-0.5, 2.0, -0.5]))
        curve.to(each.rested or (following.stroke.start if following else each.release), np.zeros(3))
    return curve.sample(times)


def _swing(own: Array, partner: Array | None, side: Side, times: Array, fps: float, manner: Manner) -> Array:
    """A hanging arm swings: when it has dropped, when the other one gestures, and with the body."""
    falling = np.minimum(np.gradient(own[:, 1]) * fps, 0) * own[:, arm.ACTIVE] * (1 - own[:, arm.ACTIVE])
    push = 0.14 * falling[:, None] * np.array([-0.15, 0.0, 1.0])
    if partner is not None:
        stir = np.tanh(np.gradient(partner[:, 1]) * fps / 60)
        push += manner.style.body_motion * stir[:, None] * np.array([1.6, 1.2, 3.2])
    sway = drift(stream(manner.seed, side, "swing"), times, 0.45, 3)
    return swinging(push + manner.style.body_motion * sway * np.array([0.9, 0.3, 2.2]), fps)


def _slack(own: Array, side: Side, times: Array, manner: Manner) -> Array:
    """A hanging forearm rolls inward. One elbow often stays a little bent, but never both."""
    added = np.zeros_like(own)
    bent = ease(outward(side)[0] * 3.0 * drift(stream(manner.seed, "bent"), times, 3.5, 1))
    added[:, arm.WRIST], added[:, arm.PRONATION] = bent * np.array([-1.5, 4.0, 8.0]), 18
    hanging = ease((-own[:, [1]] - 36) / 16) * ease((own[:, [0]] - 12) / 8) * (1 - own[:, [arm.ACTIVE]])
    return hanging * added


def _loose(motion: ArmMotion, life: float) -> Array:
    return life * (1 - np.clip(sum(motion.touches.values(), np.zeros(len(motion.channels))), 0, 1))


def _trail(motion: ArmMotion, loose: Array, fps: float) -> Array:
    """Let the hand trail behind the arm. Returns how far the fingers trail, in degrees."""
    channels = motion.channels
    forearm = arm.reference(channels[:, arm.WRIST], channels[:, arm.SWIVEL]).lower
    frames = arm.hand_frame(forearm, channels[:, arm.TURN])
    velocity = np.gradient(channels[:, arm.WRIST], axis=0) * fps
    drag = -np.tanh(np.stack([dot(velocity, frames[..., 2]), dot(velocity, frames[..., 0])], -1) / 110)
    channels[:, [arm.FLEX, arm.DEVIATION]] += loose[:, None] * trailing(drag, fps) * np.array([20.0, 15.0])
    return loose * (1 - channels[:, arm.AIM]) * 12 * trailing(drag[:, 0] + 0.5 * drag[:, 1], fps, 0.1)


def enliven(
    arms: Mapping[Side, ArmMotion],
    phases: Mapping[Side, Sequence[Phases]],
    times: Array,
    fps: float,
    manner: Manner,
) -> dict[Side, Array]:
    """Add life to the arms' channels. Returns the degrees by which each hand's fingers trail."""
    if manner.life == 0 or len(times) < 2:
        return {side: np.zeros(len(times)) for side in arms}
    planned = {side: motion.channels.copy() for side, motion in arms.items()}
    trails = {}
    for side, motion in arms.items():
        channels, loose = motion.channels, _loose(motion, manner.life)
        active = channels[:, [arm.ACTIVE]]
        swing = _swing(planned[side], planned.get(other(side)), side, times, fps, manner)
        added = _afterbeats(phases[side], side, times, manner) + ease(1.0 - 1.5 * active) * swing
        channels[:, arm.WRIST] += loose[:, None] * added
        channels += loose[:, None] * _slack(planned[side], side, times, manner)
        trails[side] = _trail(motion, loose, fps)
        wander = drift(stream(manner.seed, side, "drift"), times, 0.75, _DRIFT.shape[1])
        steady = 1 - 0.7 * channels[:, [arm.AIM]]
        channels[:, : _DRIFT.shape[1]] += loose[:, None] * steady * wander * mix(_DRIFT[0], _DRIFT[1], active)
    return trails
