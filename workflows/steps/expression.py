"""A take's face: its action units, keyed on whichever shape keys the character has."""

import bpy
import numpy as np

from ...behavior import lips
from ...behavior.audio import prosody
from ...behavior.audio.sound import read_sound
from ...behavior.direction import Direction
from ...behavior.take import Take
from ...motion.cues import FaceCue
from ...motion.curves import looped
from ...motion.face.units import action_units
from ...motion.plan.performance import Performance, Plan
from ...scene import face, sound
from .keying import Placement
from .setting import Setting


def _speaking(take: Take, direction: Direction, expressiveness: float) -> list[FaceCue]:
    # With a script or text but no words of its own, a character only listens to the recording.
    if direction.words or take.audio is None or take.script or take.text or take.words:
        return lips.from_words(direction.words, expressiveness)
    return lips.from_prosody(prosody.analyze(read_sound(take.audio, sound.decode)), expressiveness)


def key_face(
    setting: Setting,
    take: Take,
    direction: Direction,
    plan: Plan,
    performance: Performance,
    placement: Placement | None,
) -> list[str]:
    """A take of fingers or arms alone leaves the face be, unless it has speech, an emotion or face cues."""
    armature = setting.armature
    cued = any(isinstance(cue, FaceCue) for cue in direction.cues)
    faces = face.find(armature, eye_bones=bool(setting.body.bones.eyes))
    if not faces and cued:
        return [f"'{armature.name}' has no ARKit or VRM shape keys, so the face cues were left out."]
    if not faces or not (plan.parts == "body" or cued or direction.words or take.audio or take.emotion):
        return face.remove(armature)
    cues = [*direction.cues, *_speaking(take, direction, plan.manner.style.expressiveness)]
    times = np.arange(performance.count) / plan.fps
    units = action_units(cues, times, plan.fps, plan.manner, performance.trunk)
    blend = setting.blend_frames
    if plan.loop:
        units = {unit: looped(amount, blend) for unit, amount in units.items()}
    first, scene, fade = setting.start, bpy.context.scene, (0, 0)
    if placement and not plan.loop and not placement.locks:  # or half a blink would be held beyond the take
        frames = min(blend, performance.count // 3)
        fade = frames * (first > scene.frame_start), frames * (first + performance.count <= scene.frame_end)
    influence, locks = (placement.influence, placement.locks) if placement else (1.0, ())
    return [
        note
        for each in faces
        for note in face.key(
            each, units, first, cyclic=plan.loop, influence=influence, locks=locks, blend=blend, fade=fade
        )
    ]
