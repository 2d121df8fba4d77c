"""What a first-time user sees: character, personality and Generate."""

from typing import Any, Final

from .base import MienPanel


class MIEN_PT_main(MienPanel):
    bl_label = "Mien"

    def draw(self, context: Any) -> None:
        pass


CLASSES: Final = (MIEN_PT_main,)
