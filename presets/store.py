"""Where presets live: bundled with Mien, in the user's own folder, and in a team's shared folder."""

import os
import sys
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from . import format as preset_format
from .errors import MienError, suggest
from .files import DATA
from .format import Preset, key_of


@dataclass
class Folders:
    own: Path
    team: Path | None = None


def _default_folders() -> Folders:
    if sys.platform == "win32":
        settings = Path(os.environ.get("APPDATA") or Path.home())
    elif sys.platform == "darwin":
        settings = Path.home() / "Library" / "Application Support"
    else:
        settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    team = os.environ.get("MIEN_TEAM_PRESETS")
    own = os.environ.get("MIEN_PRESETS") or settings / "mien" / "presets"
    return Folders(Path(own), Path(team) if team else None)


# Inside Blender, the add-on points these at the extension's data folder and the one in its preferences.
folders = _default_folders()


@cache
def bundled(kind: str) -> dict[str, Preset]:
    presets = (preset_format.read(path) for path in sorted((DATA / f"{kind}s").glob("*.json")))
    return {key_of(preset.name): preset for preset in presets}


@lru_cache(maxsize=4096)
def _read_unchanged(path: Path, _stamp: tuple[int, int]) -> Preset | MienError:
    try:
        return preset_format.read(path)
    except MienError as error:
        return error


def scan(folder: Path | None) -> list[Preset | MienError]:
    """The presets in a folder, and an error for each file that is not one."""
    found = []
    for path in sorted(folder.glob("[!.]*.json")) if folder and folder.is_dir() else ():
        if path.is_file():
            status = path.stat()
            found.append(_read_unchanged(path, (status.st_mtime_ns, status.st_size)))
    return found


def presets(kind: str) -> dict[str, Preset]:
    """All presets of a kind by `key_of` their name.

    Bundled names always mean the bundled preset, so that studies repeat on any machine.
    """
    found = dict(bundled(kind))
    for preset in (*scan(folders.own), *scan(folders.team)):
        if isinstance(preset, Preset) and preset.kind == kind:
            found.setdefault(key_of(preset.name), preset)
    return found


def names(kind: str) -> list[str]:
    return [preset.name for preset in presets(kind).values()]


def find(kind: str, name: str) -> Preset | None:
    return bundled(kind).get(key_of(name)) or presets(kind).get(key_of(name))


def load(kind: str, name_or_file: str | Path) -> Preset:
    """The preset with that name, or the one in that file."""
    path = Path(name_or_file)
    if isinstance(name_or_file, str) and path.suffix.lower() != ".json":
        if preset := find(kind, name_or_file):
            return preset
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name too long for a file)
            raise MienError(f"There is no {kind} '{name_or_file}'. {suggest(name_or_file, names(kind))}")
    preset = preset_format.read(path)
    if preset.kind != kind:
        raise MienError(f"{path}: this preset is a {preset.kind}, not a {kind}. Choose a {kind} preset.")
    return preset
