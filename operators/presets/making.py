"""Presets from the current character, and its bone map and pose assets from presets."""

from typing import Annotated, Any, Final

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

from ...presets import store
from ...presets.errors import MienError
from ...presets.format import CATEGORIES
from ...properties import character, pickers
from ...properties.declaring import with_properties
from ...properties.settings import personality
from ..base import CharacterOperator
from ..bones import map_of
from .sharing import selected
from .storing import NewPresetOperator

_SIDES: Final = (("left", "Left", "The character's left"), ("right", "Right", "The character's right"))


class MIEN_OT_save_style(NewPresetOperator, CharacterOperator):
    """Save the personality sliders and style values as a preset"""

    bl_idname = "mien.save_style"
    bl_label = "Save Style"

    def run(self, context: Any) -> None:
        settings = character.current(context).mien
        data = {"traits": personality.traits(settings), "values": personality.overrides(settings)}
        self.save_new(context, "style", data, "Set by its author")


@with_properties
class MIEN_OT_capture_pose(NewPresetOperator, CharacterOperator):
    """Save the hand's shape as it is now, to use on any rig"""

    bl_idname = "mien.capture_pose"
    bl_label = "Capture Pose"
    asked = ("side",)

    side: Annotated[
        Any,
        EnumProperty(
            name="Hand",
            description="Which hand to capture",
            items=(("auto", "Auto", "The hand of the active bone; else the right or only one"), *_SIDES),
        ),
    ]

    def run(self, context: Any) -> None:
        from ...workflows.presets import capturing

        armature = character.current(context)
        warnings: list[str] = []
        side = capturing.active_side(armature) if self.side == "auto" else self.side
        data = capturing.pose(armature, side, warnings)
        self.save_new(context, "pose", data, f"Captured from {armature.name}")
        self.warn(warnings)


def _actions(_operator: Any, _context: Any, _typed: str) -> list[str]:
    return list(bpy.data.actions.keys())


def _fit_range(operator: Any, _context: Any) -> None:
    if action := bpy.data.actions.get(operator.action):
        operator.frame_start, operator.frame_end = (round(frame) for frame in action.frame_range)


@with_properties
class MIEN_OT_capture_gesture(NewPresetOperator, CharacterOperator):
    """Save a range of the arms' and fingers' animation as a gesture, to use on any rig"""

    bl_idname = "mien.capture_gesture"
    bl_label = "Capture Gesture"
    asked = ("action", "frame_start", "frame_end", "hands", "category")

    action: Annotated[
        str,
        StringProperty(
            name="Action",
            description="Leave empty for what the character plays now",
            search=_actions,
            update=_fit_range,
            options={"SKIP_SAVE"},
        ),
    ]
    frame_start: Annotated[int, IntProperty(name="Stroke Start", description="Its first frame", default=1)]
    frame_end: Annotated[int, IntProperty(name="End", description="The stroke's last frame", default=25)]
    hands: Annotated[
        Any,
        EnumProperty(
            name="Arms",
            description="Which arms make the gesture",
            items=(("auto", "Auto", "Those that take part"), *_SIDES, ("both", "Both", "Both arms")),
        ),
    ]
    category: Annotated[
        str,
        EnumProperty(
            name="Category",
            description="What kind of gesture it is",
            items=[(name, name.capitalize(), f"List it among the {name} gestures") for name in CATEGORIES],
            default="iconic",
        ),
    ]

    def invoke(self, context: Any, event: Any) -> set[Any]:
        scene = context.scene
        self.frame_start, self.frame_end = scene.frame_current, scene.frame_current + scene.render.fps
        if scene.use_preview_range:
            self.frame_start, self.frame_end = scene.frame_preview_start, scene.frame_preview_end
        return super().invoke(context, event)

    def run(self, context: Any) -> None:
        from ...scene.rig.sampling import action_named
        from ...workflows.presets import capturing

        armature = character.current(context)
        warnings: list[str] = []
        data = capturing.gesture(
            armature,
            range(self.frame_start, self.frame_end + 1),
            warnings,
            action=action_named(self.action) if self.action else None,
            hands=None if self.hands == "auto" else self.hands,
            category=self.category,
        )
        source = (
            f"Captured from {self.action or armature.name}, frames {self.frame_start} to {self.frame_end}"
        )
        self.save_new(context, "gesture", data, source)
        self.warn(warnings)


class MIEN_OT_save_bone_map(NewPresetOperator, CharacterOperator):
    """Save which bone plays which joint, for other armatures with the same bones"""

    bl_idname = "mien.save_bone_map"
    bl_label = "Save Bone Map"

    def run(self, context: Any) -> None:
        from ...motion.rig.mapformat import to_dict

        armature = character.current(context)
        bones, fault = map_of(armature)
        if fault:
            raise MienError(fault)
        self.save_new(context, "bonemap", to_dict(bones), f"Saved from {armature.name}")


def _bone_maps(_operator: Any, _context: Any) -> Any:
    return pickers.items("bonemap")


@with_properties
class MIEN_OT_use_bone_map(CharacterOperator):
    """Give this character a saved bone map"""

    bl_idname = "mien.use_bone_map"
    bl_label = "Use Bone Map"
    bl_options = {"UNDO"}

    preset: Annotated[str, EnumProperty(name="Bone Map", description="A saved one", items=_bone_maps)]

    @classmethod
    def why_not(cls, context: Any) -> str | None:
        return super().why_not(context) or (None if store.names("bonemap") else "No bone map is saved yet")

    def run(self, context: Any) -> None:
        from ...workflows.presets import bonemaps

        bonemaps.use(character.current(context), store.load("bonemap", self.preset))


class MIEN_OT_use_preset(CharacterOperator):
    """Give the character this preset. A gesture is added at the playhead"""

    bl_idname = "mien.use_preset"
    bl_label = "Use"
    bl_options = {"UNDO"}

    def run(self, context: Any) -> None:
        from ...workflows.presets import bonemaps, checking

        armature, preset = character.current(context), selected(context)
        checking.check(preset)
        if preset.kind == "style":
            personality.use_preset(armature.mien, preset)
        elif preset.kind == "gesture":
            bpy.ops.mien.add_cue(gesture=preset.name)  # type: ignore[attr-defined]
        elif preset.kind == "bonemap":
            bonemaps.use(armature, preset)
        else:
            setattr(armature.mien, preset.kind, preset.name)


@with_properties
class MIEN_OT_send_pose_assets(CharacterOperator):
    """Make a pose asset for this character, under Current File in the Asset Browser"""

    bl_idname = "mien.send_pose_assets"
    bl_label = "Send to Asset Browser"

    every: Annotated[
        bool, BoolProperty(name="All", description="Every pose, not the selected one", options={"SKIP_SAVE"})
    ]

    def run(self, context: Any) -> None:
        from ...workflows.presets import assets

        poses = list(store.presets("pose").values()) if self.every else [selected(context)]
        if poses[0].kind != "pose":
            raise MienError("Only poses can be assets. Select a pose.")
        assets.send(character.current(context), poses)
        self.report({"INFO"}, f"Pose assets under Current File in the Asset Browser: {len(poses)}")


CLASSES: Final = (
    *(MIEN_OT_save_style, MIEN_OT_capture_pose, MIEN_OT_capture_gesture),
    *(MIEN_OT_save_bone_map, MIEN_OT_use_bone_map, MIEN_OT_use_preset, MIEN_OT_send_pose_assets),
)
