"""Enabling and disabling the add-on.

Each module below has a tuple `CLASSES`, and may have `register()` and `unregister()`. They import numpy and
the workflows only inside the functions that need them, so that enabling stays quick.
"""

import importlib
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Final

import bpy

# In order: a class comes after those that it points at, and sub-panels appear in this order.
MODULES: Final = (
    "properties.preferences",
    "properties.pickers",
    "properties.settings.items",
    "properties.settings.groups",
    "properties.scene",
    "properties.matching",
    "properties.game",
    "operators.characters",
    "operators.personality",
    "operators.generate",
    "operators.ranges",
    "operators.cues",
    "operators.bones",
    "operators.presets.storing",
    "operators.presets.sharing",
    "operators.presets.making",
    "operators.output",
    "operators.rendering",
    "operators.matching",
    "operators.game",
    "panels.main",
    "panels.style",
    "panels.take",
    "panels.speech",
    "panels.bones",
    "panels.presets",
    "panels.output",
    "panels.matching",
    "panels.game",
)

_undo = ExitStack()


def _command(argv: Sequence[str]) -> int:
    from .cli import main

    return main(argv)


def register() -> None:
    """All or nothing: a failure takes back what was registered before it."""
    with ExitStack() as undo:
        for name in MODULES:
            module = importlib.import_module(f"..{name}", __package__)
            for cls in module.CLASSES:
                bpy.utils.register_class(cls)
                undo.callback(bpy.utils.unregister_class, cls)
            if hasattr(module, "register"):
                module.register()
            if hasattr(module, "unregister"):
                undo.callback(module.unregister)
        undo.callback(bpy.utils.unregister_cli_command, bpy.utils.register_cli_command("mien", _command))
        _undo.push(undo.pop_all())


def unregister() -> None:
    _undo.close()
