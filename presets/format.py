"""The preset file: one versioned JSON object that is only ever read as data."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final

from .errors import MienError, suggest
from .files import MEGABYTE, parse_json, read_text

FORMAT: Final = "mien-preset"
VERSION: Final = 1
KINDS: Final = ("style", "pose", "motion", "gesture", "posture", "bonemap")
SIZE_LIMIT: Final = MEGABYTE
_TEXT_FIELDS: Final = ("name", "description", "author", "license", "source")


@dataclass(frozen=True)
class Preset:
    kind: str
    name: str
    data: Mapping[str, Any]
    description: str = ""
    author: str = ""
    license: str = ""
    source: str = ""
    path: Path | None = field(default=None, compare=False)

    @property
    def origin(self) -> str:
        """What to call this preset in an error."""
        return str(self.path) if self.path else f"{self.kind} '{self.name}'"

    def as_json(self) -> dict[str, Any]:
        texts = {name: getattr(self, name) for name in _TEXT_FIELDS}
        return {"format": FORMAT, "version": VERSION, "kind": self.kind, **texts, "data": self.data}


def key_of(name: str) -> str:
    """The form in which names are compared: case, spaces and separators make no difference."""
    return re.sub(r"[\s._-]+", "", unicodedata.normalize("NFKC", name).casefold())


def parse(text: str, origin: object, path: Path | None = None) -> Preset:
    """A preset from JSON text. Its `data` is checked by the code that uses that kind."""
    content = parse_json(text, origin)
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise MienError(f'{origin}: not a Mien preset, which has "format": "{FORMAT}". Choose another file.')
    if content.get("version") != VERSION:
        raise MienError(
            f"{origin}: preset version {content.get('version')!r} is not one that this Mien reads "
            f"({VERSION}). Update Mien."
        )
    kind = content.get("kind")
    if kind not in KINDS:
        raise MienError(f"{origin}: unknown kind {kind!r}. {suggest(str(kind), KINDS)}")
    texts = {name: content.get(name, "") for name in _TEXT_FIELDS}
    for name, value in texts.items():
        if not isinstance(value, str):
            raise MienError(f"{origin}: '{name}' must be text. Put it in double quotes.")
    if not key_of(texts["name"]):
        raise MienError(f'{origin}: the preset has no name. Add "name": "…".')
    return Preset(kind=kind, data=table(content.get("data"), f"{origin}: data"), path=path, **texts)


def read(path: Path) -> Preset:
    return parse(read_text(path, SIZE_LIMIT), path, path)


def table(value: object, where: str, keys: Iterable[str] | None = None) -> dict[str, Any]:
    """`value` as a JSON object, with none but the given `keys`."""
    if not isinstance(value, dict):
        raise MienError(f'{where} must be an object, such as {{"name": value}}.')
    known = list(value if keys is None else keys)
    for key in value:
        if key not in known:
            raise MienError(f"{where} has an unknown entry '{key}'. {suggest(key, known)}")
    return value


def number(value: object, where: str, low: float, high: float) -> float:
    """`value` as a number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        shown = f"{value:g}" if isinstance(value, float) and math.isfinite(value) else repr(value)[:40]
        raise MienError(f"{where} is {shown}. Give a number from {low:g} to {high:g}.")
    return float(value)


def vector(value: object, where: str, limit: float) -> tuple[float, float, float]:
    if not isinstance(value, list | tuple) or len(value) != 3:
        raise MienError(f"{where} must be three numbers, such as [0, 1, 0].")
    x, y, z = (number(part, where, -limit, limit) for part in value)
    return x, y, z


def choice(value: object, where: str, choices: Iterable[str]) -> str:
    known = list(choices)
    if value not in known:
        raise MienError(f"{where} is {value!r}. {suggest(str(value), known)}")
    return str(value)
