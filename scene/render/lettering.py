"""Text as a picture, from Blender's own fonts, with no GPU."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any, Final

import bpy
import numpy as np
from numpy.typing import NDArray

from .scratch import scratch

_FINE: Final = 4  # samples per pixel, each way
_BEYOND_INTER: Final = re.compile("[^\\x00-\\u04ff\\u1e00-\\u22ff]")
_LINE: Final = 1.35  # a line's height, in letter sizes
_BASELINE: Final = 1.0  # below the line's top


def paragraph(text: str, size: int, width: int) -> NDArray[np.float32]:
    """Ink from 0 to 1, top row first: centred lines of letters `size` pixels high, wrapped to `width`."""
    space = np.zeros((round(_LINE * size), round(0.24 * size)), dtype=np.float32)
    lines = []
    for written in text.splitlines() or [""]:
        lines.append(space[:, :0])
        for word in written.split():
            for piece in _pieces(word, size, width):
                joined = np.hstack([lines[-1], space, piece]) if lines[-1].size else piece
                lines[-1:] = [joined] if joined.shape[1] <= width else [lines[-1], piece]
    widest = max(line.shape[1] for line in lines)
    gaps = [widest - line.shape[1] for line in lines]
    return np.vstack(
        [np.pad(line, ((0, 0), (gap // 2, gap - gap // 2))) for line, gap in zip(lines, gaps, strict=True)]
    )


def _pieces(word: str, size: int, width: int) -> list[NDArray[np.float32]]:
    """The word, in halves if it is too wide."""
    if len(word) == 1 or (len(word) * size < 8 * width and _word(word, size).shape[1] <= width):
        return [_word(word, size)[:, :width]]
    middle = len(word) // 2
    return _pieces(word[:middle], size, width) + _pieces(word[middle:], size, width)


@lru_cache(maxsize=2048)
def _word(word: str, size: int) -> NDArray[np.float32]:
    """Fill the letters' outlines by counting crossings along each row."""
    edges = (_outline(word) * (1, -1) + (0, _BASELINE)) * size * _FINE
    height, width = round(_LINE * size), int(edges[..., 0].max(initial=0) / _FINE) + 2
    (x0, y0), (x1, y1) = edges.transpose(1, 2, 0)
    rows = np.arange(height * _FINE)[:, None] + 0.5
    row, edge = np.nonzero((y0 <= rows) != (y1 <= rows))
    x = x0[edge] + (row + 0.5 - y0[edge]) * (x1 - x0)[edge] / (y1 - y0)[edge]
    winding = np.zeros((height * _FINE, width * _FINE), dtype=np.int32)
    np.add.at(winding, (row, np.rint(x).astype(int).clip(0)), np.where(y1 > y0, 1, -1)[edge])
    inside = winding.cumsum(axis=1) != 0
    return inside.reshape(height, _FINE, width, _FINE).mean(axis=(1, 3), dtype=np.float32)


def _outline(word: str) -> NDArray[np.float32]:
    """Directed edges (n, 2, 2) of the word at size 1."""
    with scratch() as space:
        fonts = set(bpy.data.fonts)
        curve: Any = bpy.data.curves.new("Mien text", "FONT")
        space.made += set(bpy.data.fonts) - fonts  # the built-in one is loaded for the first text
        obj = space.add("Mien text", curve)
        curve.body = word.encode(errors="replace").decode()
        curve.fill_mode, curve.resolution_u = "NONE", 4
        folder = bpy.utils.system_resource("DATAFILES", path="fonts")  # type: ignore[attr-defined]
        face = Path(folder) / "Inter.woff2"
        # Only the built-in font falls back to other fonts for the scripts that it lacks.
        if face.is_file() and not _BEYOND_INTER.search(word):
            curve.font, curve.size = space.own(bpy.data.fonts.load(str(face))), 1.4
        mesh = obj.to_mesh()
        points = np.array([vertex.co[:2] for vertex in mesh.vertices], dtype=np.float32).reshape(-1, 2)
        ends = np.array([edge.vertices for edge in mesh.edges], dtype=int).reshape(-1, 2)
        obj.to_mesh_clear()
    return points[ends]
