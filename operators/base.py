"""What all of Mien's operators share: one undo step, a reason when disabled, and plain error messages."""

from collections.abc import Iterable
from typing import Any

import bpy

from ..presets.errors import MienError
from ..properties import character


class MienOperator(bpy.types.Operator):
    """Subclasses write `run`, and `why_not` if they are not always available. The docstring is the tooltip."""

    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def why_not(cls, context: Any) -> str | None:
        """Why the button is disabled, or None."""
        return None

    def run(self, context: Any) -> None:
        """Do the job, or raise MienError."""
        raise NotImplementedError

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            self.report({"WARNING"}, warning)

    @classmethod
    def poll(cls, context: Any) -> bool:
        if reason := cls.why_not(context):
            cls.poll_message_set(reason)
        return not reason

    def execute(self, context: Any) -> set[Any]:
        try:
            self.run(context)
        except MienError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class CharacterOperator(MienOperator):
    """An operator on `character.current(context)`."""

    @classmethod
    def why_not(cls, context: Any) -> str | None:
        return character.why_unusable(context)
