"""Changing a scene's frame rate while its animation keeps its timing in seconds."""

import math
from typing import Any

import bpy
import numpy as np

from ..compat import all_fcurves


def frame_rate(scene: bpy.types.Scene) -> float:
    return scene.render.fps / scene.render.fps_base


def set_frame_rate(scene: bpy.types.Scene, fps: float) -> None:
    """29.97 and its kin become the exact television rates, such as 30000/1001."""
    whole = max(1, round(fps))
    scene.render.fps = whole
    scene.render.fps_base = 1.001 if abs(fps - whole / 1.001) < 0.005 and fps != whole else whole / fps


def retime(scene: bpy.types.Scene, rate: float, origin: float, fps: float) -> None:
    """Set the scene to `fps` and move keys made at `rate`, with second 0 on frame `origin`, to match."""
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
            points = np.empty(2 * len(curve.keyframe_points), dtype=np.float32)
            for part in ("co", "handle_left", "handle_right"):
                curve.keyframe_points.foreach_get(part, points)
                points[::2] = moved(points[::2].astype(float))
                curve.keyframe_points.foreach_set(part, points)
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
    owners: list[Any] = [*bpy.data.objects, *bpy.data.shape_keys]
    tracks = [track for owner in owners if owner.animation_data for track in owner.animation_data.nla_tracks]
    return [strip for track in tracks for strip in track.strips if strip.action]
