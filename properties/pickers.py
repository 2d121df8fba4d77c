"""Choosing a preset by its picture, and the preset that the Presets panel has selected."""

import time
from collections.abc import Callable
from typing import Annotated, Any, Final

import bpy
import bpy.utils.previews
from bpy.props import EnumProperty, PointerProperty, StringProperty

from ..presets import store
from ..presets.errors import MienError
from ..presets.format import KINDS, Preset, key_of
from . import character
from .declaring import with_properties
from .sidebar import redraw_sidebars

Item = tuple[str, str, str, int | str, int]
_LABELS: Final = {kind: kind.capitalize() for kind in KINDS} | {"bonemap": "Bone Map"}
_SLICE_SECONDS: Final = 0.04  # of drawing at a time, so that Blender keeps answering

_previews: Any = None
_shown: dict[str, Preset] = {}
_waiting: dict[str, Preset] = {}
# Blender keeps no copy of an enum's strings, so they must stay alive here.
_items: dict[tuple[str, bool], list[Item]] = {}


def icon(preset: Preset) -> int:
    """An icon that exists at once, and is drawn soon after."""
    global _previews
    if _previews is None:
        _previews = bpy.utils.previews.new()
    key = f"{preset.kind}/{key_of(preset.name)}"
    if key not in _previews:
        _previews.new(key)
    if _shown.get(key) is not preset:
        _shown[key] = _waiting[key] = preset
        if not bpy.app.timers.is_registered(draw_waiting):
            bpy.app.timers.register(draw_waiting, persistent=True)
    return _previews[key].icon_id


def draw_waiting() -> float | None:
    from ..workflows.presets.assets import paint

    until = time.monotonic() + _SLICE_SECONDS
    while _waiting and time.monotonic() < until:
        key, preset = _waiting.popitem()
        try:
            paint(_previews[key], preset)
        except MienError:  # a faulty preset gets no picture; using it says what is wrong
            continue
    redraw_sidebars()
    return 0.01 if _waiting else None


def items(kind: str, optional: bool = False) -> list[Item]:
    """Enum items for every preset of a kind; if `optional`, after one that stands for no preset."""
    found: list[Item] = [("-", "Default", "No preset", "IMGDISPLAY", 0)] if optional else []
    for preset in store.presets(kind).values():
        picture = "BONE_DATA" if kind == "bonemap" else icon(preset)
        found.append((preset.name, preset.name, preset.description, picture, len(found)))
    if _items.get((kind, optional)) != found:
        _items[kind, optional] = found
    return _items[kind, optional]


def _picker(place: Callable[[Any], tuple[str, Any, str]], optional: bool = False) -> Any:
    """An enum with thumbnails that shows and sets a name elsewhere: `place` gives (kind, holder, attribute).

    It stores nothing, because a .blend keeps an enum's number, which changes when a preset is added.
    """

    def listed(owner: Any, _context: Any) -> Any:
        return items(place(owner)[0], optional)

    def get(owner: Any) -> int:
        kind, holder, attribute = place(owner)
        keys, key = list(store.presets(kind)), key_of(getattr(holder, attribute, ""))
        if (chosen := f"{kind}/{key}") in _waiting:  # the last to wait is drawn first
            _waiting[chosen] = _waiting.pop(chosen)
        return keys.index(key) + optional if key in keys else 0

    def put(owner: Any, number: int) -> None:
        kind, holder, attribute = place(owner)
        if holder is not None and number < len(names := [""] * optional + store.names(kind)):
            setattr(holder, attribute, names[number])

    about = "Choose a preset by its picture"
    return EnumProperty(name="Preset", description=about, items=listed, get=get, set=put, options=set())


def _settings() -> Any:
    return None if character.why_unusable(bpy.context) else character.current(bpy.context).mien


def _cue() -> Any:
    settings = _settings()
    return settings.cues[settings.cue_index] if settings and settings.cue_index < len(settings.cues) else None


@with_properties
class MienPictures(bpy.types.PropertyGroup):
    """The current character's choices."""

    pose: Annotated[str, _picker(lambda _: ("pose", _settings(), "pose"), optional=True)]
    motion: Annotated[str, _picker(lambda _: ("motion", _settings(), "motion"), optional=True)]
    posture: Annotated[str, _picker(lambda _: ("posture", _settings(), "posture"), optional=True)]
    gesture: Annotated[str, _picker(lambda _: ("gesture", _cue(), "gesture"))]


@with_properties
class MienLibrary(bpy.types.PropertyGroup):
    kind: Annotated[
        str,
        EnumProperty(
            name="Kind",
            description="Which presets to show",
            items=[(kind, label, f"Show {label.lower()} presets") for kind, label in _LABELS.items()],
        ),
    ]
    chosen: Annotated[str, StringProperty(name="Preset", description="The selected preset's name")]
    picture: Annotated[str, _picker(lambda library: (library.kind, library, "chosen"))]

    def preset(self) -> Preset | None:
        presets = store.presets(self.kind)
        return presets.get(key_of(self.chosen)) or next(iter(presets.values()), None)


CLASSES: Final = (MienPictures, MienLibrary)


def register() -> None:
    bpy.types.Scene.mien_pictures = PointerProperty(type=MienPictures)  # type: ignore[attr-defined]
    bpy.types.WindowManager.mien_library = PointerProperty(type=MienLibrary)  # type: ignore[attr-defined]


def unregister() -> None:
    global _previews
    del bpy.types.Scene.mien_pictures  # type: ignore[attr-defined]
    del bpy.types.WindowManager.mien_library  # type: ignore[attr-defined]
    if bpy.app.timers.is_registered(draw_waiting):
        bpy.app.timers.unregister(draw_waiting)
    if _previews is not None:
        bpy.utils.previews.remove(_previews)
    _previews = None
    _shown.clear()
    _waiting.clear()
