"""Which armature the panel and the operators work on. It is looked up afresh each time, never kept."""

from typing import Any


def armatures(context: Any) -> list[Any]:
    return [each for each in context.view_layer.objects if each and each.type == "ARMATURE"]


def armature_of(chosen: Any) -> Any:
    """An armature itself, or the one that moves this object, or None."""
    if chosen is None or chosen.type == "ARMATURE":
        return chosen
    return chosen.find_armature() or (chosen.parent if chosen.parent_type == "BONE" else None)


def current(context: Any) -> Any:
    """The active armature or the active mesh's; else the one used last; else the only one; else None."""
    objects = context.view_layer.objects
    for candidate in (armature_of(objects.active), objects.get(context.scene.mien.last_character)):
        if candidate and candidate.type == "ARMATURE" and objects.get(candidate.name) == candidate:
            return candidate
    found = armatures(context)
    return found[0] if len(found) == 1 else None


def why_unusable(context: Any) -> str | None:
    """Why no armature can be animated now, or None if one can."""
    armature = current(context)
    if armature is None:
        if armatures(context):
            return "There are several armatures. Pick one"
        return "Add a character, or import one with an armature"
    if armature.library is not None:
        return "This armature is linked. Make a library override of it"
    if armature.override_library and armature.override_library.is_system_override:
        return "This override is not editable. Use Library Override > Make > Selected in the Outliner"
    if context.window_manager.mien_game.playing:
        return "Stop the guiding game first"
    if armature.mode == "EDIT":
        return "Leave Edit Mode first"
    return None
