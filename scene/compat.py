"""Everything that differs between Blender 4.2 and the newest 5.x."""

from typing import Any


def all_fcurves(action: Any) -> list[Any]:
    """An action's curves, in all of its slots."""
    if not getattr(action, "layers", None):
        return list(getattr(action, "fcurves", ()))
    bags = (bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
    return [curve for bag in bags for curve in bag.fcurves]
