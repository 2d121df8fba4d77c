"""When each sync point of one block falls: its references and constraints, then its usual lengths."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import Final
from xml.etree.ElementTree import Element

from ..words.word import LONGEST_SECONDS
from .behaviors import Behavior
from .network import ORIGIN, Budget, Network, Point, Rule, same
from .skipping import Skipped

_SECONDS: Final = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?"
_OFFSET: Final = re.compile(rf"(.*?)([-+]{_SECONDS})?")
_SHORTEST_STROKE: Final = 0.01
_SYNC_NAMES: Final = ("start", "ready", "strokeStart", "stroke", "attackPeak", "strokeEnd", "relax", "end")


@dataclass(eq=False)
class Item:
    """A behaviour or a constraint of a block."""

    element: Element
    name: str
    required: bool
    behavior: Behavior | None = None  # None for a constraint
    recorded_start: float | None = None  # of speech whose time a recording fixes
    problem: Skipped | None = None
    placed: bool = True  # a behaviour that cannot be played still lends its times to others
    times: dict[str, float] = field(default_factory=dict)

    @property
    def rigid(self) -> bool:
        return self.element.tag == "speech"

    def point(self, sync: str) -> Point:
        offsets = self.behavior.offsets if self.behavior else {}
        if sync not in offsets:
            sync = re.sub(r"_(.)", lambda letter: letter[1].upper(), sync)  # the drafts' stroke_start
        if sync not in offsets:
            raise Skipped("IMPOSSIBLE_TO_SCHEDULE", f"'{self.name}' has no sync point '{sync[:40]}'")
        return ((self, "start"), offsets[sync]) if self.rigid else ((self, sync), 0.0)


class Block:
    """`earlier` has the times of earlier blocks' sync points, as block:behavior:sync."""

    def __init__(self, name: str, items: Sequence[Item], start: float, earlier: Mapping[str, float]) -> None:
        self._name, self._items, self._start, self._earlier = name, items, start, earlier
        self._named: dict[str, Item] = {}
        for item in items:
            if item.behavior and item.name and self._named.setdefault(item.name, item) is not item:
                item.behavior.notes.append("its id is used twice, and references mean the first")

    def solve(self, speech_free: float, budget: Budget) -> None:
        """Fill in each item's `times` or `problem`. Speech waits until `speech_free` if it can."""
        while True:  # one item's failure can leave others without their reference
            network = Network(self._start, budget)
            rules = {item: self._add(item, network) for item in self._items if item.placed}
            if all(item.placed for item in rules):
                break
        mentioned = {node for own in rules.values() for rule in own for node, _ in rule}
        behaviors = [(item, item.behavior) for item in rules if item.behavior]
        wishes = {
            item: _usual_lengths(item, behavior.offsets, mentioned, self._start)
            for item, behavior in behaviors
            if not item.rigid
        }
        network = _with_wishes(network, Network(self._start, budget), rules, wishes)
        free: Point = (ORIGIN, speech_free)
        for item, _ in behaviors:
            if item.rigid:
                network.add([(free, item.point("start"))])
                free = item.point("end")
        for item, behavior in behaviors:
            known = [s for s in behavior.offsets if item.rigid or (item, s) in mentioned] or ["start"]
            item.times = _filled(behavior.offsets, {sync: network.time(item.point(sync)) for sync in known})

    def _add(self, item: Item, network: Network) -> list[Rule]:
        """The item's rules, which now hold. If they cannot, it gets a `problem`."""
        try:
            rules = list(self._own_rules(item) if item.behavior else self._constraint_rules(item.element))
            nodes = [node for rule in rules for node, _ in rule]
            if not network.add(_with_order(rules)):
                raise Skipped("IMPOSSIBLE_TO_SCHEDULE", "its times contradict each other or come before 0")
            if any(network.time((node, 0.0)) > LONGEST_SECONDS for node in nodes):
                raise Skipped("IMPOSSIBLE_TO_SCHEDULE", f"it comes after {LONGEST_SECONDS:g} s")
        except Skipped as problem:
            item.problem, item.placed = item.problem or problem, False
            return []
        return rules

    def _own_rules(self, item: Item) -> Iterator[Rule]:
        given = {key.replace("_", "").lower(): value for key, value in item.element.attrib.items()}
        syncs = [
            s for s in _SYNC_NAMES if s.lower() in given and item.behavior and s in item.behavior.offsets
        ]
        if item.recorded_start is not None:
            yield from same(item.point("start"), (ORIGIN, item.recorded_start))
            return
        for sync in syncs[:1] if item.rigid else syncs:  # speech can move, but takes as long as it takes
            yield from same(item.point(sync), self._reference(given[sync.lower()]))

    def _constraint_rules(self, constraint: Element) -> Iterator[Rule]:
        for rule in constraint:
            points = [self._reference(sync.get("ref", "")) for sync in rule.findall("sync")]
            if rule.tag == "synchronize":
                points += [self._reference(rule.attrib["ref"])] if "ref" in rule.attrib else []
                for one, other in pairwise(points):
                    yield from same(one, other)
            elif rule.tag in ("before", "after"):
                limit = self._reference(rule.get("ref", ""))
                yield from ((limit, point) if rule.tag == "after" else (point, limit) for point in points)
            else:
                raise Skipped("PARSING_FAILURE", f"there is no constraint <{rule.tag}>")

    def _reference(self, text: str) -> Point:
        text = "".join(text.split())
        if re.fullmatch(rf"[-+]?{_SECONDS}", text):
            return ORIGIN, self._start + float(text)
        try:
            return self._sync_point(text)  # an id may itself end like an offset, as mark-1 does
        except Skipped:
            parts = _OFFSET.fullmatch(text)
            if parts is None or parts[2] is None:
                raise
            node, offset = self._sync_point(parts[1])
            return node, offset + float(parts[2])

    def _sync_point(self, path: str) -> Point:
        owner, _, sync = path.rpartition(":")
        item = self._named.get(owner) or self._named.get(owner.removeprefix(f"{self._name}:"))
        if item and item.placed:
            return item.point(sync)
        if owner in ("bml", self._name) and sync in ("start", "globalStart"):
            return ORIGIN, self._start
        if path in self._earlier:
            return ORIGIN, self._earlier[path]
        state = "was skipped" if item else "does not exist"
        raise Skipped("IMPOSSIBLE_TO_SCHEDULE", f"it refers to '{path[:60]}', which {state}")


