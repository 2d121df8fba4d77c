"""Ratings against the distance between two animations, as in Gemperline et al."""

from dataclasses import dataclass
from typing import Final

import pandas as pd
from scipy import stats

from ...manifest import Manifest
from ..dataset import Dataset
from ..reading.clips import CLIP

_MEAN: Final = "#mean"
_FINGERTIPS: Final = "fingertip_distance"


@dataclass(frozen=True)
class Trend:
    """Mean ratings against one kind of distance. Each point is a clip, or without clips a condition."""

    distance: str
    group: str  # a level of the factor that tells errors apart, or empty for all points
    x: list[float]
    y: list[float]
    slope: float
    rho: float  # Spearman's
    p: float


def trends(dataset: Dataset, measure: str, manifest: Manifest | None) -> list[Trend]:
    """For a factor named `distance`, and for the fingertip distance that was measured on the clips."""
    factor = next((name for name in dataset.factors if name.lower() == "distance"), None)
    if factor is None:
        return []
    keys = [*dataset.factors, *[CLIP] * (CLIP in dataset.rows and CLIP not in dataset.factors)]
    points = dataset.rows.groupby(keys)[measure].mean().rename(_MEAN).reset_index()
    distances = {factor: pd.to_numeric(points[factor], errors="coerce")}
    if manifest and CLIP in points:
        measured = {clip.name: clip.measures.get(_FINGERTIPS) for clip in manifest.clips}
        distances[_FINGERTIPS] = pd.to_numeric(points[CLIP].map(measured))
    others = [name for name in dataset.factors if name != factor]
    kind = next((name for name in others if "error" in name.lower()), others[0] if others else None)
    groups = {level: points[kind] == level for level in dataset.levels[kind]} if kind else {}
    found = []
    for name, distance in distances.items():
        for group, chosen in {"": True, **groups}.items():
            usable = distance.notna() & points[_MEAN].notna() & chosen
            x, y = distance[usable], points[_MEAN][usable]
            if len(x) > 2 and x.nunique() > 1 and y.nunique() > 1:
                rho, p = map(float, stats.spearmanr(x, y))
                found.append(
                    Trend(name, group, list(x), list(y), float(stats.linregress(x, y).slope), rho, p)
                )
    return found
