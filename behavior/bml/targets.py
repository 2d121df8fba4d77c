"""Where BML's pointing and gaze aim: coordinates, or a name among the take's targets."""

import math
import re
from collections.abc import Mapping
from typing import Final
from xml.etree.ElementTree import Element

import numpy as np

from ...motion.anatomy import Array, Point
from ...motion.cues import Track
from .skipping import Skipped, number

Targets = Mapping[str, Point | Track]
AHEAD: Final = "ahead"
EYES: Final = "eyes"
# A standing character at the origin that faces -Y, as Blender's do, unless the take's targets say otherwise.
_USUAL: Final[Targets] = {EYES: (0.0, 0.0, 1.6), AHEAD: (0.0, -3.0, 1.6)}
_LISTENERS: Final = ("camera", "user", "audience", "listener")


def pointing_target(element: Element, targets: Targets) -> Point | Track:
    return _named(element, targets) or {**_USUAL, **targets}[AHEAD]


def gaze_target(element: Element, targets: Targets) -> Point | Track | None:
    """None looks ahead."""
    target = _named(element, targets) if element.get("target") else None
    angle = math.radians(number(element, "offsetAngle", (-180, 180)))
    direction = element.get("offsetDirection", "RIGHT").upper()
    if not angle:
        return target
    left, up = ("LEFT" in direction) - ("RIGHT" in direction), ("UP" in direction) - ("DOWN" in direction)
    if not left and not up:
        raise Skipped("CANNOT_CREATE_BEHAVIOR", f"there is no offsetDirection '{direction[:20]}'")
    known = {**_USUAL, **targets}
    eyes = _first(known[EYES])
    x, y, z = _first(target or known[AHEAD]) - eyes
    angle /= math.hypot(left, up)
    heading, pitch = math.atan2(y, x) + left * angle, math.atan2(z, math.hypot(x, y)) + up * angle
    ray = np.array(
        [math.cos(heading) * math.cos(pitch), math.sin(heading) * math.cos(pitch), math.sin(pitch)]
    )
    x, y, z = (eyes + math.hypot(x, y, z) * ray).tolist()
    return x, y, z


def _first(target: Point | Track) -> Array:
    return target.values[0] if isinstance(target, Track) else np.array(target)


def _numbers(text: str) -> Array | None:
    try:
        values = np.array([float(part) for part in re.split(r"[\s,;]+", text.strip("() \n"))])
    except ValueError:
        return None
    return values if (np.abs(values) < 1e9).all() else None


def _named(element: Element, targets: Targets) -> Point | Track | None:
    if "track" in element.attrib:
        samples = _numbers(element.attrib["track"])
        if samples is None or len(samples) % 4 or (np.diff(samples[::4]) < 0).any():
            raise Skipped("PARSING_FAILURE", "its track is not a list of 'time x y z' in time order")
        return Track(samples[::4], samples.reshape(-1, 4)[:, 1:])
    name = element.get("target", "").strip()
    if (point := _numbers(name)) is not None and len(point) == 3:
        return float(point[0]), float(point[1]), float(point[2])
    if name.lower() == AHEAD:
        return None
    found = targets.get(name) or next(
        (t for known, t in targets.items() if known.lower() == name.lower()), None
    )
    if found is None and name.lower() not in _LISTENERS:
        raise Skipped("CANNOT_CREATE_BEHAVIOR", f"there is no target '{name[:40]}'; give x,y,z in metres")
    return found
