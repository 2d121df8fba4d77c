"""What words mean to a gesturing speaker: one data file a language."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from ...presets.errors import MienError, suggest
from ...presets.files import MEGABYTE, bundled_files, read_json
from ..words.word import bare

VERSION: Final = 1
_LEAST_SHARE: Final = 0.2  # of function words, in a text of that language; running English has about half
_TOO_SHORT_TO_TELL: Final = 8


@dataclass(frozen=True)
class Language:
    """The default value stands for a language without rules, whose speech gets beats."""

    code: str = ""
    function_words: frozenset[str] = frozenset()  # never carry a beat
    conjunctions: frozenset[str] = frozenset()  # close a list
    question_words: frozenset[str] = frozenset()
    phrases: dict[tuple[str, ...], tuple[str, float]] = field(default_factory=dict)  # to meaning and weight
    preferred: dict[str, str] = field(default_factory=dict)  # a word's own gesture among those of its meaning

    def meaning_at(self, words: Sequence[str], index: int) -> tuple[str, float, int] | None:
        """Meaning, weight and length of the longest phrase that starts at `index` of bare `words`."""
        for length in range(min(4, len(words) - index), 0, -1):
            if found := self.phrases.get(tuple(words[index : index + length])):
                return *found, length
        return None


def load_language(name: str) -> Language:
    """A bundled language by its code, or a rules file."""
    bundled = bundled_files("languages", ".json")
    if name not in bundled and not name.lower().endswith(".json"):
        raise MienError(
            f"There are no rules for language '{name}'. {suggest(name, bundled)} Or give a .json file."
        )
    path = bundled.get(name, Path(name))
    data = read_json(path, 4 * MEGABYTE)
    try:
        if data["version"] != VERSION:
            raise MienError(f"{path}: rules of version {data['version']}; this Mien reads version {VERSION}.")
        lists = (frozenset(map(bare, data[key].split())) for key in ("function", "conjunctions", "questions"))
        phrases = {
            tuple(map(bare, phrase.split())): (meaning, float(rule["weight"]))
            for meaning, rule in data["meanings"].items()
            for phrase in rule["words"].split(",")
        }
        prefer = data.get("prefer", {})
        preferred = {bare(word): name for name, words in prefer.items() for word in words.split()}
        return Language(path.stem, next(lists), next(lists), next(lists), phrases, preferred)
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise MienError(
            f"{path}: not a rules file ({error!r}). Start from a copy of {bundled['en']}."
        ) from error


def detect_language(texts: Sequence[str]) -> Language:
    """The bundled language whose function words fill the text, or else one without rules."""
    words = [bare(text) for text in texts]

    def share(language: Language) -> float:
        return sum(word in language.function_words for word in words) / max(1, len(words))

    best = max(map(load_language, bundled_files("languages", ".json")), key=share)
    brief = len(words) < _TOO_SHORT_TO_TELL and all(word.isascii() for word in words)
    return best if brief or share(best) >= _LEAST_SHARE else Language()
