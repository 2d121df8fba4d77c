"""What a replicated paper found, to show beside the new results."""

from dataclasses import dataclass
from typing import Any, Final

from ..presets.files import DATA, parse_json, read_text

_FOLDER: Final = DATA / "published"


@dataclass(frozen=True)
class Published:
    source: str
    # By experiment ("*" for any), measure and effect: the paper's test and its ordering.
    findings: dict[str, dict[str, dict[str, list[str]]]]

    def finding(self, experiment: str, measure: str, effect: str) -> list[str]:
        effects = self.findings.get(experiment, self.findings.get("*", {})).get(measure, {})
        same = (found for name, found in effects.items() if set(name.split(":")) == set(effect.split(":")))
        return next(same, ["", ""])


def names() -> list[str]:
    """The bundled studies whose papers have findings to compare with."""
    return sorted(path.stem for path in _FOLDER.glob("*.json"))


def load(name: str) -> Published:
    path = _FOLDER / f"{name}.json"
    data: dict[str, Any] = parse_json(read_text(path), path)
    return Published(data["source"], data["findings"])
