"""The add-on's preferences: where presets are shared, and whom new ones credit."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Final

import bpy
from bpy.props import StringProperty

from ..presets import store
from ..presets.folders import Folders
from .declaring import path_of, with_properties

ADDON: Final = (__package__ or "").rpartition(".")[0]


def current() -> Any:
    """None where Mien was registered by a script, not enabled as an add-on."""
    addon = bpy.context.preferences.addons.get(ADDON)
    return addon.preferences if addon else None


def _use_folders(_preferences: Any = None, _context: Any = None) -> None:
    own = None
    with suppress(ValueError):  # not installed as an extension
        own = Path(bpy.utils.extension_path_user(ADDON, path="presets"))
    store.folders = Folders.from_environment(own)
    if team := path_of(getattr(current(), "team_folder", "")):
        store.folders.team = team


@with_properties
class MienPreferences(bpy.types.AddonPreferences):
    bl_idname = ADDON

    team_folder: Annotated[
        str,
        StringProperty(
            name="Team Folder",
            description="A shared folder whose presets appear beside your own",
            subtype="DIR_PATH",
            update=_use_folders,
        ),
    ]
    author: Annotated[str, StringProperty(name="Author", description="The name on presets that you save")]
    license: Annotated[
        str, StringProperty(name="Licence", description="Of presets that you save, such as CC0-1.0")
    ]

    def draw(self, _context: Any) -> None:
        layout = self.layout
        layout.use_property_split = True
        layout.prop(self, "team_folder")
        if store.folders.team and not store.folders.team.is_dir():
            layout.label(text="The team folder is not there. Connect its drive, or make it", icon="ERROR")
        layout.prop(self, "author")
        layout.prop(self, "license")
        layout.label(text=f"Your presets are saved in {store.folders.own}")


CLASSES: Final = (MienPreferences,)


def register() -> None:
    _use_folders()


def unregister() -> None:
    store.folders = Folders.from_environment()
