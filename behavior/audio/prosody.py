"""Phrases, syllables and accents from loudness and pitch alone, so in any language."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Final

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ...motion.anatomy import Array
from ..words.word import Word
from .sound import Sound

_RATE: Final = 8000
_STEP: Final = 0.01
_WINDOW: Final = 320  # 40 ms: three periods of a low voice
_PITCH_RANGE: Final = (65, 450)
_VOWEL_BAND: Final = (250, 2800)
_SHORTEST_PAUSE: Final = 0.25
_VOICED: Final = 0.5  # least autocorrelation at the pitch period
_LEAST_RANGE: Final = 8.0  # dB between background and speech; steady noise and hum have less
_SILENCE: Final = 65.0  # dB below the loudest
_DIP: Final = 2.0  # dB that part two syllables


@dataclass(frozen=True)
class Syllable:
    start: float
    peak: float
    accent: float  # how far loudness, pitch and length stand out, in standard deviations


@dataclass(frozen=True)
class Prosody:
    phrases: list[tuple[float, float]]  # the spans between pauses
    syllables: list[Syllable]

    def within(self, start: float, end: float) -> list[Syllable]:
        first, after = (bisect_left(self.syllables, time, key=lambda s: s.peak) for time in (start, end))
        return self.syllables[first:after]

    def accented(self, words: Sequence[Word]) -> list[Word]:
        """`words` with the accent of their strongest syllable, which is taken as the stressed one."""
        result = []
        for word in words:
            best = max(self.within(word.start, word.end), key=lambda s: s.accent, default=None)
            if best is None:
                result.append(replace(word, accent=-1.0))
            else:
                stress = max(word.start, best.start) if word.stress is None else word.stress
                result.append(replace(word, stress=stress, accent=best.accent))
        return result


def analyze(sound: Sound) -> Prosody:
    loudness, pitch, voicing = _contours(sound)
    quietest, top = np.percentile(loudness, [5, 99.5])
    if top - quietest < _LEAST_RANGE:
        return Prosody([], [])
    floor = np.percentile(loudness[loudness > top - _SILENCE], 8)  # the room's noise, not an editor's silence
    floor = floor if top - floor >= _LEAST_RANGE else quietest
    threshold = max(floor + min(9.0, 0.25 * (top - floor)), top - 38)
    # A creaky or whispering voice has no clear pitch, so a loud peak counts without one.
    vocal = (_smooth(voicing, 5) > _VOICED) | (loudness > max(top - 14, threshold + 2))
    nuclei = _nuclei(_smooth(loudness, 7), vocal & (loudness > threshold + 1))
    if not nuclei:
        return Prosody([], [])
    prosody = Prosody(_spans(loudness > threshold), _syllables(nuclei, loudness, pitch, voicing))
    return replace(prosody, phrases=[span for span in prosody.phrases if prosody.within(*span)])


def _contours(sound: Sound) -> tuple[Array, Array, Array]:
    """Every 10 ms: loudness of the vowel band in dB, pitch in semitones, and periodicity from 0 to 1."""
    samples = np.pad(sound.resampled(_RATE).samples, _WINDOW // 2, mode="edge")
    frames = sliding_window_view(samples, _WINDOW)[:: round(_RATE * _STEP)]
    window = np.hanning(_WINDOW)
    hertz = np.fft.rfftfreq(512, 1 / _RATE)
    band = (hertz >= _VOWEL_BAND[0]) & (hertz <= _VOWEL_BAND[1])
    lags = np.arange(_RATE // _PITCH_RANGE[1], _RATE // _PITCH_RANGE[0])
    taper = np.fft.irfft(np.abs(np.fft.rfft(window, 512)) ** 2)
    parts = []
    for first in range(0, len(frames), 4096):  # in blocks, so that an hour of sound needs little memory
        block = frames[first : first + 4096]
        power = np.abs(np.fft.rfft((block - block.mean(axis=1, keepdims=True)) * window, 512)) ** 2
        correlation = np.fft.irfft(power * np.clip((hertz - 50) / 100, 0, 1))
        # Boersma's normalisation by the window's own autocorrelation; short lags win ties between octaves.
        strength = correlation[:, lags] / (correlation[:, :1] + 1e-12) * taper[0] / taper[lags]
        best = np.argmax(strength - 0.06 * np.log2(lags), axis=1)
        level = 10 * np.log10(power[:, band].sum(axis=1) + 1e-7)
        parts.append(
            np.stack([level, 12 * np.log2(_RATE / lags[best]), strength[np.arange(len(best)), best]])
        )
    loudness, pitch, voicing = np.concatenate(parts, axis=1)
    return loudness, pitch, voicing


def _smooth(values: Array, frames: int) -> Array:
    kernel = np.hanning(frames + 2)[1:-1]
    return np.convolve(np.pad(values, frames // 2, mode="edge"), kernel / kernel.sum(), "valid")


def _spans(loud: NDArray[np.bool_]) -> list[tuple[float, float]]:
    edges = np.flatnonzero(np.diff(loud, prepend=False, append=False)).reshape(-1, 2) * _STEP
    spans: list[tuple[float, float]] = []
    for start, end in edges.round(2).tolist():
        if spans and start - spans[-1][1] < _SHORTEST_PAUSE:
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _nuclei(loudness: Array, vocal: NDArray[np.bool_]) -> list[int]:
    """Frames of the voiced loudness peaks that a dip parts from their neighbours."""
    rising = np.diff(loudness, prepend=-np.inf) > 0
    peaks = np.flatnonzero(rising & ~np.roll(rising, -1) & vocal)
    kept: list[int] = []
    for peak in peaks.tolist():
        if not kept or loudness[kept[-1] : peak].min() < min(loudness[kept[-1]], loudness[peak]) - _DIP:
            kept.append(peak)
        elif loudness[peak] > loudness[kept[-1]]:
            kept[-1] = peak
    return kept


def _syllables(nuclei: list[int], loudness: Array, pitch: Array, voicing: Array) -> list[Syllable]:
    usual = np.median(pitch[nuclei])
    dips = [a + int(np.argmin(loudness[a:b])) for a, b in pairwise(nuclei)]
    features, starts = [], []
    for peak, first, last in zip(nuclei, [0, *dips], [*dips, len(loudness) - 1], strict=True):
        first, last = max(first, peak - 25), min(last, peak + 25)
        vowel = first + np.flatnonzero(loudness[first : last + 1] >= loudness[peak] - 8)
        voiced = vowel[(voicing[vowel] > _VOICED) & (np.abs(pitch[vowel] - usual) < 11)]
        height = np.percentile(pitch[voiced], 70) if len(voiced) else usual
        features.append((loudness[peak], height, np.log(min(len(vowel), 25))))
        starts.append(max(first, vowel[0] - 5))
    times, values = np.array(nuclei) * _STEP, np.array(features)
    # An accent stands out from its neighbours, since pitch and loudness drift over a sentence.
    near = zip(np.searchsorted(times, times - 1.2), np.searchsorted(times, times + 1.2), strict=True)
    local = np.array([np.median(values[first:after], axis=0) for first, after in near])
    relative = values - 0.75 * local - 0.25 * np.median(values, axis=0)
    scores = (relative / np.maximum(relative.std(axis=0), (1.0, 0.5, 0.1))).clip(-2.5, 2.5) @ (1.0, 1.0, 0.7)
    scores = (scores - scores.mean()) / max(scores.std(), 0.1)
    return [
        Syllable(round(start * _STEP, 2), round(float(time), 2), float(score))
        for start, time, score in zip(map(int, starts), times, scores, strict=True)
    ]
