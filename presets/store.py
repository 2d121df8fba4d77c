"""Where presets live: bundled with Mien, in the user's own folder, and in a team's shared folder."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from . import format as preset_format
from .errors import MienError, suggest
from .files import DATA
from .folders import Folders
from .format import Preset, key_of

# Inside Blender, the add-on points these at the extension's data folder and the one in its preferences.
folders = Folders.from_environment()


@cache
def bundled(kind: str) -> dict[str, Preset]:
    presets = (preset_format.read(path) for path in sorted((DATA / f"{kind}s").glob("*.json")))
    return {key_of(preset.name): preset for preset in presets}


@lru_cache(maxsize=4096)
def _read_unchanged(path: Path, _stamp: tuple[int, ...]) -> Preset | MienError:
    try:
        return preset_format.read(path)
    except MienError as error:
        return error


def files_in(folder: Path) -> list[Path]:
    """The JSON files directly in a folder, without hidden ones. A folder that is away has none."""
    try:
        with os.scandir(folder) as entries:
            found = [each.name for each in entries if each.name.lower().endswith(".json") and each.is_file()]
    except OSError:
        return []
    return [folder / name for name in sorted(found, key=os.path.splitext) if not name.startswith(".")]


def scan(places: Iterable[Path | None]) -> list[Preset | MienError]:
    """The presets in these folders, and an error for each file that is not one."""
    found = []
    for path in (path for folder in places if folder for path in files_in(folder)):
        with suppress(OSError):  # a team mate may have just removed it
            status = path.stat()
            found.append(_read_unchanged(path, (status.st_ino, status.st_mtime_ns, status.st_size)))
    return found


def presets(kind: str) -> dict[str, Preset]:
    """All presets of a kind by `key_of` their name: bundled ones, then the user's, then the team's.

    Bundled names always mean the bundled preset, so that studies repeat on any machine.
    """
    found = dict(bundled(kind))
    for preset in scan((*folders.personal, folders.team)):
        if isinstance(preset, Preset) and preset.kind == kind:
            found.setdefault(key_of(preset.name), preset)
    return found


def home(preset: Preset) -> str:
    """Whose a stored preset is: "bundled", "own" or "team"."""
    folder = preset.path.parent if preset.path else None
    return "own" if folder in folders.personal else "team" if folder == folders.team else "bundled"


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
