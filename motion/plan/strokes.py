"""A cue's stroke as keys of arm channels, with the style's size, position and tempo."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Final

import numpy as np

from .. import arm, lexicon
from ..anatomy import Array, Hands, Point, Side, sides_of
from ..cues import GestureCue, PointCue, Track
from ..curves import ease, interpolated, mix, stream
from ..hand import library
from ..lexicon import ARM_CM, Path
from ..rotations import across, dot, length, unit
from ..style import Style

# Where a world target is at some times, in centimetres of the reference body, with x to its left.
Locate = Callable[[Point | Track, Array], Array]
Touch = tuple[str, bool]  # a place, and whether the palm touches it

# Hu et al.'s adaptation.
ADAPTED_OFFSET: Final = np.array([18.0, 10.0, 10.0])
ADAPTED_SCALE: Final = 1.5
ADAPTED_SPEED: Final = 1.25

POINT_SECONDS: Final = 0.4
# Centimetres by which life moves one stroke against the next. A beat means the same anywhere, so it roams.
_WANDER: Final = np.array([4.0, 5.0, 4.0])
_ROAM: Final = np.array([8.0, 8.0, 5.0])
_EMPHASIS: Final = np.array([0.6, 1.3, 1.2])  # life makes a beat larger by up to these shares
_COMFORT: Final = 0.93  # gestures stop short of the joint limits


@dataclass(eq=False)
class Stroke:
    """One hand's part in one cue."""

    name: str
    label: str  # names its random stream
    order: int  # the cue's place among the take's cues, shared by both hands
    variation: int
    start: float
    end: float
    at: Array  # (k,) from 0 to 1
    keys: Array  # (k, arm.WIDTH)
    shapes: Array | None = None  # (k, hand width); None leaves the fingers to the style
    touches: dict[Touch, Array] = field(default_factory=dict)  # each (k,)
    target: Point | Track | None = None
    hold: float = 0.3
    lingers: bool = True  # held until the next stroke if that comes soon
    out_of_reach: float = 0.0  # centimetres lost to the arm's length


def outward(side: Side) -> Array:
    """Factors between a side's body space and the one with x to the left."""
    return np.array([1.0 if side == "left" else -1.0, 1.0, 1.0])


def arm_keys(path: Path, wrists: Array, swivel: float) -> Array:
    """A path's keys as arm channels, with its palm directions turned into joint angles."""
    keys = np.zeros((len(wrists), arm.WIDTH))
    keys[:, arm.WRIST] = wrists
    keys[:, arm.SWIVEL] = [swivel if key.swivel is None else key.swivel for key in path.keys]
    keys[:, arm.SHRUG] = [key.shrug for key in path.keys]
    forearm = arm.reference(wrists, keys[:, arm.SWIVEL]).lower
    free = np.array([key.fingers is None for key in path.keys])
    along = np.array(
        [f[:, 1] if k.fingers is None else k.fingers for k, f in zip(path.keys, forearm, strict=True)]
    )
    palm = unit(across(np.array([key.palm for key in path.keys]), along))
    turn = arm.turn_of(forearm, np.stack([np.cross(palm, along), along, palm], -1))
    turn[free, 1] = np.array([key.flex for key in path.keys])[free]
    keys[:, arm.TURN] = np.clip(turn, _COMFORT * arm.TURN_LOW, _COMFORT * arm.TURN_HIGH)
    return keys


def touches_of(path: Path) -> dict[Touch, Array]:
    return {(path.place, path.with_palm): np.array([key.touch for key in path.keys])} if path.place else {}


@dataclass(frozen=True)
class Manner:
    """What shapes every stroke of a take."""

    style: Style
    life: float
    seed: int
    locate: Locate
    sides: tuple[Side, ...]
    emotion: Track | None = None

    def mood(self, times: Array) -> Array:
        """Valence and arousal, (n, 2)."""
        return np.zeros((len(times), 2)) if self.emotion is None else sampled(self.emotion, times)


def sampled(track: Point | Track, times: Array) -> Array:
    if not isinstance(track, Track):
        return np.tile(np.array(track, dtype=float), (len(times), 1))
    return interpolated(times, track.times, track.values)


