"""What else than the intended factor tells a design's clips apart, or fails to."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Final

from .model import Cell, Study

_NOTICEABLE: Final = 0.05  # share by which two clips' lengths may differ without a warning


def warnings(study: Study, seconds: Mapping[str, float], content: Mapping[str, Hashable]) -> list[str]:
    """`seconds` and `content` are by clip name; clips that show the same have equal `content`."""
    found = []
    for experiment, factors in study.experiments.items():
        cells = [cell for cell in study.cells if cell.experiment == experiment and not cell.catch]
        problems = (
            *_lengths(cells, list(factors), seconds),
            *_identical(cells, content),
            *_tied(cells, list(factors)),
        )
        found += [f"{experiment}: {problem}" for problem in problems]
    return found


def _lengths(cells: Sequence[Cell], factors: Sequence[str], seconds: Mapping[str, float]) -> Iterator[str]:
    varying = []
    for factor in factors:
        matched = defaultdict(list)
        for cell in cells:
            others = tuple(level for name, level in cell.levels.items() if name != factor)
            matched[others, cell.seed].append(seconds[cell.name])
        if any(max(lengths) > min(lengths) * (1 + _NOTICEABLE) for lengths in matched.values()):
            varying.append(factor)
    if varying:
        lengths = [seconds[cell.name] for cell in cells]
        named = any(cell.shot.take and cell.shot.take.motion for cell in cells)
        fix = 'Set hold = "duration"' if named else "Set seconds"
        yield (
            f"the clips' length varies with {_listed(varying)}, from {min(lengths):.1f} to "
            f"{max(lengths):.1f} s, so raters may respond to length. {fix} to make it equal."
        )


def _identical(cells: Sequence[Cell], content: Mapping[str, Hashable]) -> Iterator[str]:
    groups = defaultdict(list)
    for cell in cells:
        groups[content[cell.name]].append(cell.name)
    for names in groups.values():
        if len(names) > 1:
            yield f"{_listed(names)} are identical: what sets them apart has no effect on this character."


def _tied(cells: Sequence[Cell], factors: Sequence[str]) -> Iterator[str]:
    for first, second in itertools.combinations(factors, 2):
        pairs = {(cell.levels.get(first), cell.levels.get(second)) for cell in cells}
        counts = [len(set(levels)) for levels in zip(*pairs, strict=True)]
        if counts and min(counts) > 1 and len(pairs) == max(counts):
            yield (
                f"{first} and {second} always change together, so their effects cannot be told apart. "
                "Add the missing cells."
            )


def _listed(names: Sequence[str]) -> str:
    shown = [*names[:4], f"{len(names) - 4} more"] if len(names) > 5 else list(names)
    return " and ".join(filter(None, (", ".join(shown[:-1]), shown[-1])))
