"""A game's emotion and states as SVG. It needs no plotting library, since Blender has none."""

from collections.abc import Iterator
from typing import Final
from xml.sax.saxutils import escape

import numpy as np

from ...motion.anatomy import Array
from .record import Record

_WIDTH, _LEFT, _RIGHT = 860, 110, 830
_TOP, _EMOTION_HEIGHT, _DISTANCE_HEIGHT, _ROW, _GAP = 64, 200, 80, 18, 24
_MOST_POINTS: Final = 3000
# Okabe and Ito's colours, which colour-blind readers can tell apart.
_VALENCE, _AROUSAL, _DISTANCE, _STATE, _GRID = "#0072b2", "#d55e00", "#009e73", "#555555", "#dddddd"


def _text(x: float, y: float, text: str, anchor: str = "end", extra: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y + 4:.1f}" text-anchor="{anchor}" {extra}>{escape(text)}</text>'


def _line(xs: Array, ys: Array, colour: str, width: float = 2, dashed: bool = False) -> str:
    step = 1 + len(xs) // _MOST_POINTS
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(xs[::step], ys[::step], strict=True))
    dashes = ' stroke-dasharray="4 4"' if dashed else ""
    return f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}"{dashes}/>'


def _level(y: float, label: str, colour: str = _GRID) -> Iterator[str]:
    """A level of the grid, labelled in the margin, or a dashed limit, labelled at its right end."""
    yield _line(np.array([_LEFT, _RIGHT]), np.array([y, y]), colour, 1, dashed=colour != _GRID)
    yield (
        _text(_LEFT - 8, y, label)
        if colour == _GRID
        else _text(_RIGHT, y - 9, label, extra=f'fill="{colour}"')
    )


def _emotion(xs: Array, record: Record, threshold: float) -> Iterator[str]:
    middle, half = _TOP + _EMOTION_HEIGHT / 2, _EMOTION_HEIGHT / 2
    for value in (-1, -0.5, 0, 0.5, 1):
        yield from _level(middle - half * value, f"{value:g}".replace("-", "−"))
    yield from _level(middle - half * threshold, "arousal threshold", _AROUSAL)
    for column, (name, colour) in enumerate((("valence", _VALENCE), ("arousal", _AROUSAL))):
        yield _line(xs, middle - half * record.emotion.values[:, column], colour)
        yield _text(_LEFT + 70 * column, _TOP - 14, name, "start", f'fill="{colour}" font-weight="bold"')


def _distance(xs: Array, record: Record, bottom: float) -> Iterator[str]:
    metres = np.hypot(*(record.user.values[:, :2] - record.scenario.spot).T)
    most = max(1.0, float(np.ceil(metres.max())))
    yield from _level(bottom - _DISTANCE_HEIGHT, f"{most:g} m")
    yield from _level(bottom, "0 m")
    yield _line(xs, bottom - _DISTANCE_HEIGHT * metres / most, _DISTANCE)
    style = f'fill="{_DISTANCE}" font-weight="bold"'
    yield _text(_LEFT, bottom - _DISTANCE_HEIGHT - 12, "user to spot", "start", style)


def svg(record: Record, title: str, threshold: float) -> str:
    seconds = max(record.seconds, 1.0)
    per_second = (_RIGHT - _LEFT) / seconds
    xs = record.samples[:, 0] * per_second + float(_LEFT)
    visited = {name for _, name in record.states}
    names = [name for name in record.scenario.states if name in visited]
    floor = _TOP + _EMOTION_HEIGHT + 1.6 * _GAP + _DISTANCE_HEIGHT
    rows = {name: floor + _GAP + _ROW * index for index, name in enumerate(names)}
    bottom = max(rows.values()) + _ROW
    parts = [_text(_LEFT, 20, f"{title}: {record.outcome}", "start", 'font-size="16" font-weight="bold"')]
    step = next(each for each in (1, 2, 5, 10, 30, 60, 120, 300, 600) if seconds / each <= 12)
    for time in range(0, int(seconds) + 1, step):
        x = _LEFT + per_second * time
        parts += [_line(np.array([x, x]), np.array([_TOP, bottom]), _GRID, 1)]
        parts += [_text(x, bottom + 12, f"{time} s", "middle")]
    parts += [*_emotion(xs, record, threshold), *_distance(xs, record, floor)]
    parts += [_text(_LEFT - 8, y, name[:16]) for name, y in rows.items()]
    parts += [
        f'<rect x="{_LEFT + per_second * start:.1f}" y="{rows[name] - 6:.0f}" height="12" fill="{_STATE}" '
        f'width="{max(per_second * (end - start), 0.5):.1f}"/>'
        for name, start, end in record.spans
    ]
    size = f'width="{_WIDTH}" height="{bottom + 32:.0f}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])
