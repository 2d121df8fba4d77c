"""Giving each rating the conditions of its clip."""

from collections.abc import Collection
from dataclasses import replace
from typing import Final

from ...manifest import Manifest
from ..dataset import Dataset, Log, with_columns

CLIP: Final = "clip"


def by_experiment(
    dataset: Dataset, manifest: Manifest, log: Log, ignored: Collection[str] = ()
) -> list[Dataset]:
    """A dataset for each experiment that was rated, with the factors of the clip named in CLIP."""
    catches = [clip.name for clip in manifest.clips if clip.catch]
    rated = log.drop(dataset.rows, dataset.rows[CLIP].isin(catches), "a catch trial")
    datasets = []
    for name in dict.fromkeys(clip.experiment for clip in manifest.clips):
        clips = [clip for clip in manifest.clips if clip.experiment == name]
        rows = rated[rated[CLIP].isin([clip.name for clip in clips])]
        levels = {f: each for f, each in manifest.experiments.get(name, {}).items() if f not in ignored}
        for factor in levels:
            level_of = {clip.name: clip.levels.get(factor, "") for clip in clips}
            rows = rows.pipe(with_columns, {factor: rows[CLIP].map(level_of)})
        if len(rows):
            datasets.append(replace(dataset, name=name, rows=rows, levels=levels | dataset.levels))
    return datasets
