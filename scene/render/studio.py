"""The light and backdrop that all engines share. Lights move with the camera."""

from typing import Final, NamedTuple

from ...motion.anatomy import Point
from ..colours import from_srgb


class Lamp(NamedTuple):
    toward: Point  # from the subject: right, up and towards the camera
    colour: Point  # linear; how bright it makes a white surface that faces it


KEY: Final = Lamp((-0.56, 0.58, 0.59), (0.94, 0.90, 0.84))
FILL: Final = Lamp((0.72, -0.05, 0.69), (0.17, 0.19, 0.22))
RIM: Final = Lamp((0.62, 0.52, -0.59), (0.42, 0.43, 0.46))
BACKDROP: Final = (124, 131, 139)  # sRGB: darker than pale wood, lighter than dark cloth


AMBIENT: Final = tuple(from_srgb(BACKDROP).tolist())
