"""A take's sound on the scene's timeline."""

from pathlib import Path
from typing import Any

import bpy

from . import compat


def set_speech(scene: Any, owner: str, audio: Path | None, frame: int) -> None:
    """Put `audio` at `frame` in place of the earlier speech of that character. The sound is packed."""
    name = f"Mien {owner}"[:60]
    for strip in compat.all_strips(scene):
        if strip.name == name and strip.type == "SOUND":
            earlier = strip.sound
            compat.strips(scene).remove(strip)
            if earlier and not earlier.users:
                bpy.data.sounds.remove(earlier)
    if audio is not None and getattr(bpy.app.build_options, "audaspace", False):
        channel = 1 + max((strip.channel for strip in compat.all_strips(scene)), default=0)
        compat.strips(scene).new_sound(name, str(audio.resolve()), channel, frame).sound.pack()
