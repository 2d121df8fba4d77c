"""The folders that hold a user's presets, outside Mien's own so that an upgrade leaves them alone."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Final

_OWN: Final = "MIEN_PRESETS"
_TEAM: Final = "MIEN_TEAM_PRESETS"


@dataclass
class Folders:
    own: Path  # where new presets go
    team: Path | None = None
    others: tuple[Path, ...] = ()  # the same user's, from the command line or another Blender version

    @property
    def personal(self) -> tuple[Path, ...]:
        return tuple(dict.fromkeys((self.own, *self.others)))

    @classmethod
    def from_environment(cls, extension_folder: Path | None = None) -> "Folders":
        """The command line's folders, or with `extension_folder` the add-on's. Each reads the other's."""
        team = Path(os.environ[_TEAM]).expanduser() if os.environ.get(_TEAM) else None
        chosen = [Path(part).expanduser() for part in os.environ.get(_OWN, "").split(os.pathsep) if part]
        own, *others = chosen or [*filter(None, [extension_folder]), *_usual_folders()]
        return cls(own, team, tuple(others))

    def as_environment(self) -> dict[str, str]:
        """The variables that give another process the same presets."""
        return {_OWN: os.pathsep.join(map(str, self.personal)), _TEAM: str(self.team or "")}


def _usual_folders() -> list[Path]:
    """The command line's folder, then the add-on's in each Blender version, newest first."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (Path.home raises for a user who has none)
    if sys.platform == "win32":
        settings, blender = Path(os.environ.get("APPDATA") or home), "Blender Foundation/Blender"
    elif sys.platform == "darwin":
        settings, blender = home / "Library" / "Application Support", "Blender"
    else:
        settings, blender = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config"), "blender"
    try:
        found = sorted((settings / blender).glob("*/extensions/.user/*/mien/presets"))
    except OSError:
        found = []
    found.sort(key=lambda path: [int(part) for part in re.findall(r"\d+", path.parts[-6])], reverse=True)
    return [settings / "mien" / "presets", *found]
