"""A <speech> element: its words, and the sync marks between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from ..words.estimate import estimate
from ..words.word import LONGEST_SECONDS, Word, split_words
from .skipping import Skipped, number

_MARKS = ("sync", "tm", "mark")
_NOT_SPOKEN = ("description", "pitchaccent", "boundary")


@dataclass(frozen=True)
class _Mark:
    name: str
    word: int  # how many words come before it
    closing: bool  # written against the end of a word, so it marks that end and not the next start
    time: float | None


@dataclass(frozen=True)
class Utterance:
    texts: tuple[str, ...]
    marks: tuple[_Mark, ...]

    def estimated(self) -> list[Word]:
        """The words from the utterance's own second 0, at the times that its marks give where they do."""
        timed = [(mark.word, mark.time) for mark in self.marks if mark.time is not None]
        starts = {0: 0.0} | {word: time for word, time in timed if word < len(self.texts)}
        return estimate(self.texts, starts, {word - 1: time for word, time in reversed(timed) if word})

    def offsets(self, words: Sequence[Word]) -> dict[str, float]:
        end = words[-1].end if words else 0.0
        marks = {}
        for mark in self.marks:
            if mark.closing and mark.word:
                marks[mark.name] = words[mark.word - 1].end
            else:
                marks[mark.name] = words[mark.word].start if mark.word < len(words) else end
        return {"start": 0.0, **marks, "end": end}


def utterance(speech: Element) -> Utterance:
    body = speech.find("text")
    text = ""
    places = []
    for piece in _pieces(speech if body is None else body):
        if isinstance(piece, str):
            text += piece
        else:
            closing = bool(text[-1:].strip()) and not (piece.tail or " ")[0].isalnum()
            places.append((piece, len(text), closing))
            text += " " * (piece.tail or "")[:1].isalnum()
    texts = tuple(split_words(text if text.strip() else speech.get("text", "")))
    marks = []
    count = read = 0
    for element, place, closing in places:
        count, read = count + len(split_words(text[read:place])), place
        try:
            time = number(element, "time", (0, LONGEST_SECONDS)) if "time" in element.attrib else None
        except Skipped:  # the mark still has its place among the words
            time = None
        marks.append(
            _Mark(element.get("id") or element.get("name", ""), min(count, len(texts)), closing, time)
        )
    return Utterance(texts, tuple(marks))


def _pieces(element: Element) -> Iterator[str | Element]:
    yield element.text or ""
    for child in element:
        if child.tag in _MARKS:
            yield child
        elif child.tag not in _NOT_SPOKEN:
            yield from _pieces(child)
        yield child.tail or ""
