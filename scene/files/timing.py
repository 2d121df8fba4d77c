"""Changing a scene's frame rate while its animation keeps its timing in seconds."""

import math
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from ..compat import all_fcurves
from ..rig import keys
from ..rig.nla import stack


def frame_rate(scene: Any) -> float:
    return scene.render.fps / round(scene.render.fps_base, 6)  # which is stored in single precision


def scene_frames(scene: Any) -> range:
    return range(scene.frame_start, scene.frame_end + 1)


def set_frame_rate(scene: Any, fps: float) -> None:
    """29.97 and its kin become the exact television rates, such as 30000/1001."""
    whole = max(1, round(fps))
    scene.render.fps = whole
    scene.render.fps_base = 1.001 if abs(fps - whole / 1.001) < 0.005 and fps != whole else whole / fps


def change_rate(scene: Any, fps: float) -> None:
    """Set the scene to `fps` without touching a key: active actions are pushed down, and strips scaled."""
    before = frame_rate(scene)
    set_frame_rate(scene, fps)
    factor = frame_rate(scene) / before
    if math.isclose(factor, 1, rel_tol=1e-6):
        return
    for data in _animation():
        data.use_tweak_mode = False
        if data.action and data.use_nla:
            stack.push_down(data, scene.frame_start, scene.frame_end)
        for track in data.nla_tracks:
            _stretch([strip for strip in track.strips if strip.type in ("CLIP", "TRANSITION")], factor)
    frames = [round((frame - 1) * factor + 1) for frame in (scene.frame_start, scene.frame_end + 1)]
    scene.frame_start, scene.frame_end = frames[0], max(frames[0], frames[1] - 1)
    scene.frame_start = frames[0]  # it was clamped by the old end
    for marker in scene.timeline_markers:
        marker.frame = round((marker.frame - 1) * factor + 1)


def _animation() -> list[Any]:
    """The animation data of everything in the file that can be edited."""
    owners: list[Any] = [owner for owner in bpy.data.user_map() if owner.library is None]
    owners += [owner.node_tree for owner in owners if getattr(owner, "node_tree", None)]
    return [data for owner in owners if (data := getattr(owner, "animation_data", None))]


def _stretch(strips: list[Any], factor: float) -> None:
    """About frame 1. Scaling a strip pushes its neighbours, so all are put in place afterwards."""
    before = [(strip.frame_start, strip.frame_end, strip.blend_in, strip.blend_out) for strip in strips]
    for strip in strips:
        strip.scale *= factor
    for strip, (start, end, fade_in, fade_out) in zip(strips, before, strict=True):
        strip.frame_start_raw, strip.frame_end_raw = (start - 1) * factor + 1, (end - 1) * factor + 1
        strip.blend_in, strip.blend_out = fade_in * factor, fade_out * factor
        for curve in strip.fcurves:
            _move_keys(curve, lambda frames: (frames - 1) * factor + 1)


def _move_keys(curve: Any, moved: Callable[[Any], Any]) -> None:
    points = np.empty(2 * len(curve.keyframe_points), dtype=np.float32)
    for part in keys.POINTS:
        curve.keyframe_points.foreach_get(part, points)
        points[::2] = moved(points[::2].astype(float))
        curve.keyframe_points.foreach_set(part, points)


def retime(scene: Any, rate: float, origin: float, fps: float) -> None:
    """For a fresh import: set the scene to `fps` and move keys made at `rate`, from frame `origin`."""
    set_frame_rate(scene, fps)
    factor = frame_rate(scene) / rate
    if math.isclose(factor, 1, rel_tol=1e-6):
        factor = 1
        if origin == 1:
            return

    def moved(frames: Any) -> Any:
        return (frames - origin) * factor + 1

    strips = [
        (strip, strip.frame_start, strip.action_frame_start, strip.action_frame_end, strip.scale)
        for strip in _strips()
    ]
    for action in bpy.data.actions:
        if action.use_frame_range:
            action.frame_range = (moved(action.frame_start), moved(action.frame_end))
        for curve in all_fcurves(action):
            _move_keys(curve, moved)
        action.update_tag()
    # Strips cannot pass their neighbours, so the one that makes room moves first.
    for strip, start, first, last, scale in reversed(strips) if factor >= 1 else strips:
        strip.frame_start_ui = moved(start)
        strip.action_frame_end = max(last, moved(last))
        strip.action_frame_start, strip.action_frame_end = moved(first), moved(last)
        strip.scale = scale
        strip.blend_in, strip.blend_out = strip.blend_in * factor, strip.blend_out * factor
    scene.frame_start, scene.frame_end = round(moved(scene.frame_start)), round(moved(scene.frame_end))
    for obj in scene.objects:
        obj.update_tag()


def _strips() -> list[Any]:
    return [
        strip for data in _animation() for track in data.nla_tracks for strip in track.strips if strip.action
    ]
