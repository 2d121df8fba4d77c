"""One hand's shape over time: a style's episodes of holding, moving and rubbing, and gestures' own shapes.

Opposing shapes are never averaged. Each episode does one thing, and the style says how often.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from ..anatomy import DIGITS, Array, Side
from ..curves import Curve, drift, ease, mix, smoothed, stream
from ..hand import library, model
from ..hand.library import FingerMotion
from ..style import Style
from .strokes import Manner

_EPISODE_SECONDS: Final = 3.2
_BEATS_A_SHAPE: Final = 2
_CHANGE_SECONDS: Final = 0.6
_DENSE_SECONDS: Final = 0.15  # shapes this close, as a capture has them, make one movement
# Irrational steps spread each choice evenly, so that even a short take shows the style's shares.
_STEPS: Final = np.array([math.sqrt(2) - 1, (math.sqrt(5) - 1) / 2, math.sqrt(3) - 1])
_EASY_SPLAY: Final = np.array([6.0, 2.0, 5.0, 10.0])  # degrees that half-bent fingers keep
_LAG_SECONDS: Final = (0.03, -0.035, -0.008, 0.016, 0.04)  # thumb to little finger


@dataclass(frozen=True, eq=False)
class Moment:
    """A stroke of the arm, planned or found in existing motion, that the fingers join."""

    prepare: float
    start: float
    end: float
    release: float
    order: int
    variation: int = 0
    at: Array | None = None
    shapes: Array | None = None
    exact: bool = False  # the style must not bias the shapes


def _pinched(shape: Array, life: float) -> Array:
    """A thumb on the index's tip leaves a narrow slit between them, where the paper's leaves a ring."""
    hand, share = shape.copy(), life * shape[model.ON_TIP.start]
    index = model.columns("index")
    hand[index] = mix(hand[index], np.array([62.0, 2.0, 26.0, 12.0]), 0.8 * share)
    hand[[model.THUMB_MCP, model.THUMB_IP]] *= 1 - 0.8 * share
    return hand


def natural(shape: Array, life: float) -> Array:
    """A paper's uniform shape as a living hand makes it: splayed less and unevenly, and curled unevenly."""
    hand = shape.copy()
    loose = life * (1 - model.contact(shape))
    hand[model.ABD] *= 1 - 0.42 * life
    hand[model.ABD] += life * (hand[model.ABD][1] - hand[model.ABD][2]) * np.array([0.05, -0.2, 0.2, 0.0])
    hand[[model.THUMB_MCP, model.THUMB_IP]] += loose * 0.5 * np.maximum(20 - hand[model.THUMB][3:], 0)
    hand[model.THUMB_FLEX] += 0.55 * life * max(0.0, -12 - hand[model.THUMB_FLEX])
    curl = np.clip(shape[model.MCP].mean() / 90, 0, 1)
    hand[model.MCP] += life * 4 * curl * (1 - curl) * np.array([-7.0 * loose, -1.0, 4.0, 8.0])
    hand[model.MCP] += loose * (
        (1 - curl) * np.array([0.0, 2.0, 4.0, 5.0]) - curl**4 * np.array([12.0, 7.0, 4.0, 2.0])
    )
    bent = loose * (1 - curl) * np.array([3.0, 6.0, 8.0, 9.0])
    hand[model.PIP] += bent
    hand[model.DIP] += bent * model.DIP_PER_PIP
    return hand


def style_motion(style: Style, direction: str, life: float) -> FingerMotion:
    """The finger motion between Table III's four of that direction."""
    size, speed = style.finger_amplitude, style.finger_speed
    corners = [[library.motion(f"{direction}-{a}-{b}") for b in ("slow", "fast")] for a in ("small", "large")]
    small, large = (slow.seconds ** (1 - speed) * fast.seconds**speed for slow, fast in corners)
    start, end = corners[0][0].start, mix(corners[0][0].end, corners[1][0].end, size)
    if direction == "spread":  # living fingers slacken between two spreads; they do not close like scissors
        start = mix(start, library.shape("relaxed"), life * (0.25 + 0.4 * size + 0.65 * size**2))
    return FingerMotion(natural(start, life), natural(end, life), small ** (1 - size) * large**size, 1)


