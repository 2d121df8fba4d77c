"""report.html: one file that needs nothing beside it."""

import base64
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from ... import published
from ...published import Published
from ...survey.settings import parse
from ..results import Analysis, Experiment
from ..stats.tukey import ALPHA, ordering
from . import notation
from .plots import Plot
from .templating import render

MAX_LISTED: Final = 300  # exclusions on the page; the CSV has all


@dataclass(frozen=True)
class Finding:
    """A row of the table in the manner of Wang et al.'s Table V."""

    measure: str
    effect: str
    test: str
    significant: bool
    ordering: str
    published: list[str]  # the paper's test and ordering


def page(analysis: Analysis, plots: list[list[Plot]], methods: list[str], files: Sequence[str]) -> str:
    """`plots` has a list for each experiment."""
    names = ("number", "fraction", "p_value", "t_test", "counted")
    filters = {name: getattr(notation, name) for name in names} | {"data_url": _data_url}
    manifest = analysis.manifest
    replicated = parse(manifest.survey, manifest.study).replicates if manifest else ""
    paper = published.load(replicated) if replicated else None
    return render(
        "report.html",
        filters,
        title=(manifest.title or manifest.study) if manifest else "Ratings",
        analysis=analysis,
        sections=[
            (experiment, list(_findings(experiment, paper)), pictures)
            for experiment, pictures in zip(analysis.experiments, plots, strict=True)
        ],
        paper=paper,
        reasons=Counter(exclusion.reason for exclusion in analysis.log.exclusions).most_common(),
        listed=analysis.log.exclusions[:MAX_LISTED],
        methods=methods,
        files=files,
        alpha=ALPHA,
    )


def _data_url(svg: str) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def _findings(experiment: Experiment, paper: Published | None) -> Iterator[Finding]:
    for measure in experiment.measures:
        for effect in measure.effects:
            significant = effect.p_reported < ALPHA
            order = ""
            if significant and effect.factors in measure.pairs:
                order = ordering(measure.pairs[effect.factors]) or "no pair differs"
            known = paper.finding(experiment.dataset.name, measure.name, effect.name) if paper else ["", ""]
            name = " × ".join(effect.factors)
            yield Finding(measure.name, name, notation.f_test(effect), significant, order, known)
