"""Giving a text the times of the same speech, which may be spelled or heard a little differently."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Final

from .estimate import estimate
from .word import Word, bare

_PHRASE: Final = 4  # words in a row that mark the same place, if each side has them just once
_PIECE: Final = 100  # the fewest words that are compared at once
_MOST_PAIRS: Final = 1_500_000


def match(texts: Sequence[str], timed: Sequence[Word]) -> tuple[list[Word], float]:
    """`texts` timed like the same words in `timed`, the rest estimated; and the share that was found."""
    written, heard = [bare(text) for text in texts], [bare(word.text) for word in timed]
    found: dict[int, Word] = {}
    starts: dict[int, float] = {}
    ends: dict[int, float] = {}
    for kind, first, after, timed_first, timed_after in _comparison(written, heard):
        if kind == "equal":
            found.update(zip(range(first, after), timed[timed_first:timed_after], strict=True))
        elif kind == "replace":  # spelled another way, such as "20" for "twenty"
            starts[first], ends[after - 1] = timed[timed_first].start, timed[timed_after - 1].end
    starts.update({i: word.start for i, word in found.items()})
    ends.update({i: word.end for i, word in found.items()})
    words = estimate(texts, starts, ends)
    for i, word in found.items():
        words[i] = replace(word, text=texts[i])
    return words, len(found) / max(1, len(texts))


def _comparison(written: list[str], heard: list[str]) -> Iterator[tuple[str, int, int, int, int]]:
    """`SequenceMatcher`'s opcodes, found piece by piece, since its time grows with the square of a length."""
    cuts = [(0, 0)]
    for place in _landmarks(written, heard):
        if place[0] >= cuts[-1][0] + _PIECE:
            cuts.append(place)
    for (first, heard_first), (after, heard_after) in pairwise([*cuts, (len(written), len(heard))]):
        ours, theirs = written[first:after], heard[heard_first:heard_after]
        counts = Counter(theirs)
        # In a long piece, frequent words anchor no match, since comparing all their pairs would take minutes.
        matcher = SequenceMatcher(None, ours, theirs, autojunk=sum(counts[w] for w in ours) > _MOST_PAIRS)
        for kind, start, end, heard_start, heard_end in matcher.get_opcodes():
            yield kind, first + start, first + end, heard_first + heard_start, heard_first + heard_end


def _landmarks(written: list[str], heard: list[str]) -> list[tuple[int, int]]:
    """Where unique phrases start on each side: the longest run of them that is in order on both."""
    in_heard = _unique_phrases(heard)
    places = [(at, in_heard[phrase]) for phrase, at in _unique_phrases(written).items() if phrase in in_heard]
    ends: list[tuple[int, int]] = []  # the last place of the best run of each length
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for place in places:
        length = bisect_left(ends, place[1], key=lambda end: end[1])
        before[place] = ends[length - 1] if length else None
        ends[length : length + 1] = [place]
    run = ends[-1:]
    while run and (earlier := before[run[-1]]):
        run.append(earlier)
    return run[::-1]


def _unique_phrases(words: list[str]) -> dict[tuple[str, ...], int]:
    phrases = [tuple(words[at : at + _PHRASE]) for at in range(len(words) - _PHRASE + 1)]
    counts = Counter(phrases)
    return {phrase: at for at, phrase in enumerate(phrases) if counts[phrase] == 1}