class _Episodes:
    def __init__(self, side: Side, manner: Manner, idle_is_loose: bool) -> None:
        self.side, self.manner, self.idle_is_loose = side, manner, idle_is_loose
        style, life = manner.style, manner.life
        self.shapes = [_pinched(natural(library.shape(name), life), life) for name in style.shapes]
        self.shares = np.cumsum(list(style.shapes.values()))
        self.motions = [style_motion(style, direction, life) for direction in ("flexion", "spread")]
        self.opened = self.motions[0].start, self.motions[1].end
        rub = library.motion("manipulation")
        tucked = np.zeros(model.WIDTH)  # the free fingers close, or rubbing looks like the sign for okay
        for block, share in ((model.MCP, 1.0), (model.PIP, 1.3), (model.DIP, 0.85)):
            tucked[block] = life * share * np.array([0.0, 26.0, 36.0, 40.0])
        start, end = (_pinched(shape, life) + tucked for shape in (rub.start, rub.end))
        self.rub = FingerMotion(start, end, rub.seconds / (1 + 1.6 * life), 1)
        self.relaxed = library.shape("relaxed")
        self.offsets = {name: stream(manner.seed, "fingers", name).random(3) for name in ("idle", "stroke")}
        self.curve = Curve()

    def _choose(self, series: str, index: int, variation: int = 0) -> tuple[Array, FingerMotion | None]:
        """An episode's shape and, if it moves, its motion, which starts at the end nearer that shape."""
        style = self.manner.style
        kind, shape, direction = (self.offsets[series] + (index + 7 * variation) * _STEPS) % 1
        if series == "stroke":  # a speaker keeps a shape for a few beats
            shape = (self.offsets[series][1] + (index // _BEATS_A_SHAPE + 7 * variation) * _STEPS[1]) % 1
        if series == "idle" and self.side == "left":
            kind = (kind + 0.5) % 1
        held = self.shapes[min(int(np.searchsorted(self.shares, shape, side="right")), len(self.shapes) - 1)]
        if kind < style.manipulation:
            return self.rub.start, self.rub
        if 1 - kind > style.finger_motion:
            return held, None
        spreads = int(direction < style.finger_spread)
        if held[model.ON_BACK].any():  # a fist opens by the motion's size, and closes again
            opened = mix(held, self.opened[spreads], 0.4 + 0.6 * style.finger_amplitude)
            return held, FingerMotion(held, opened, self.motions[0].seconds, 1)
        motion = self.motions[spreads]
        near, far = sorted((motion.start, motion.end), key=lambda end: float(np.abs(end - held).sum()))
        return near, FingerMotion(near, far, motion.seconds, 1)

    def _sway(self, motion: FingerMotion | None, until: float, label: object) -> None:
        """Go back and forth at the motion's speed, less far if time is short."""
        since = self.curve.times[-1]
        if motion is None or until - since < 0.25:
            self.curve.hold(until)
            return
        count = max(1, round((until - since) / motion.seconds))
        step = (until - since) / count
        chance = stream(self.manner.seed, self.side, "sway", label).random((count, 2)) * self.manner.life
        for i in range(count):
            far = min(1.0, step / motion.seconds) * (1 - 0.3 * chance[i, 0])
            early = 0.25 * chance[i, 1] * (i < count - 1)
            self.curve.to(since + step * (i + 1 - early), mix(motion.start, motion.end, far * (i % 2 == 0)))

    def idle(self, since: float, until: float) -> None:
        shift = 0.4 * self.manner.life * (self.side == "left")
        while not self.curve.times or until - since > _CHANGE_SECONDS + 0.1:
            slot = math.floor((since + 1.2 - shift) / _EPISODE_SECONDS)
            end = (slot + 1) * _EPISODE_SECONDS + shift
            end = until if until - end < 1.2 else end
            shape, motion = self._choose("idle", slot)
            if self.idle_is_loose and motion is None and not shape[model.ANGLES.stop :].any():
                shape = mix(shape, self.relaxed, 0.45 * self.manner.life)
            self.curve.to(since + _CHANGE_SECONDS if self.curve.times else 0.0, shape)
            self._sway(motion, end, slot)
            since = end

    def _biased(self, shapes: Array) -> Array:
        """A gesture's own shapes, wider or more closed as the style's are; contacts stay as they are."""
        shares = self.manner.style.shapes
        wide = shares.get("spread", 0.0) - 0.15
        closed = shares.get("fist", 0.0) - 0.15 + 0.6 * shares.get("touching", 0.0)
        result = shapes.copy()
        free = 1 - np.minimum(shapes[:, model.ANGLES.stop :].sum(-1, keepdims=True), 1)
        unbent = free * np.clip(1 - shapes[:, model.MCP].max(-1, keepdims=True) / 60, 0, 1)
        result[:, model.ABD] += unbent * (
            5 * wide * np.array([1.15, 0.15, -0.85, -1.85]) - 0.5 * closed * shapes[:, model.ABD]
        )
        for block in (model.MCP, model.PIP, model.DIP):
            result[:, block] += unbent * (14 * closed - 4 * wide)
        return result

    def _offhand(self, shape: Array, moment: Moment) -> Array:
        """In each stroke one hand makes the shape in full, and the other more loosely."""
        lead = stream(self.manner.seed, "offhand", moment.order, moment.variation).uniform(-1, 1)
        slack = self.manner.life * max(0.0, lead if self.side == "left" else -lead - 0.3)
        if shape[model.ON_BACK].any():
            return mix(shape, library.shape("loose-fist"), min(1.0, 2 * slack))
        return shape if model.contact(shape) else mix(shape, self.relaxed, 0.6 * slack)

    def play(self, moment: Moment) -> None:
        self.curve.hold(min(moment.prepare, moment.start - 0.25))
        if moment.shapes is not None and moment.at is not None:
            shapes = moment.shapes if moment.exact else self._biased(moment.shapes)
            times = moment.start + moment.at * (moment.end - moment.start)
            dense = bool(np.median(np.diff(times)) < _DENSE_SECONDS)
            for time, shape in zip(times, shapes, strict=True):
                self.curve.to(time, shape, through=dense and times[0] < time < times[-1])
            self.curve.hold(moment.release)
            return
        shape, motion = self._choose("stroke", moment.order, moment.variation)
        if motion is not None:
            share = (1 + 1.5 * self.manner.life) * (moment.end - moment.start) / motion.seconds
            self.curve.to(moment.start, mix(shape, motion.end, min(1.0, share)))
        else:  # the hand gathers itself, then takes its full shape on the stroke
            shape = self._offhand(shape, moment)
            slack = 0.0 if shape[model.ANGLES.stop :].any() else 0.4 * self.manner.life
            self.curve.to(moment.start, mix(shape, natural(library.shape("rest"), 1), slack))
        self.curve.to(moment.end, shape)
        self._sway(motion, moment.release, moment.start)


def styled(
    side: Side, moments: Sequence[Moment], seconds: float, manner: Manner, *, idle_is_loose: bool
) -> Curve:
    episodes = _Episodes(side, manner, idle_is_loose)
    free = 0.0
    for moment in moments:
        episodes.idle(free, moment.prepare)
        episodes.play(moment)
        free = moment.release
    # Running past the end keeps a take the same as the start of a longer one.
    episodes.idle(free, seconds + 2 * _EPISODE_SECONDS)
    return episodes.curve


def named(pose: Array | None, motion: FingerMotion | None, repetitions: int, life: float) -> Curve:
    """Exactly one pose or one motion. Given both, the motion leaves the pose and returns to it."""
    curve = Curve()
    if pose is not None:
        curve.to(0.0, natural(pose, life))
    if motion is not None:
        since = 0.0 if pose is None else _CHANGE_SECONDS
        for i in range(2 * repetitions + 1):
            curve.to(since + i * motion.seconds, natural(motion.end if i % 2 else motion.start, life))
        if pose is not None:
            curve.to(curve.times[-1] + _CHANGE_SECONDS, curve.values[0])
    return curve


def with_life(curve: Curve, side: Side, times: Array, fps: float, trail: Array, manner: Manner) -> Array:
    """The curve's samples, with fingers that lead and trail, drift, and pull their neighbours along."""
    life = manner.life
    if life == 0:
        hand = curve.sample(times)
    else:
        wander = drift(stream(manner.seed, side, "fingers"), times, 0.9, 12)
        each = np.tile(times[:, None], model.WIDTH)
        for d, digit in enumerate(DIGITS):
            each[:, model.columns(digit)] -= life * (_LAG_SECONDS[d] + 0.03 * wander[:, [d]])
        hand = curve.sample(each)
        neighbours = np.array([[0, 1, 0, 0], [0.5, 0, 0.5, 0], [0, 0.5, 0, 0.5], [0, 0, 1, 0]])
        moving = hand[:, model.PIP] - smoothed(hand[:, model.PIP], 0.3 * fps)
        flex = life * 0.2 * (moving @ neighbours.T - moving)
        flex += life * (2.6 * wander[:, 5:9] + 3.0 * wander[:, [9]]) + trail[:, None]
        flex *= 1 - 0.75 * np.minimum(hand[:, model.ANGLES.stop :].sum(-1, keepdims=True), 1)
        _curl(hand, flex)
        # Bent knuckles cannot splay, so a fist opens before it spreads and never passes through a claw.
        bent = hand[:, model.MCP].mean(-1, keepdims=True)
        wide = hand[:, model.ABD] - np.clip(hand[:, model.ABD], -_EASY_SPLAY, _EASY_SPLAY)
        hand[:, model.ABD] -= life * ease((bent - 8) / 20) * wide
        hand[:, model.ABD] *= 1 - life * ease((bent - 15) / 45)
        hand[:, [model.THUMB_FLEX, model.THUMB_IP]] += life * 3 * wander[:, 10:12]
    if manner.emotion is not None:  # tense when displeased and aroused, open when pleased
        valence, arousal = manner.mood(times).T
        tension = 22 * np.maximum(-valence, 0) * (0.5 + 0.5 * arousal) - 7 * np.maximum(valence, 0)
        _curl(
            hand,
            tension[:, None] * np.clip(hand[:, model.PIP] / 20, 0, 1) * (1 - model.contact(hand)[:, None]),
        )
    return hand


def slackened(hand: Array, hanging: Array) -> Array:
    """A hand that hangs, by the share `hanging` (n,), does what its style does with less tension."""
    result, loose = hand.copy(), hanging * (1 - np.minimum(hand[:, model.ANGLES.stop :].sum(-1), 1))
    result[:, model.ABD] *= 1 - 0.45 * loose[:, None]
    result[:, model.THUMB_FLEX] += 0.8 * loose * np.maximum(24 - hand[:, model.THUMB_FLEX], 0)
    result[:, model.THUMB_ABD] *= 1 - 0.45 * loose
    _curl(result, 0.5 * loose[:, None] * np.maximum(26 - hand[:, model.PIP], 0))
    return result


def _curl(hand: Array, degrees: Array) -> None:
    hand[:, model.MCP] += 0.8 * degrees
    hand[:, model.PIP] += degrees
    hand[:, model.DIP] += degrees * model.DIP_PER_PIP
