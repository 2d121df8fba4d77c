"""Gemperline et al.'s stimulus: an animation beside a changed copy, each seen from two cameras."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Final

import bpy
import numpy as np

from ...motion.anatomy import SIDES, Array
from ...motion.lexicon import ARM_CM
from ...motion.measures.distance import compare
from ...motion.measures.errors import with_error
from ...motion.rig.body import Body
from ...motion.rig.hands import Hand
from ...motion.rig.transform import STILL
from ...motion.rotations import transposed, unit
from ...motion.solve.digits import digit_moves
from ...motion.solve.pose import BoneMotion
from ...presets.errors import MienError
from ...scene import compat
from ...scene.render import clip, pictures
from ...scene.render.movie import Progress
from ...scene.render.pictures import Pixels
from ...scene.rig import binding, existing, keys, sampling
from ...study.design import recipes
from ...study.design.model import Comparison
from .tasks import Order

MOST_BYTES: Final = 1 << 29  # of one video's frames, which are held in memory
_original: dict[str, list[Pixels]] = {}  # the last unchanged animation's views, which the next clips share


def _bends(body: Body, hand: Hand, angles: Array) -> Iterator[tuple[str, Array]]:
    """Each digit bone's turn against the one before it, in its own axes."""
    moves = digit_moves(hand, body.space.heads, angles, STILL, 0.0)
    for digit in hand.digits.values():
        above = STILL.turn
        for bone in digit.bones:
            axes = body.space.frames[bone]
            yield body.space.skeleton.names[bone], axes.T @ transposed(above) @ moves[bone].turn @ axes
            above = moves[bone].turn


@contextmanager
def changed(armature: bpy.types.Object, comparison: Comparison, seed: int) -> Iterator[dict[str, float]]:
    """The armature with the error on top of its take. Yields the distances, as measured on the rig."""
    body, scene = binding.body(armature), bpy.context.scene
    frames = range(scene.frame_start, scene.frame_end + 1)
    original = sampling.record(armature, body)
    if not original.angles:
        raise MienError("a comparison changes the fingers, and this rig has none. Choose another character.")
    bones = {}
    for side, angles in original.angles.items() if comparison.error else ():
        hand = body.hands[side]
        old = dict(_bends(body, hand, angles))
        own = existing.sample(armature, frames, own=list(old)).own
        for name, new in _bends(
            body, hand, with_error(hand, angles, comparison.error, comparison.distance, seed)
        ):
            turn = new @ transposed(old[name]) @ transposed(unit(transposed(own[name][:, :3, :3])))
            bones[name] = BoneMotion(turn, exact=np.ones(len(frames)))
    data: Any = armature.animation_data
    try:
        if bones:  # the active action plays over Mien's track
            curves = keys.fitted(armature, bones, frames.start, ARM_CM / body.space.scale)
            data.action = keys.write("Error", armature, curves)
            compat.play_slot(data)
        yield compare(original, sampling.record(armature, body), SIDES)
    finally:
        data.action = None


def two_by_two(armature: bpy.types.Object, order: Order, progress: Progress | None = None) -> Pixels:
    """The video's frames: a row for each camera, a column for each animation."""
    comparison, take, scene = order.shot.comparison, order.shot.take, bpy.context.scene
    assert comparison and take and scene
    frames = range(scene.frame_start, scene.frame_end + 1)
    if 3 * order.size[0] * order.size[1] * len(frames) > MOST_BYTES:
        longest = MOST_BYTES // (3 * order.size[0] * order.size[1])
        raise MienError(f"a comparison of this size may have at most {longest} frames. Set fewer seconds.")
    half = order.size[0] // 2, order.size[1] // 2

    def views() -> list[Pixels]:
        return [clip.render_frames(scene, frames, framing, order.engine, half) for framing in order.framings]

    plain = recipes.fingerprint(replace(order.shot, comparison=None))
    key = recipes.digest([plain, order.framings, order.engine, half, len(frames)])
    if key not in _original:
        _original.clear()
        _original[key] = views()
    columns = [_original[key]] * 2
    if progress:
        progress(1, 2)
    if comparison.error:
        with changed(armature, comparison, take.seed):
            columns[SIDES.index(comparison.changed)] = views()
    video = pictures.tile([view for row in zip(*columns, strict=True) for view in row], 2)
    video[:, :, half[0] - 1 : half[0] + 1] = 255  # parts the two animations, so that a column reads as one
    return video
