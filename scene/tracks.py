"""Values of the scene over time: where an object is, and keyed properties."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..motion.anatomy import Point
from ..motion.cues import Track
from . import compat
from .files.timing import frame_rate


def _may_move(obj: Any) -> bool:
    return bool(
        obj.animation_data or obj.constraints or obj.rigid_body or (obj.parent and _may_move(obj.parent))
    )


def _stepped(scene: Any, frames: Sequence[int], read: Callable[[], Sequence[float]]) -> list[list[float]]:
    frame, subframe = scene.frame_current, scene.frame_subframe
    values = []
    try:
        for each in frames:
            scene.frame_set(each)
            values.append(list(read()))
    finally:
        scene.frame_set(frame, subframe=subframe)
    return values


def _track(scene: Any, start: int, frames: Sequence[int], values: list[list[float]]) -> Track:
    return Track((np.array(frames) - start) / frame_rate(scene), np.array(values))


def position(scene: Any, obj: Any, start: int, frames: range) -> Point | Track:
    """Where `obj` is in the world during `frames`. The frame `start` is second 0."""
    if not _may_move(obj):
        x, y, z = obj.matrix_world.translation
        return x, y, z
    return _track(scene, start, frames, _stepped(scene, frames, lambda: obj.matrix_world.translation))


def keyed(scene: Any, owner: Any, paths: Sequence[str], frames: range) -> Track:
    """The properties of `owner` at `paths`, with the first of `frames` as second 0."""
    data = owner.animation_data
    if data and (data.nla_tracks or any(driver.data_path in paths for driver in data.drivers)):
        values = _stepped(scene, frames, lambda: [owner.path_resolve(path) for path in paths])
        return _track(scene, frames[0], frames, values)
    # Plain keys can be read without evaluating the scene.
    curves = {curve.data_path: curve for curve in compat.active_fcurves(owner) if not curve.mute}
    values = [
        [curves[path].evaluate(frame) if path in curves else owner.path_resolve(path) for path in paths]
        for frame in frames
    ]
    return _track(scene, frames[0], frames, values)
