"""The artist's wooden hand."""

import numpy as np

from ....motion.anatomy import FINGERS
from ..bones import CM, DIGIT_SIZES, Bone, Bones
from ..surface import Surface, join, smoothstep
from .pieces import ball, limb, piece, rings, turned

# Up the palm in centimetres: distance, half width, half depth, shift to the front.
_PALM = (
    (0.75, 0.0, 0.0, 0.0),
    (0.6, 1.6, 0.95, 0.05),
    (1.05, 2.25, 1.25, 0.1),
    (2.4, 2.85, 1.34, 0.2),
    (4.3, 3.25, 1.2, 0.14),
    (6.2, 3.42, 1.08, 0.08),
    (7.1, 3.4, 0.98, 0.05),
    (7.42, 3.15, 0.68, 0.02),
    (7.42, 0.0, 0.0, 0.0),
)


def _palm(bone: Bone, scale: float, sides: int) -> Surface:
    shape = rings(_PALM, sides, 15, squareness=2.9)
    x, y, z = np.moveaxis(shape, -1, 0)
    x -= 0.06 * smoothstep(1, 6, y)
    knuckles = np.array([DIGIT_SIZES[name].base for name in reversed(FINGERS)])
    arc = np.polyval(np.polyfit(knuckles[:, 0], knuckles[:, 2], 2), x)
    y += (arc - knuckles[:, 2].max()) * smoothstep(2.5, 7.2, y)
    z -= 0.5 * np.exp(-(((x + 0.1) / 1.6) ** 2) - ((y - 4.1) / 1.9) ** 2) * smoothstep(0, 1, z)  # the hollow
    return piece(bone, shape * scale)


def _tip(bone: Bone, radius: float, sides: int) -> Surface:
    end = bone.length / radius
    profile = [(0.45, 0), (0.36, 0.72), (0.44, 0.92), (0.66, 1.0), (end - 0.95, 0.95)]
    profile += [(end - 0.55, 0.85), (end - 0.23, 0.62), (end - 0.05, 0.31), (end, 0)]
    return piece(bone, turned(np.array(profile) * radius, sides, depth=0.94))


def _mound(bone: Bone, radius: float, sides: int) -> Surface:
    """The thumb's metacarpal: an egg that rolls in the palm, as the ball of a real thumb does."""
    end = bone.length / radius - 0.36
    profile = [(-0.95, 0), (-0.75, 0.62), (-0.2, 1.12), (0.6, 1.4), (1.5, 1.42), (2.4, 1.24)]
    profile += [(end - 0.26, 1.04), (end - 0.07, 0.93), (end, 0.72), (end - 0.1, 0)]
    return piece(bone, turned(np.array(profile) * radius, sides + 4, depth=0.94))


def _digit(bones: Bones, name: str, scale: float, sides: int) -> list[Surface]:
    chain = [bones[f"{name}.0{number}.R"] for number in (1, 2, 3)]
    radii = np.array((1.0, 0.93, 0.86)) * DIGIT_SIZES[name].radius * scale
    pieces = []
    if name == "thumb":
        pieces.append(_mound(chain.pop(0), radii[0], sides))
        radii = radii[:2]
    pieces += [ball(bone, 0.92 * radius, sides) for bone, radius in zip(chain, radii, strict=True)]
    for bone, radius, after in zip(chain, radii, radii[1:], strict=False):
        shape = limb(0.36 * radius, bone.length - 0.36 * after, (radius, after), sides, 2, 0.97)
        pieces.append(piece(bone, shape))
    return [*pieces, _tip(chain[-1], radii[-1], sides)]


def right_hand(bones: Bones, scale: float, sides: int) -> Surface:
    """The wrist ball, palm and digits, `scale` times the size of Wang's hand."""
    scale *= CM
    wrist = ball(bones["hand.R"], 1.55 * scale, sides + 8, width=1.2, depth=0.84)
    digits = [part for name in DIGIT_SIZES for part in _digit(bones, name, scale, sides)]
    return join([wrist, _palm(bones["hand.R"], scale, 2 * sides + 8), *digits])


def hand(bones: Bones) -> Surface:
    """The hand on its forearm stub."""
    forearm = bones["forearm.R"]
    girth = np.array([2.85, 2.6, 2.27, 2.15]) * CM
    stub = piece(forearm, limb(0, forearm.length - 0.7 * CM, girth, 24, 4, depth=0.72))
    return join([stub, right_hand(bones, 1.0, 12)])
