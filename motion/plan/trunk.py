"""Posture, breathing, weight, head and eyes over time. Degrees, and centimetres on the reference body."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from .. import arm
from ..anatomy import Array, Side
from ..cues import Cue, GazeCue, HeadCue, PointCue
from ..curves import Curve, drift, ease, envelope, mix, smoothed, stream, trailing
from ..face.glances import glances
from ..lexicon import Posture
from .strokes import Manner, outward

# Sideways is toward the character's left. The head's and eyes' angles are against the hips' rest direction.
CHANNELS: Final = (
    *("spine.lean", "spine.side", "spine.twist", "hips.side", "hips.forward", "hips.seated"),
    *("head.pitch", "head.roll", "head.yaw", "eyes.pitch", "eyes.yaw", "breath"),
)
LEAN, SIDE, TWIST, SHIFT_SIDE, SHIFT_FORWARD, SEATED, PITCH, ROLL, YAW, EYE_PITCH, EYE_YAW, BREATH = range(12)

TWIST_LIMIT: Final = 50.0
_EYES: Final = np.array([0.0, 22.0, 8.0])
_HEAD_YAW_LIMIT: Final = 70.0


def twist_toward(target: Array, side: Side) -> Array:
    """How far the torso turns so that this side's arm points at `target` (n, 3) with ease."""
    sign = outward(side)[0]
    out = np.degrees(np.arctan2(sign * target[:, 0], target[:, 2]))
    out = np.where(out < -150, out + 360, out)
    return sign * np.clip(0.15 * out + 0.7 * (out - np.clip(out, -15, 65)), -TWIST_LIMIT, TWIST_LIMIT)


def _window(times: Array, start: float, rise: float, end: float, fall: float) -> Array:
    return ease((times - start) / rise) * (1 - ease((times - end) / fall))


def pointing_twist(points: Sequence[tuple[PointCue, Side]], times: Array, manner: Manner) -> Array:
    twist = np.zeros(len(times))
    for cue, side in points:
        span = slice(*np.searchsorted(times, [cue.time - 1.0, cue.time + cue.hold + 1.2]))
        if span.stop > span.start:
            wanted = twist_toward(manner.locate(cue.target, times[span]), side)
            start = max(cue.time - 1.0, min(0.0, cue.time - 0.2))
            twist[span] = mix(
                twist[span], wanted, _window(times[span], start, cue.time - start, cue.time + cue.hold, 1.2)
            )
    return twist


def _gaze(
    cues: Sequence[Cue], times: Array, manner: Manner, early: float, seconds: float, straying: float = 1.0
) -> Array:
    """Pitch (down) and yaw (left) of the line of sight, for something that turns in `seconds`.

    It joins in the style's glances by the share `straying`, except during a look that has an end.
    """
    looks = [cue for cue in cues if isinstance(cue, GazeCue)]
    looks += [
        GazeCue(c.time - 0.75, c.target, c.time + 0.6 * c.hold) for c in cues if isinstance(c, PointCue)
    ]
    lasting = sorted((look for look in looks if look.end is None), key=lambda look: look.time)
    ends = [look.time + 1.0 for look in lasting[1:]] + [np.inf]
    spans = [*zip(lasting, ends, strict=False), *((look, look.end) for look in looks if look.end is not None)]
    angles, away = np.zeros((len(times), 2)), straying * glances(times, manner, early, seconds)
    for look, end in spans:
        span = slice(*np.searchsorted(times, [look.time - early, end + seconds]))
        if span.stop == span.start:
            continue
        wanted = np.zeros((1, 2))
        if look.target is not None:
            x, y, z = (manner.locate(look.target, times[span]) - _EYES).T
            wanted = np.degrees(np.stack([np.arctan2(-y, np.hypot(x, z)), np.arctan2(x, z)], -1))
        start = look.time - early if look.time > 0 else -seconds
        weight = _window(times[span], start, seconds, end, seconds)[:, None]
        angles[span] = mix(angles[span], wanted, weight)
        away[span] *= 1 - weight * (look.end is not None)
    return angles + away


def _nods(cues: Sequence[Cue], times: Array) -> Array:
    angles = np.zeros((len(times), 2))
    for cue in cues:
        if isinstance(cue, HeadCue) and cue.duration > 0:
            span = slice(*np.searchsorted(times, [cue.time, cue.time + cue.duration]))
            share = (times[span] - cue.time) / cue.duration
            turn = 2 * np.pi * cue.repetitions * share
            if cue.kind == "nod":
                angles[span, 0] += cue.amount * 6 * (1 - np.cos(turn)) * (1 - 0.4 * share)
            else:
                angles[span, 1] += cue.amount * 14 * np.sin(turn) * _window(share, 0, 0.25, 0.7, 0.3)
    return angles


