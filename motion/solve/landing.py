"""The last centimetres of a contact: the hand's own skin comes to rest on the skin that it touches.

Seen along the place's normal, the touched skin is a map of heights. The hand moves along that normal until
its lowest point meets the map, so it touches and nothing of it is inside.
"""

from collections.abc import Callable, Mapping
from typing import Final

import numpy as np
from numpy.typing import NDArray

from ..anatomy import Array, Side, other
from ..curves import ease, envelope, smoothed
from ..lexicon import OTHER_ARM
from ..rig.body import Body
from ..rig.patches import Patch
from ..rig.transform import STILL, Move
from ..rotations import frame, rotate, transposed
from .contact import is_firm, surface
from .digits import digit_moves
from .reach import Reach

_CELL_CM: Final = 0.6
_CELLS: Final = 80
_PRESS_CM: Final = 0.35  # a map's cell holds its highest point, and skin gives a little
_NEAR: Final = 0.35  # the share of a touch from which the hand is kept above the map
_BATCH: Final = 96
_ROUNDS: Final = 10


def _carriers(body: Body, moves: Mapping[int, Move], rows: NDArray[np.intp]) -> Callable[[int], Move]:
    """Any bone's move at some frames: its own, or that of the nearest driven bone above it."""

    def move_of(bone: int) -> Move:
        while bone >= 0 and bone not in moves:
            bone = body.space.skeleton.parents[bone]
        return moves.get(bone, STILL).at(rows)

    return move_of


def _cells(points: NDArray[np.float32]) -> NDArray[np.intp]:
    """Each point's index in the flattened maps of all frames. Whatever is outside falls on their rims."""
    x, z = (np.clip(points[:, i] / _CELL_CM + _CELLS / 2, 0, _CELLS - 1).astype(np.intp) for i in (0, 2))
    return (np.arange(len(points))[:, None] * _CELLS + x) * _CELLS + z


def _heights(points: NDArray[np.float32]) -> NDArray[np.float32]:
    maps = np.full((len(points), _CELLS, _CELLS), -np.inf, np.float32)
    np.maximum.at(maps.reshape(-1), _cells(points).ravel(), points[:, 1].ravel())
    maps[:, [0, -1]] = maps[:, :, [0, -1]] = -np.inf
    return maps.reshape(-1)


def _sampled(weight: Array, fps: float) -> NDArray[np.intp]:
    """The frames to measure: all of a hand's arrival and leaving, and 15 a second of a steady touch."""
    steady = np.convolve(is_firm(weight), np.ones(3), "full")[1:-1] == 3
    return np.flatnonzero(
        (weight > _NEAR) & (~steady | (np.arange(len(weight)) % max(1, int(fps / 14)) == 0))
    )


def _lift(
    reach: Reach,
    skin: Patch,
    moves: Mapping[int, Move],
    view: Move,
    firm: NDArray[np.bool_],
    rows: NDArray[np.intp],
) -> Array:
    """How far the hand has to rise in `view` at the frames `rows`."""
    body, part = reach.body, reach.at(rows)
    heights = _heights(skin.posed(_carriers(body, moves, rows), view))
    fingers = digit_moves(reach.rig, body.space.heads, part.hand, STILL, reach.life)
    still = Move(np.tile(np.eye(3), (len(rows), 1, 1)), np.zeros((len(rows), 3)))
    fingers = {bone: part.palm.inverse().after(move) for bone, move in part.moves.items()} | fingers
    own = body.hand_skin(reach.side).posed(_carriers(body, fingers, np.arange(len(rows))), still)
    start = part.goal.copy()
    for _ in range(_ROUNDS):
        palm = view.after(part.palm)
        points = palm.turn.astype(np.float32) @ own + palm.shift[..., None].astype(np.float32)
        gaps = (points[:, 1] - heights[_cells(points)]).min(-1) + _PRESS_CM
        gaps = np.where(np.isfinite(gaps), np.where(firm, gaps, np.minimum(gaps, 0)), 0)
        if np.abs(gaps).max() < 0.05:
            break
        part.goal -= np.clip(gaps, -8, 4)[:, None] * view.turn[:, 1]
        part.solve()
    return rotate(view.turn, part.goal - start)[:, 1]


def _land(reach: Reach, name: str, weight: Array, moves: Mapping[int, Move], fps: float) -> None:
    rows, found = _sampled(weight, fps), surface(reach, name, moves)
    if found is None or not len(rows):
        return
    skin = reach.body.touched_skin(reach.side, name)
    if not len(skin) or not len(reach.body.hand_skin(reach.side)):
        return
    normal = np.broadcast_to(found[1], reach.goal.shape)
    middle = reach.spheres()[0].mean(1)
    firm, lifts = is_firm(weight), []
    for some in np.array_split(rows, 1 + len(rows) // _BATCH):
        turn = transposed(frame(normal[some], np.array([0.31, 0.83, -0.46])))
        lifts.append(_lift(reach, skin, moves, Move(turn, -rotate(turn, middle[some])), firm[some], some))
    lift, frames = np.concatenate(lifts), np.arange(len(weight))
    on = firm[rows]
    landed = np.interp(frames, rows[on], lift[on]) if on.any() else np.zeros(len(frames))
    planned = weight * smoothed(landed, 0.025 * fps)
    # On its way, the hand hops over whatever stands up, in one smooth arc.
    needed = np.interp(frames, rows, lift)
    hop = np.where(needed > 0, np.maximum(needed - planned, 0), 0) * ease((weight - _NEAR) / 0.3) * ~firm
    reach.goal += (planned + envelope(hop, 0.08 * fps) * np.sqrt(np.clip(8 - 8 * weight, 0, 1)))[
        :, None
    ] * normal
    reach.solve()


def land(arms: Mapping[Side, Reach], trunk: Mapping[int, Move], fps: float) -> None:
    for side, reach in arms.items():
        for (name, _), weight in reach.motion.touches.items():
            moves = dict(trunk)
            if name in OTHER_ARM:
                # Where the hands meet in the middle, the right one comes to the left one.
                if other(side) not in arms or (name, side) == ("midline", "left"):
                    continue
                held = arms[other(side)]
                moves |= held.moves | digit_moves(
                    held.rig, held.body.space.heads, held.hand, held.palm, held.life
                )
            _land(reach, name, weight, moves, fps)
