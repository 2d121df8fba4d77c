"""Still poses that stand for a style. Each is one sample of a performance, unrelated to its neighbours."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Final

import numpy as np

from .. import arm
from ..anatomy import Array, Parts, Side
from ..cues import GestureCue
from ..curves import ease
from ..hand import library, model
from ..style import SHAPES, VALUES, Style
from . import fingers, trunk
from .arms import ArmMotion
from .performance import Performance
from .strokes import Manner, gesture_strokes, sampled

# The style values that show in a still arm and torso, each with a step down and a step up from neutral.
_STEPS: Final = {
    "offset_x": 12,
    "offset_y": 10,
    "scale_x": 0.5,
    "scale_y": 0.4,
    "swivel": 18,
    "lean": 6,
    "weight_shift": 6,
}
STYLE_STEPS: Final = tuple((name, sign * step) for name, step in _STEPS.items() for sign in (-1, 1))
_UNRELATED: Final = 1e-3  # a frame rate so low that no filter reaches from one sample to the next


def hand_portraits(sides: Sequence[Side], shapes: Sequence[Array]) -> Performance:
    hands = model.constrained(np.array([fingers.natural(shape, 1.0 * (len(shapes) > 1)) for shape in shapes]))
    return Performance(_UNRELATED, 0.0, dict.fromkeys(sides, hands))


def shape_weights(style: Style) -> Array:
    """How much of each of SHAPES a portrait shows: rest, moved toward the most frequent other shape."""
    shares = np.array([style.shapes.get(name, 0.0) for name in SHAPES])
    others = (shares[1:] * np.array([1.0, 1.25, 1.0, 1.0])) ** 16  # opposing shapes are not averaged
    amount = float(ease(1 - shares[0]))
    return np.append(1 - amount, amount * others / max(others.sum(), 1e-300))


def style_portraits(sides: Sequence[Side], parts: Parts) -> Performance:
    """The end of a two-handed beat: in the neutral style, then with each of STYLE_STEPS."""
    changes: list[dict[str, Any]] = [{name: VALUES[name].neutral + step} for name, step in STYLE_STEPS]
    styles = [Style(), *(Style(**change) for change in changes)]
    cue = GestureCue(0.0, "beat-out", "both")
    strokes = [gesture_strokes(cue, 0, Manner(style, 0.0, 0, sampled, tuple(sides))) for style in styles]
    arms = {
        side: ArmMotion(np.array([each[side].keys[-1, : arm.WIDTH] for each in strokes]), {})
        for side in sides
    }
    posture = np.zeros((len(styles), len(trunk.CHANNELS)))
    posture[:, [trunk.LEAN, trunk.SHIFT_FORWARD]] = [(style.lean, style.weight_shift) for style in styles]
    hands = hand_portraits(sides, [library.shape("rest")] * len(styles))
    return replace(hands, arms=arms, trunk=posture if parts == "body" else None)


def style_weights(style: Style) -> Array:
    """The weights of `style_portraits` whose sum stands for this style."""
    steps = [max(0.0, (getattr(style, name) - VALUES[name].neutral) / step) for name, step in STYLE_STEPS]
    return np.array([1 - sum(steps), *steps])
