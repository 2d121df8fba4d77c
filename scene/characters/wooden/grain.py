"""Wood grain: one picture of growth rings, and where on it each piece is cut from."""

import zlib

import numpy as np

from ....motion.anatomy import Array
from ..surface import smoothstep

_WIDTH, _HEIGHT = 1024, 256
_PALE, _RING = np.array([0.87, 0.71, 0.52]), np.array([0.72, 0.52, 0.34])  # sRGB, like waxed beech
_STAIN = np.array([0.89, 0.83, 0.77])  # darkens the top quarter of the picture, for the ball joints


def _noise(rng: np.random.Generator, across: float, along: float) -> Array:
    """Smooth noise of unit deviation, with about that many waves across and along the picture."""
    u, v = np.fft.rfftfreq(_WIDTH, 1 / _WIDTH), np.fft.fftfreq(_HEIGHT, 1 / _HEIGHT)
    envelope = np.exp(-((u / across) ** 2) - (v[:, None] / along) ** 2)
    noise = np.fft.irfft2(envelope * np.exp(2j * np.pi * rng.random(envelope.shape)))
    return (noise - noise.mean()) / noise.std()


def picture() -> Array:
    """sRGB pixels (height, width, 3), bottom row first, with the grain running up."""
    rng = np.random.default_rng(2016)
    years = np.linspace(0, 46, _WIDTH) + 0.55 * _noise(rng, 9, 1.2) + 0.07 * _noise(rng, 40, 7)
    season = years % 1
    latewood = smoothstep(0.25, 0.85, season) * smoothstep(1.0, 0.85, season)
    dark = 0.2 + latewood * (0.3 + 0.1 * _noise(rng, 30, 2))
    dark += 0.08 * _noise(rng, 8, 1.5) + 0.075 * _noise(rng, 300, 14)
    pixels = _PALE + (_RING - _PALE) * dark[..., None]
    pixels[_HEIGHT * 3 // 4 :] *= _STAIN
    return np.clip(pixels, 0, 1)


def coordinates(points: Array, name: str, stained: bool) -> Array:
    """Texture coordinates for a piece whose grain runs along Y.

    U is the distance from a tree's pith that passes at a slant, so rings cut the surface as they do in
    turned wood, with no seam. `name` picks the place in the log.
    """
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    size = np.ptp(points, axis=0)
    local = points - points.mean(axis=0)
    girth, turn = max(size[0], size[2]), np.pi / 2 + rng.uniform(1.0, 1.3) * rng.choice([-1, 1])
    pith = np.array([np.cos(turn), np.sin(turn)]) * (1.8 * girth + rng.uniform(-0.1, 0.1) * local[:, 1:2])
    radius = np.linalg.norm(local[:, ::2] - pith, axis=1)
    u = (radius - radius.min()) / (0.075 + 1.2 * girth)
    v = (local[:, 1] - local[:, 1].min()) / (0.08 + size[1])
    u, v = u + rng.uniform(0, 1 - u.max()), v + rng.uniform(0, 1 - v.max())
    return np.stack([u, 0.79 + 0.18 * v if stained else 0.03 + 0.68 * v], axis=1)
