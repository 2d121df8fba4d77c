"""Operations on a whole surface's connectivity."""

import numpy as np
from numpy.typing import NDArray

from ....motion.anatomy import Array
from ..surface import Surface

Indices = NDArray[np.int64]


def weld(surface: Surface) -> Surface:
    """Merge points that coincide, and drop those that no face uses."""
    used = np.unique(np.concatenate(surface.faces))
    places = np.round(surface.points[used] * 1e7).astype(np.int64)
    _, first, merged = np.unique(places, axis=0, return_index=True, return_inverse=True)
    number = dict(zip(used.tolist(), merged.ravel().tolist(), strict=True))
    keep = used[first]
    return Surface(
        surface.points[keep],
        [tuple(number[corner] for corner in face) for face in surface.faces],
        surface.paint[keep],
        {bone: _means(merged.ravel(), weight[used, None])[:, 0] for bone, weight in surface.weights.items()},
        {name: offsets[keep] for name, offsets in surface.shapes.items()},
    )


def _means(groups: Indices, values: Array) -> Array:
    sums = np.stack([np.bincount(groups, column) for column in values.T], axis=1)
    return sums / np.maximum(np.bincount(groups), 1)[:, None]


def _edges(surface: Surface) -> tuple[Indices, Indices, Indices]:
    """For each face corner: its point, the next point around the face, and the number of that edge."""
    start = np.concatenate(surface.faces)
    end = np.concatenate([(*face[1:], face[0]) for face in surface.faces])
    keys = np.minimum(start, end) * len(surface.points) + np.maximum(start, end)
    return start, end, np.unique(keys, return_inverse=True)[1]


def border(surface: Surface) -> list[int]:
    """The loop of points around the surface's one opening, in the direction that `band` continues."""
    start, end, edge = _edges(surface)
    lone = np.bincount(edge)[edge] == 1
    following = dict(zip(end[lone].tolist(), start[lone].tolist(), strict=True))
    loop = [min(following)]
    while following[loop[-1]] != loop[0]:
        loop.append(following[loop[-1]])
    return loop


def subdivide(surface: Surface) -> Surface:
    """One Catmull-Clark step, applied to points, colours and weights alike. Borders stay in place."""
    values = np.column_stack([surface.points, surface.paint, *surface.weights.values()])
    start, end, edge = _edges(surface)
    sizes = np.array([len(face) for face in surface.faces])
    face = np.repeat(np.arange(len(sizes)), sizes)
    lone = np.bincount(edge) == 1

    centres = _means(face, values[start])
    halves = (values[start] + values[end]) / 2
    middles = _means(edge, np.where(lone[edge, None], halves, (halves + centres[face]) / 2))
    valence = np.bincount(start)[:, None]
    corners = (_means(start, centres[face] + 2 * halves) + (valence - 3) * values) / valence
    corners[start[lone[edge]]] = values[start[lone[edge]]]

    first = (np.cumsum(sizes) - sizes)[face]
    before = edge[first + (np.arange(len(face)) - first - 1) % sizes[face]]
    count = len(values)
    quads = np.stack([start, count + edge, count + len(middles) + face, count + before], axis=1)
    fine = np.concatenate([corners, middles, centres])
    weights = dict(zip(surface.weights, fine[:, 6:].T, strict=True))
    return Surface(fine[:, :3], [tuple(quad) for quad in quads.tolist()], fine[:, 3:6], weights)
