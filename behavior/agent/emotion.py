"""Valence and arousal in continuous time. The paper gives no constants: these are ours, and unvalidated."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple


class Emotion(NamedTuple):
    """Each from -1 to 1. As a stimulus, each is a change per second."""

    valence: float = 0.0
    arousal: float = 0.0


@dataclass(frozen=True)
class Temperament:
    """How strongly a personality reacts, and how it recovers."""

    baseline: Emotion
    reward: float  # factor on pleasant stimuli
    threat: float  # factor on unpleasant ones, and on arousal
    recovery: float  # per second
    threshold: float  # of arousal, above which stimuli arouse no further

    @classmethod
    def of(cls, traits: Mapping[str, float]) -> "Temperament":
        extraversion, neuroticism = traits.get("extraversion", 0.0), -traits.get("stability", 0.0)
        return cls(
            baseline=Emotion(
                0.15 * extraversion - 0.15 * neuroticism, 0.1 * extraversion - 0.05 * neuroticism
            ),
            reward=1 + 0.3 * extraversion,
            threat=1 + 0.4 * neuroticism,
            recovery=0.2 * 1.5**-neuroticism,
            threshold=0.6 + 0.3 * extraversion,
        )

    def after(self, emotion: Emotion, stimulus: Emotion, seconds: float) -> Emotion:
        """The exact solution of dx/dt = gain·stimulus − recovery·(x − baseline), so any step size will do."""
        gain = self.reward if stimulus.valence > 0 else self.threat
        valence = self._relaxed(emotion.valence, self.baseline.valence, gain * stimulus.valence, seconds)
        arousal = self._aroused(emotion.arousal, self.threat * stimulus.arousal, seconds)
        return Emotion(min(1.0, max(-1.0, valence)), max(-1.0, arousal))

    def _relaxed(self, value: float, baseline: float, push: float, seconds: float) -> float:
        goal = baseline + push / self.recovery
        return goal + (value - goal) * math.exp(-self.recovery * seconds)

    def _aroused(self, arousal: float, push: float, seconds: float) -> float:
        baseline = self.baseline.arousal
        if push <= 0:
            return self._relaxed(arousal, baseline, push, seconds)
        if arousal > self.threshold:  # only decay runs, until it is back at the threshold
            gated = math.log((arousal - baseline) / (self.threshold - baseline)) / self.recovery
            if seconds <= gated:
                return self._relaxed(arousal, baseline, 0.0, seconds)
            arousal, seconds = self.threshold, seconds - gated
        return min(self.threshold, self._relaxed(arousal, baseline, push, seconds))
