"""What a replicated paper found, to show beside the new results."""

from dataclasses import dataclass
from typing import Any

from ....presets.errors import MienError, suggest
from ....presets.files import DATA, parse_json, read_text
from ..results import Analysis


@dataclass(frozen=True)
class Published:
    source: str
    # By experiment, measure and effect: the paper's test and its ordering.
    findings: dict[str, dict[str, dict[str, list[str]]]]

    def finding(self, experiment: str, measure: str, effect: str) -> list[str]:
        effects = self.findings.get(experiment, {}).get(measure, {})
        same = (found for name, found in effects.items() if set(name.split(":")) == set(effect.split(":")))
        return next(same, ["", ""])


def published(analysis: Analysis) -> Published | None:
    """The findings for the study that `replicates` names, or for a bundled study of this name."""
    if analysis.manifest is None:
        return None
    files = {path.stem: path for path in (DATA / "published").glob("*.json")}
    declared = str(analysis.manifest.survey.get("replicates", ""))
    if declared and declared not in files:
        raise MienError(
            f"{analysis.manifest.study}, [survey]: no findings are known for '{declared}'. {suggest(declared, files)}"
        )
    if (path := files.get(declared or analysis.manifest.study)) is None:
        return None
    data: dict[str, Any] = parse_json(read_text(path), path)
    return Published(data["source"], data["findings"])
