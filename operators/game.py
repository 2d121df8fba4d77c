"""Playing the guiding game in the viewport, and keeping it."""

import time
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Final

import bpy
from bpy.app.handlers import persistent
from bpy_extras import view3d_utils
from mathutils import Vector
from mathutils.geometry import intersect_point_line

from ..properties import character
from ..properties.declaring import path_of
from .base import CharacterOperator, MienOperator, Saving

if TYPE_CHECKING:
    from ..workflows.agent.viewport import Sitting

_STEP_SECONDS: Final = 1 / 30
_GRIP_PIXELS: Final = 24
_NOT_PLAYED: Final = "There is no finished game. Click Play"


class Games:
    """The game that is running, and the last one that ended, of which only plain values are read."""

    running: "Sitting | None" = None
    last: "Sitting | None" = None

    @classmethod
    def stop(cls) -> None:
        if (ended := cls.running) is not None:
            cls.running, cls.last = None, ended
            bpy.context.window_manager.mien_game.playing = False
            ended.close()


def _view_under(window: Any, x: int, y: int) -> Any:
    """The 3D view's main region at that point, unless a sidebar or header covers it."""
    regions = [region for area in window.screen.areas if area.type == "VIEW_3D" for region in area.regions]
    under = [r for r in regions if 0 <= x - r.x < r.width and 0 <= y - r.y < r.height]
    return under[0] if len(under) == 1 and under[0].type == "WINDOW" else None


