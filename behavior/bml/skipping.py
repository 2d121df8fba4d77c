"""Leaving out one behaviour, so that the rest of a file still plays."""

import math
from xml.etree.ElementTree import Element


class Skipped(Exception):
    """`kind` is one of the standard's warning types."""

    def __init__(self, kind: str, reason: str) -> None:
        super().__init__(f"{reason} ({kind})")


def number(element: Element, name: str, default: float, least: float, most: float) -> float:
    try:
        value = float(element.get(name, default))
    except ValueError:
        value = math.nan
    if not least <= value <= most:
        raise Skipped("PARSING_FAILURE", f"its {name} must be a number from {least:g} to {most:g}")
    return value
