"""Draw docs/images/characters.png. Run with a Python that has Mien installed."""

import math
import os
from pathlib import Path

import bpy
import numpy as np
from mien.motion.anatomy import FINGERS
from mien.scene.characters import catalog
from mien.scene.render import clip, pictures
from mien.scene.render.camera import framing

TARGET = Path(__file__).resolve().parents[1] / "docs" / "images" / "characters.png"


def curled(side, flexion, spread):
    """Degrees about each finger bone's X, Y and Z."""
    pose = {f"thumb.0{number}.{side}": (flexion * 0.7, 0, 0) for number in (2, 3)}
    for step, finger in enumerate(FINGERS, start=-1):
        bend = flexion * (1 + 0.2 * step)
        pose[f"{finger}.01.{side}"] = (bend, 0, step * spread)
        pose[f"{finger}.02.{side}"] = (bend, 0, 0)
        pose[f"{finger}.03.{side}"] = (bend * 2 / 3, 0, 0)
    return pose


TALKING = {
    "upper_arm.L": (-3, 0, -28),
    "forearm.L": (8, 0, 0),
    "upper_arm.R": (8, -40, 27),
    "forearm.R": (95, 0, 0),
    "forearm_twist.R": (0, 30, 0),
    "hand.R": (-25, 50, 0),
    "head": (0, -12, 3),
    **curled("L", 22, 0),
    **curled("R", 12, 9),
}
BODY_CAMERA = ((-0.9, -2.9, 1.3), (-0.03, 0, 1.22))


def portrait(name, pose, camera, **settings):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    armature = catalog.add(name, **settings)
    for bone in armature.pose.bones:
        bone.rotation_mode = "XYZ"
        bone.rotation_euler = [math.radians(angle) for angle in pose.get(bone.name, (0, 0, 0))]
    if keys := armature.children[0].data.shape_keys:
        for side in ("Left", "Right"):
            keys.key_blocks[f"mouthSmile{side}"].value = 0.4
    return clip.render_frames(bpy.context.scene, [1], framing.look_at(*camera), size=(290, 440))[0]


if __name__ == "__main__":
    views = [
        portrait("hand", curled("R", 10, 9), ((0.1, -0.63, 0.08), (0.005, 0, 0.04))),
        portrait("mannequin", TALKING, BODY_CAMERA),
        portrait("human", TALKING, BODY_CAMERA),
        portrait("human", TALKING, BODY_CAMERA, build=0.85, skin=0.85, clothes="#c9863a"),
    ]
    pictures.save_png(np.hstack(views), TARGET)
    os._exit(0)  # a process that has rendered through the bpy wheel may hang at exit
