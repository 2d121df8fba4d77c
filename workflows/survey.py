"""From a folder of rendered clips to a survey site."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..study import manifest
from ..study.survey import wording
from ..study.survey.plan import Plan, make_plan
from ..study.survey.site import check_site, write_site


@dataclass(frozen=True)
class Site:
    folder: Path
    clips: Path
    plan: Plan
    warnings: list[str]

    def write(self) -> None:
        write_site(self.plan, self.clips, self.folder)


def prepare(clips: Path, out: Path, settings: Mapping[str, Any] | None = None) -> Site:
    """The checked site for the rendered folder `clips`. `settings` replace keys of the study's `[survey]`."""
    plan = make_plan(manifest.read(clips), settings)
    folder = clips.parent if clips.is_file() else clips
    check_site(plan, folder, out)
    return Site(out, folder, plan, _warnings(plan))


def survey(clips: Path, out: Path, settings: Mapping[str, Any] | None = None) -> Site:
    """Prepare the site, and write it."""
    site = prepare(clips, out, settings)
    site.write()
    return site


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
