"""The main job: one take as keys on one armature."""

from dataclasses import dataclass
from pathlib import Path
from typing import Final

import bpy
import numpy as np

from ..behavior.direction import Direction
from ..behavior.sources import direct
from ..behavior.take import Take
from ..behavior.words.word import Word
from ..motion.anatomy import Parts, sides_of
from ..motion.cues import Cue, Track
from ..motion.lexicon import ARM_CM
from ..motion.plan.performance import Performance, perform
from ..motion.solve.pose import BoneMotion, solve
from ..motion.style import Style
from ..presets.errors import MienError
from ..scene import face, sound
from ..scene.files.timing import frame_rate, retime
from ..scene.rig import binding, existing, keys, layer, ranges
from ..scene.rig.ranges import Mask
from . import planning
from .expression import key_face
from .planning import Setting
from .targets import with_targets

_BLEND_SECONDS: Final = 0.3  # into and out of masks, locks and a partial frame range


@dataclass(frozen=True)
class Placement:
    """How a take goes into a scene whose frame range is the user's. Frames are the scene's."""

    start: int
    influence: float = 1.0
    masks: tuple[Mask, ...] = ()  # where the existing pose shows, as when a hand holds a prop
    locks: tuple[tuple[int, int], ...] = ()  # where Mien's earlier keys stay


@dataclass(frozen=True)
class Result:
    frame_start: int
    frame_end: int
    warnings: tuple[str, ...]
    cues: tuple[Cue, ...]  # as played
    words: tuple[Word, ...]
    audio: Path | None
    style: Style
    parts: Parts
    performance: Performance


def _masked(
    bones: dict[str, BoneMotion], setting: Setting, masks: tuple[Mask, ...], count: int
) -> dict[str, BoneMotion]:
    frames = range(setting.start, setting.start + count)
    space, result = setting.body.space, dict(bones)
    for side, arm in setting.body.bones.arms.items():
        own = [mask for mask in masks if side in sides_of(mask.hands)]
        tops = [
            arm.clavicle,
            arm.upper_arm,
            arm.forearm,
            arm.hand,
            *arm.metacarpals.values(),
            *arm.tips.values(),
        ]
        tops += [name for chain in arm.digits.values() for name in chain]
        limb = {
            space.skeleton.names[bone]
            for top in tops
            if own and top
            for bone in space.family(space.index(top))
        }
        if names := [name for name in bones if name in limb]:
            weight = ranges.mask_weight(own, np.array(frames, dtype=float), _BLEND_SECONDS * setting.fps)
            beneath = existing.sample(setting.armature, frames, own=names).own
            result |= {name: ranges.toward(bones[name], beneath[name], weight) for name in names}
    return result


def _write(
    bones: dict[str, BoneMotion],
    setting: Setting,
    performance: Performance,
    placement: Placement | None,
    fades: bool,
) -> list[str]:
    armature, scene = setting.armature, bpy.context.scene
    first, last = setting.start, setting.start + performance.count - 1
    curves = keys.fitted(armature, bones, first, ARM_CM / setting.body.space.scale, cyclic=performance.loop)
    if placement is None:
        return layer.place(armature, curves, first, last)
    blend = max(1, round(_BLEND_SECONDS * setting.fps))
    if placement.locks and (earlier := layer.strip(armature)):
        curves = ranges.with_locks(curves, earlier.action, placement.locks, blend)
    blend = min(blend, performance.count // 3)
    # Only over existing motion is there anything to fade to; elsewhere the first and last pose hold.
    fade = (blend * (first > scene.frame_start), blend * (last < scene.frame_end)) if fades else (0, 0)
    return layer.place(armature, curves, first, last, fade, placement.influence)


def animate(
    armature: bpy.types.Object,
    take: Take,
    placement: Placement | None = None,
    direction: Direction | None = None,
) -> Result:
    """Key `take` on Mien's track, in place of Mien's earlier keys.

    Without a `placement`, the scene takes the take's frame rate and range. A `direction` stands in for
    reading the take's files. Bad input is refused before the keys are touched.
    """
    planning.check(take)
    if armature.library is not None:
        raise MienError(
            f"'{armature.name}' is linked and cannot hold keys. Make a library override of it first."
        )
    scene = bpy.context.scene
    body = binding.body(armature, None if take.side == "both" else take.side)
    direction = direction or direct(with_targets(take, armature), sound.decode)
    warnings = [*body.bones.warnings, *direction.warnings]
    if placement is None and abs(frame_rate(scene) - take.fps) > 0.005:
        retime(scene, frame_rate(scene), 1, take.fps)
    with layer.hidden(armature):
        start = placement.start if placement else scene.frame_start if existing.is_animated(armature) else 1
        setting = Setting(armature, body, start, frame_rate(scene))
        plan = planning.plan_for(take, setting, direction, warnings)
        performance = perform(plan)
        times = np.arange(performance.count) / setting.fps
        palms = setting.loose_palms(performance.count) if plan.parts == "fingers" else {}
        pose = solve(body, performance, lambda points: plan.manner.locate(Track(times, points), times), palms)
        bones = _masked(pose.bones, setting, placement.masks, performance.count) if placement else pose.bones
        fades = placement is not None and setting.arms_move
    warnings += [
        *performance.warnings,
        *pose.warnings,
        *_write(bones, setting, performance, placement, fades),
    ]
    layered = (placement.influence, placement.locks) if placement else ()
    warnings += key_face(setting, take, direction, plan, performance, *layered)
    end = start + performance.count - 1 - performance.loop
    if placement is None:
        scene.frame_start, scene.frame_end = start, end
    scene.frame_set(scene.frame_current if placement else start)
    return Result(
        start,
        end,
        tuple(dict.fromkeys(warnings)),
        performance.cues,
        direction.words,
        direction.audio,
        plan.manner.style,
        plan.parts,
        performance,
    )


def remove(armature: bpy.types.Object) -> list[str]:
    """Take Mien's keys off the bones and the face, and put back what was there. Returns notes."""
    return layer.remove(armature) + face.remove(armature)