def _in_order(item: Item) -> list[Rule]:
    if item.rigid or item.behavior is None:
        return []
    rules = [(item.point(one), item.point(other)) for one, other in pairwise(item.behavior.offsets)]
    if item.element.tag == "gesture" and "strokeEnd" in item.behavior.offsets:
        rules.append((((item, "strokeStart"), _SHORTEST_STROKE), item.point("strokeEnd")))
    return rules


def _with_order(rules: Sequence[Rule]) -> list[Rule]:
    """`rules`, and those that keep the sync points of their behaviours in order."""
    items = dict.fromkeys(node[0] for rule in rules for node, _ in rule if isinstance(node, tuple))
    return [*rules, *(rule for item in items for rule in _in_order(item))]


def _usual_lengths(
    item: Item, offsets: Mapping[str, float], mentioned: Set[object], start: float
) -> list[Rule]:
    known = [sync for sync in offsets if (item, sync) in mentioned] or ["start"]
    wishes: list[Rule] = [((ORIGIN, start + offsets[known[0]]), item.point(known[0]))]
    for one, other in pairwise(known):
        wishes += same(((item, one), offsets[other] - offsets[one]), item.point(other))
    return wishes


def _with_wishes(
    solved: Network, empty: Network, rules: Mapping[Item, list[Rule]], wishes: Mapping[Item, list[Rule]]
) -> Network:
    """The `solved` rules with each wish that they allow."""
    # Granting wishes on the way gives the same times unless a later rule objects, and it spares moving
    # the whole rest of a chain for each of them.
    for item, own in rules.items():
        if not empty.add(_with_order(own)):
            break
        for wish in wishes.get(item, ()):
            empty.add([wish])
    else:
        return empty
    for wish in chain.from_iterable(wishes.values()):
        solved.add([wish])
    return solved


def _filled(offsets: Mapping[str, float], known: Mapping[str, float]) -> dict[str, float]:
    """Times for all sync points. Spare time between two known ones goes into a hold; a lack is shared."""
    names = list(offsets)
    first, *_ = known
    *_, last = known
    times = {
        name: max(0.0, known[first] + offsets[name] - offsets[first]) for name in names[: names.index(first)]
    }
    for one, other in pairwise(known):
        between = names[names.index(one) + 1 : names.index(other) + 1]
        usual, actual = offsets[other] - offsets[one], known[other] - known[one]
        hold = next((name for name in ("relax", "strokeStart") if name in between), None)
        for name in between:
            if hold and actual >= usual:
                held = between.index(name) >= between.index(hold)
                times[name] = known[one] + offsets[name] - offsets[one] + held * (actual - usual)
            else:
                times[name] = known[one] + actual * (offsets[name] - offsets[one]) / (usual or 1.0)
    times |= {name: known[last] + offsets[name] - offsets[last] for name in names[names.index(last) :]}
    return {name: round(time, 4) for name, time in {**times, **known}.items()}
