"""Which game is running, and stopping it before Blender pulls its objects away."""

from typing import TYPE_CHECKING, Any, Final

import bpy
from bpy.app.handlers import persistent

if TYPE_CHECKING:
    from ...workflows.agent.viewport import Sitting

# Each of these would take away the running game's objects, or store its passing pose.
_INTERRUPTIONS: Final = ("undo_pre", "redo_pre", "load_pre", "save_pre")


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