def _variety(cue: GestureCue, side: Side, is_beat: bool, manner: Manner) -> tuple[Array, Array]:
    """The factors and centimetres by which life sets a stroke apart from the last and from the other hand's.

    Two hands rise and open together, and swing to the same side, but one of them does less.
    """
    label = round(cue.time * 1000), cue.variation
    shared = stream(manner.seed, *label, "place").uniform(-1, 1, 6)
    own = stream(manner.seed, side, *label, "place").uniform(-1, 1, 6)
    size, place = 0.14 * own[:3], _WANDER * own[3:]
    if is_beat:
        lead = outward(side)[0] * shared[4] * (cue.hands == "both")
        size += _EMPHASIS * (0.5 + 0.5 * shared[3]) * (1 + 0.9 * min(lead, 0.0))
        place = _ROAM * (0.8 * shared[:3] + 0.35 * own[3:] + lead * np.array([0.5, 0.5, 0.0]) + [0, 0, 0.4])
    style = manner.style
    return 1 + manner.life * size, manner.life * place * [style.scale_x, style.scale_y, style.scale_z]


def _placed(
    wrists: Array, cue: GestureCue, freedom: float, manner: Manner, size: Array | float, place: Array | float
) -> Array:
    """Table VII: scale about the stroke's centre, then offset."""
    style = manner.style
    valence, arousal = manner.mood(np.array([cue.time]))[0]
    scale = np.array([style.scale_x, style.scale_y, style.scale_z]) * (1 + 0.3 * arousal)
    offset = np.array([style.offset_x + 3 * valence, style.offset_y + 4 * valence + 3 * arousal, 0.0])
    if cue.adapted:
        scale, offset = scale * ADAPTED_SCALE, offset + ADAPTED_OFFSET
    centre = (wrists.min(0) + wrists.max(0)) / 2
    placed = mix(wrists, centre + (wrists - centre) * scale * size + offset + place, freedom)
    # A narrow style must not carry a hand across the middle, where the other one is.
    placed[:, 0] += max(0.0, min(10.0, wrists[:, 0].min()) - placed[:, 0].min())
    return placed


def _before_face(wrists: Array) -> float:
    """How much too high a stroke is to leave the face in view. Further out, a hand may rise higher."""
    return float(np.maximum(wrists[:, 1] + 15 - 0.7 * np.maximum(wrists[:, 0] - 18, 0), 0).max())


def _beyond_reach(wrists: Array, share: float = 0.985) -> Array:
    return np.maximum(length(wrists - arm.SHOULDER) - share * ARM_CM, 0)


def _gesture_stroke(cue: GestureCue, order: int, side: Side, path: Path, manner: Manner) -> Stroke:
    gesture = lexicon.gesture(cue.name)
    label = f"{side}/{round(cue.time * 1000)}/{cue.variation}"
    drawn = np.array([key.wrist for key in path.keys])
    asked = _placed(drawn, cue, gesture.freedom, manner, 1.0, 0.0)
    variety = _variety(cue, side, gesture.category == "beat", manner)
    wrists = _placed(drawn, cue, gesture.freedom, manner, *variety)
    if gesture.category == "beat":
        wrists[:, 1] -= manner.life * _before_face(wrists)
    # Life alone never straightens an elbow.
    excess = np.maximum(_beyond_reach(wrists, 0.9) - _beyond_reach(asked, 0.9), _beyond_reach(wrists))
    wrists -= unit(wrists - arm.SHOULDER) * excess[:, None]
    swivel = manner.style.swivel
    if gesture.category != "beat":  # a forearm cannot turn a palm up with the elbow far out
        swivel -= 0.6 * max(swivel, 0) * max(0.0, *(key.palm[1] for key in path.keys))
    keys = arm_keys(path, wrists, swivel)
    keys[:, arm.ACTIVE] = 1
    if gesture.category == "beat":
        # Under a hand at the shoulder's height the elbow drops, or the arm is a wing.
        keys[:, arm.SWIVEL] *= 1 - 0.8 * manner.life * ease((wrists[:, 1] + 16) / 20)
        # The wrist's flick is part of a beat's size.
        flex = keys[:, arm.FLEX]
        flex[:] = flex.mean() + (flex - flex.mean()) * manner.style.scale_y
    tempo = manner.style.duration * (1 - 0.2 * manner.mood(np.array([cue.time]))[0, 1])
    seconds = (cue.duration or gesture.duration) * tempo / (ADAPTED_SPEED if cue.adapted else 1)
    shapes = [key.shape for key in path.keys if key.shape is not None]
    return Stroke(
        *(gesture.name, label, order, cue.variation, cue.time, cue.time + seconds),
        at=np.array([key.at for key in path.keys]),
        keys=keys,
        shapes=np.array(shapes) if shapes else None,
        touches=touches_of(path),
        hold={"adaptor": 0.05, "beat": 0.3}.get(gesture.category, 0.45),
        lingers=gesture.category != "adaptor",
        out_of_reach=float(_beyond_reach(asked).max()),
    )


