"""From a folder of rendered clips to a survey site."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..presets.files import write_text
from ..study import manifest
from ..study.survey import wording
from ..study.survey.plan import Plan, make_plan
from ..study.survey.simulate import simulate
from ..study.survey.site import write_site


@dataclass(frozen=True)
class Site:
    folder: Path
    plan: Plan
    warnings: list[str]


def survey(clips: Path, out: Path, settings: Mapping[str, Any] | None = None) -> Site:
    """Write the site for the rendered folder `clips`. `settings` replace keys of the study's `[survey]`."""
    plan = make_plan(manifest.read(clips), settings)
    write_site(plan, clips.parent if clips.is_file() else clips, out)
    return Site(out, plan, _warnings(plan))


def simulate_answers(
    site: Site, folder: Path, participants: int, effects: Sequence[str], seed: int = 0
) -> Path:
    """Write made-up answers, marked as simulated, into `folder`."""
    path = folder / "simulated.csv"
    write_text(path, simulate(site.plan, participants, effects, seed))
    return path


def _warnings(plan: Plan) -> list[str]:
    settings, warnings = plan.settings, []
    if plan.manifest.missing:
        warnings.append(
            f"{len(plan.manifest.missing)} of the study's clips are not rendered and were left out."
        )
    if settings.consent == wording.CONSENT:
        warnings.append("The consent text is Mien's stand-in. Put your own in the study's [survey] table.")
    if settings.save == "download":
        warnings.append("On a web host, participants download their answers. To collect them, use --save.")
    if settings.save != "jatos" and (settings.order == "counterbalanced" or len(plan.groups) > 1):
        warnings.append(
            "On a web host, groups and orders are random unless links count up: ?slot=0, ?slot=1, …"
        )
    return warnings