class MIEN_OT_game_play(CharacterOperator):
    """Let the character guide a user to a spot on the floor. Drag the user with the mouse; Esc stops"""

    bl_idname = "mien.game_play"
    bl_label = "Play"
    bl_options = {"UNDO"}

    def run(self, context: Any) -> None:
        from ..behavior.agent import scenario
        from ..properties.settings.take import manner_of
        from ..workflows.agent.viewport import Sitting

        armature, settings = character.current(context), context.window_manager.mien_game
        rules = scenario.load(path_of(settings.scenario) or scenario.DEFAULT)
        take = replace(manner_of(armature.mien), seconds=settings.seconds)
        if context.screen and context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        listen = settings.listen if settings.use_osc else None
        Games.running = Sitting(armature, take, rules, listen, settings.address.strip())
        settings.playing = True

    def execute(self, context: Any) -> set[Any]:
        outcome = super().execute(context)
        if Games.running is None or bpy.app.background:
            return outcome
        self._sitting, self._clock = Games.running, time.monotonic()
        self._grip: Vector | None = None  # from the mouse to the pawn's foot, while it is dragged
        self._timer = context.window_manager.event_timer_add(_STEP_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[Any]:
        going = Games.running is self._sitting and (event.type, event.value) != ("ESC", "PRESS")
        try:
            if going and event.type == "TIMER":
                before, self._clock = self._clock, time.monotonic()
                going = self._sitting.step(self._clock - before)
            elif going and self._dragged(context, event):
                return {"RUNNING_MODAL"}
        except Exception:
            self.cancel(context)
            raise
        if event.type == "TIMER" or not going:
            for area in context.window.screen.areas:
                if area.type == "VIEW_3D":
                    area.tag_redraw()
        if going:
            return {"PASS_THROUGH"}
        self.cancel(context)
        self.report({"INFO"}, f"The game is over: {self._sitting.game.record.outcome}")
        return {"FINISHED"}

    def _dragged(self, context: Any, event: Any) -> bool:
        """Whether the event was part of dragging the user."""
        import numpy as np

        pressed = (event.type, event.value) == ("LEFTMOUSE", "PRESS") and not event.alt
        if self._grip is not None and event.type == "LEFTMOUSE" and not pressed:
            self._grip = None
            return True
        region = _view_under(context.window, event.mouse_x, event.mouse_y)
        if region is None or not (pressed or (self._grip is not None and event.type == "MOUSEMOVE")):
            return False
        mouse = Vector((event.mouse_x - region.x, event.mouse_y - region.y))
        grip = self._grip if self._grip is not None and not pressed else self._grip_at(region, mouse)
        aim = (mouse + grip).to_tuple()
        origin = view3d_utils.region_2d_to_origin_3d(region, region.data, aim)
        direction = view3d_utils.region_2d_to_vector_3d(region, region.data, aim)
        if self._sitting.drag(np.array(origin), np.array(direction)):
            self._grip = grip
        return self._grip is not None

    def _grip_at(self, region: Any, mouse: Vector) -> Vector:
        foot, top = (
            view3d_utils.location_3d_to_region_2d(region, region.data, end) for end in self._sitting.pawn_ends
        )
        if foot is not None and top is not None and foot != top:
            share = min(1.0, max(0.0, intersect_point_line(mouse, foot, top)[1]))
            if (foot.lerp(top, share) - mouse).length < _GRIP_PIXELS:
                return foot - mouse
        return Vector((0, 0))

    def cancel(self, context: Any) -> None:
        if Games.running is self._sitting:
            Games.stop()
        context.window_manager.event_timer_remove(self._timer)


class MIEN_OT_game_stop(MienOperator):
    """End the game, and put the character's pose back"""

    bl_idname = "mien.game_stop"
    bl_label = "Stop"
    bl_options = set()

    @classmethod
    def why_not(cls, context: Any) -> str | None:
        return None if Games.running else "No game is running"

    def run(self, context: Any) -> None:
        Games.stop()


class MIEN_OT_game_keep(CharacterOperator):
    """Key the last game on Mien's track, with the user's path, and fit the frame range to it"""

    bl_idname = "mien.game_keep"
    bl_label = "Keep as Keys"

    @classmethod
    def why_not(cls, context: Any) -> str | None:
        if reason := super().why_not(context) or (None if Games.last else _NOT_PLAYED):
            return reason
        name = Games.last.name
        return None if character.current(context).name == name else f"The last game was played by '{name}'"

    def run(self, context: Any) -> None:
        from ..scene import timeline
        from ..scene.files.timing import frame_rate
        from ..workflows.agent.keeping import key_game

        armature, game, scene = character.current(context), Games.last.game, context.scene
        self.warn(key_game(armature, replace(game.take, fps=frame_rate(scene)), game.record).warnings)
        timeline.set_speech(scene, armature.name, None, 0)
        self.report({"INFO"}, f"Keyed {game.record.seconds:.0f} s on '{armature.name}'. Press Space to play")


class MIEN_OT_game_save(Saving):
    """Write the last game's positions as CSV, with its BML log and its plot under the same name"""

    bl_idname = "mien.game_save"
    bl_label = "Save Logs"

    @classmethod
    def why_not(cls, context: Any) -> str | None:
        return None if Games.last else _NOT_PLAYED

    def suffixes(self) -> tuple[str, ...]:
        return (".csv",)

    def run(self, context: Any) -> None:
        from ..workflows.agent.keeping import write_logs

        files = write_logs(Games.last.game.take, Games.last.game.record, self.path().with_suffix(""))
        self.report({"INFO"}, f"Wrote {', '.join(path.name for path in files)}")


class MIEN_OT_game_clear(MienOperator):
    """Delete the game's floor, spot, pawn and camera"""

    bl_idname = "mien.game_clear"
    bl_label = "Clear Floor"

    def run(self, context: Any) -> None:
        from ..scene import playground

        Games.stop()
        playground.clear(context.scene)


CLASSES: Final = (
    MIEN_OT_game_play,
    MIEN_OT_game_stop,
    MIEN_OT_game_keep,
    MIEN_OT_game_save,
    MIEN_OT_game_clear,
)
# Each of these would take away the running game's objects, or store its passing pose.
_INTERRUPTIONS: Final = ("undo_pre", "redo_pre", "load_pre", "save_pre")


@persistent  # type: ignore[untyped-decorator]
def _interrupted(*_: Any) -> None:
    Games.stop()


def register() -> None:
    for name in _INTERRUPTIONS:
        getattr(bpy.app.handlers, name).append(_interrupted)


def unregister() -> None:
    Games.stop()
    Games.last = None
    for name in _INTERRUPTIONS:
        getattr(bpy.app.handlers, name).remove(_interrupted)
