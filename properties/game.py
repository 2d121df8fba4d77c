"""The guiding game's settings. They are not saved, so no .blend can switch listening on."""

from typing import Annotated, Final

import bpy
from bpy.props import BoolProperty, FloatProperty, PointerProperty, StringProperty

from .declaring import with_properties


@with_properties
class MienGame(bpy.types.PropertyGroup):
    scenario: Annotated[
        str,
        StringProperty(
            name="Scenario",
            description="A file with the goal and rules. Without one, the guiding game",
            subtype="FILE_PATH",
        ),
    ]
    seconds: Annotated[
        float, FloatProperty(name="Seconds", description="The time limit", default=120, min=1, max=3600)
    ]
    use_osc: Annotated[
        bool,
        BoolProperty(name="Track over OSC", description="Take the user's position from tracking software"),
    ]
    listen: Annotated[
        str,
        StringProperty(
            name="Port",
            description="A UDP port, which only this computer can reach. HOST:PORT listens on that address",
            default="9000",
        ),
    ]
    address: Annotated[
        str,
        StringProperty(name="Address", description="Of the messages with x, y, height", default="/mien/user"),
    ]
    playing: Annotated[bool, BoolProperty(name="Playing", description="Whether a game is running")]


CLASSES: Final = (MienGame,)
ATTACHED: Final = ((bpy.types.WindowManager, "mien_game", PointerProperty(type=MienGame)),)
