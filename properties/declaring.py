"""Blender properties that a type checker understands."""

from pathlib import Path
from typing import Annotated, TypeVar, get_args, get_origin

import bpy

_Class = TypeVar("_Class", bound=type)


def with_properties(cls: _Class) -> _Class:
    """Let a class declare `size: Annotated[float, FloatProperty(...)]`. Without this, Blender drops them."""
    cls.__annotations__ = {
        name: get_args(hint)[1] if get_origin(hint) is Annotated else hint
        for name, hint in cls.__annotations__.items()
    }
    return cls


def path_of(text: str) -> Path | None:
    """The file that a path property names, also relative to the .blend; None if it is empty."""
    return Path(bpy.path.abspath(text.strip())).expanduser() if text.strip() else None