def gesture_strokes(cue: GestureCue, order: int, manner: Manner) -> dict[Side, Stroke]:
    gesture = lexicon.gesture(cue.name)
    hands: Hands = "both" if gesture.needs_both else cue.hands
    lead: Side = "left" if cue.hands == "left" else "right"
    if len(manner.sides) == 1 and cue.hands == "both":
        lead = manner.sides[0]
    if gesture.needs_both and len(manner.sides) == 1:
        return {}
    return {
        side: _gesture_stroke(
            cue, order, side, gesture.lead if side == lead else gesture.other or gesture.lead, manner
        )
        for side in sides_of(hands)
        if side in manner.sides
    }


def pointing_wrist(target: Array, extension: float | Array) -> Array:
    """Where the wrist goes, from the shoulder, to point at `target` from the shoulder; centimetres."""
    distance = length(target)[..., None]
    # The hand needs room between the wrist and a near target. It is held a little under the line to it.
    stretch = np.clip(distance - 28, 0.42 * ARM_CM, extension * ARM_CM)
    return unit(unit(target) - np.array([0.0, 0.13, 0.0])) * stretch


def pointing_extension(style: Style) -> float:
    return float(np.clip(0.86 + 0.006 * style.offset_x, 0.75, 0.95))


def pointing_side(cue: PointCue, manner: Manner) -> Side:
    if cue.hands in manner.sides:
        return "left" if cue.hands == "left" else "right"
    x, _, z = manner.locate(cue.target, np.array([cue.time]))[0]
    nearer: Side = "left" if np.degrees(np.arctan2(x, z)) > 4 else "right"
    return nearer if nearer in manner.sides else manner.sides[0]


def pointing_stroke(cue: PointCue, order: int, side: Side, target: Array, manner: Manner) -> Stroke:
    """Kopp and Wachsmuth's pointing at `target`, in the side's body space once the torso has turned."""
    aim = target - arm.SHOULDER
    wrist = arm.SHOULDER + pointing_wrist(aim, pointing_extension(manner.style))
    ready = mix(np.array([24.0, -17.0, 22.0]), wrist, 0.4) + np.array([0.0, 3.0, 0.0])
    # The middle key is early in space and late in time: the stroke speeds up, then stops sharply.
    wrists = np.array([ready, mix(ready, wrist, 0.5), wrist])
    keys = np.zeros((3, arm.WIDTH))
    keys[:, arm.WRIST] = wrists
    keys[:, arm.SWIVEL] = 10 + 0.4 * manner.style.swivel
    keys[:, arm.PRONATION] = 20, 30, 40
    keys[:, arm.FLEX] = -16, -12, -4 - 10 * max(0.0, float(dot(unit(aim), np.array([0.0, -1.0, 0.0]))))
    keys[:, arm.ACTIVE] = 1
    keys[:, arm.AIM] = 0, 0.5, 1
    loose, firm = library.shape("point-loose"), library.shape("point")
    start = max(cue.time - POINT_SECONDS * manner.style.duration, min(0.0, cue.time - 0.1))
    return Stroke(
        *("pointing", f"{side}/{round(cue.time * 1000)}/0", order, 0, start, cue.time),
        at=np.array([0.0, 0.58, 1.0]),
        keys=keys,
        shapes=np.array([loose, mix(loose, firm, 0.7), firm]),
        target=cue.target,
        hold=cue.hold,
    )