def _background(times: Array, manner: Manner) -> Array:
    """Breathing, swaying and shifts of weight, which depend on the seed alone."""
    trunk = np.zeros((len(times), len(CHANNELS)))
    sizes = {LEAN: 1.8, SIDE: 1.8, TWIST: 5.0, SHIFT_FORWARD: 0.8, PITCH: 3.0, ROLL: 2.5, YAW: 5.0}
    trunk[:, list(sizes)] = drift(stream(manner.seed, "sway"), times, 1.6, len(sizes)) * list(sizes.values())
    random = stream(manner.seed, "weight")
    weight = Curve()
    weight.to(0.0, random.uniform(-1, 1, 1))
    while weight.times[-1] < times[-1]:
        weight.hold(weight.times[-1] + random.uniform(1.5, 5.0))
        weight.to(
            weight.times[-1] + random.uniform(1.4, 2.2), -np.sign(weight.values[-1]) * random.uniform(0.3, 1)
        )
    trunk[:, SHIFT_SIDE] = 7.0 * weight.sample(times)[:, 0]
    trunk[:, SIDE] -= 0.75 * trunk[:, SHIFT_SIDE]
    trunk *= manner.style.body_motion
    pace = drift(stream(manner.seed, "breath"), times, 7.0, 1)[:, 0]
    trunk[:, BREATH] = np.sin(2 * np.pi * (times / 4.1 + 0.3 * pace))
    return trunk * manner.life


def _accents(arms: dict[Side, Array], fps: float) -> Array:
    """The torso turns and tilts with a hand that gestures alone, and the head dips with its strokes."""
    result = np.zeros((len(next(iter(arms.values()))), len(CHANNELS)))
    for side, channels in arms.items():
        active = channels[:, arm.ACTIVE]
        raised = smoothed(active * (channels[:, 1] + 45) / 30, 0.2 * fps) * outward(side)[0]
        result[:, TWIST] -= 7.0 * raised
        result[:, SIDE] -= 5.0 * raised
        result[:, ROLL] += 2.0 * raised
        result[:, LEAN] += 1.2 * smoothed(active, 0.35 * fps)
        if len(channels) > 1:
            falling = -np.gradient(channels[:, 1]) * fps * (1 - envelope(1 - active, 0.03 * fps))
            beat = trailing(np.tanh(smoothed(falling, 0.06 * fps) / 40), fps)
            result[:, PITCH] += 2.6 * beat
            result[:, LEAN] += 0.7 * smoothed(beat, 0.1 * fps)
    return result


def _addressing(arms: dict[Side, Array], times: Array, fps: float, manner: Manner) -> Array:
    """Someone who holds forth turns from one listener to another, and leans in and back."""
    result = np.zeros((len(times), len(CHANNELS)))
    busy = smoothed(np.max([channels[:, arm.ACTIVE] for channels in arms.values()], axis=0), 0.8 * fps)
    calm = 1 - smoothed(np.max([channels[:, arm.AIM] for channels in arms.values()], axis=0), 0.5 * fps)
    turn, tilt, lean = drift(stream(manner.seed, "addressing"), times, 0.8, 3).T * busy * calm**2
    result[:, [TWIST, YAW, SHIFT_SIDE]] = turn[:, None] * np.array([26.0, 8.0, 2.0])
    result[:, [SIDE, ROLL]] = tilt[:, None] * np.array([7.0, 3.0])
    result[:, [LEAN, SHIFT_FORWARD]] = lean[:, None] * np.array([3.5, 1.5])
    return manner.life * result


def trunk_motion(
    cues: Sequence[Cue],
    twist: Array,
    postures: Sequence[tuple[float, Posture]],
    accented: dict[Side, Array],
    times: Array,
    fps: float,
    manner: Manner,
) -> Array:
    """The trunk's channels, (n, len(CHANNELS)). It joins in with the `accented` arms' channels."""
    style = manner.style
    trunk = _background(times, manner)
    if accented:
        trunk += style.body_motion * (_accents(accented, fps) + _addressing(accented, times, fps, manner))
    valence, arousal = manner.mood(times).T
    trunk[:, LEAN] += style.lean + 2 * arousal + 3 * np.maximum(-valence, 0)
    trunk[:, SHIFT_FORWARD] += style.weight_shift
    trunk[:, TWIST] += twist
    trunk[:, SEATED] = postures[0][1].seated
    for since, posture in postures[1:]:
        trunk[:, SEATED] = mix(trunk[:, SEATED], np.array(float(posture.seated)), ease((times - since) / 1.5))
    look = _gaze(cues, times, manner, 0.0, 0.55, straying=0.35)
    # A wide look turns the torso too, and the eyes, which get there first, make up what the head leaves.
    trunk[:, TWIST] += np.clip(0.5 * (look[:, 1] - np.clip(look[:, 1], twist - 45, twist + 45)), -25, 25)
    turn = np.clip(0.85 * look[:, 1] - trunk[:, TWIST], -_HEAD_YAW_LIMIT, _HEAD_YAW_LIMIT) + trunk[:, TWIST]
    trunk[:, YAW] += turn
    trunk[:, PITCH] += np.clip(0.7 * look[:, 0], -35, 40) + 0.25 * style.lean - 7 * valence - 2 * arousal
    trunk[:, [PITCH, YAW]] += _nods(cues, times)
    eyes = _gaze(cues, times, manner, 0.08, 0.14) - trunk[:, [PITCH, YAW]]
    trunk[:, [EYE_PITCH, EYE_YAW]] = np.clip(eyes, [-18, -28], [22, 28])
    return trunk
