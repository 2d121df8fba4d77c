"""Short hair, swept to one side, and the ears beneath it."""

import numpy as np

from ....motion.anatomy import Array
from ....motion.rotations import unit
from ..surface import oval, smoothstep, spline
from .cage import Cage
from .look import Look, mix
from .skull import CENTRE, Skull, directions

# The hairline's elevation by azimuth from the middle of the forehead, in degrees.
_HAIRLINE = (
    (0, 36),
    (35, 35),
    (52, 24),
    (62, 6),
    (68, -13),
    (76, -13),
    (82, 3),
    (98, 2),
    (112, -22),
    (140, -37),
    (180, -41),
)
# Locks: the azimuth and elevation of root, middle and tip; then half width and thickness in metres.
_LOCKS = (
    ((34, 46), (-4, 36), (-46, 17), 0.019, 0.014),
    ((36, 52), (-22, 47), (-64, 12), 0.023, 0.018),
    ((48, 60), (-42, 62), (-82, 14), 0.027, 0.017),
    ((85, 66), (-85, 72), (-104, 16), 0.03, 0.014),
    ((28, 48), (48, 33), (66, 6), 0.016, 0.011),
    ((36, 60), (68, 42), (92, 6), 0.023, 0.013),
    ((45, 66), (108, 44), (122, -14), 0.028, 0.013),
    ((60, 76), (150, 42), (156, -30), 0.032, 0.013),
    ((90, 78), (-165, 42), (-168, -32), 0.032, 0.013),
    ((100, 80), (-126, 48), (-130, -20), 0.03, 0.013),
)


def _thickness(elevation: Array) -> Array:
    return 0.005 + 0.008 * smoothstep(-25, 35, elevation)


def add_hair(cage: Cage, skull: Skull, look: Look) -> None:
    azimuth = np.linspace(-180, 180, 54, endpoint=False)
    line = np.interp(np.abs(azimuth), *np.transpose(_HAIRLINE))
    line = (np.roll(line, 1) + 2 * line + np.roll(line, -1)) / 4
    share = np.array([0, 0, 0.015, *np.linspace(0.06, 1, 11)])[:, None]
    elevation = line + (90 - line) * share
    rays = directions(azimuth, elevation)
    swell = np.array([0, -0.4, 0.4, 0.8, *[1] * 10])[:, None]
    rings = skull.toward(rays) + rays * (swell * _thickness(elevation))[..., None]
    rings[0] = CENTRE
    cage.solid(rings, {"head": 1}, look.hair_colour * 0.85)
    for root, middle, tip, width, depth in _LOCKS:
        t = np.linspace(0, 1, 13)
        path = unit(spline(directions(*np.transpose([root, middle, tip])), 2 * t))
        body = np.sin(np.pi * t**0.7)[:, None, None] ** 0.7
        sideways = unit(np.cross(path, np.gradient(path, axis=0)))[:, None]
        across, up = oval(8).T[..., None]
        rays = unit(path[:, None] + sideways * body * across * width / 0.1)
        lift = _thickness(np.degrees(np.arcsin(rays[..., 2:]))) - 0.004 + depth * body * up
        colour = mix(look.hair_colour * 0.8, look.hair_colour * 1.2, smoothstep(0, 1, up[:, 0]))
        cage.solid(skull.toward(rays) + rays * lift, {"head": 1}, colour)


def add_ears(cage: Cage, skull: Skull, look: Look) -> None:
    # From the head outward: size, and how far out. The last rings sink back in to make the bowl.
    size, out = np.array(
        [(0, -8), (0.7, -7), (0.95, -2), (1, 1.5), (0.88, 4), (0.68, 3.6), (0.5, 0.8), (0, -0.5)]
    ).T[..., None]
    colour = mix(
        look.skin_colour * (1, 0.92, 0.9), look.skin_colour * (0.8, 0.6, 0.56), np.arange(8)[:, None] > 5
    )
    back, up = oval(14).T
    for side in (1, -1):
        y, z = 0.0125 * size * side * back * (1 + 0.15 * up), 0.0195 * size * up
        local = np.stack([side * (0.001 * out + 0.55 * y + 0.12 * z + 0.006), y + 0.15 * z, z], axis=-1)
        cage.solid(skull.toward(directions(np.array(side * 86), np.array(-13))) + local, {"head": 1}, colour)
