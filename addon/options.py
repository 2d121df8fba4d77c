"""Options that several commands share. Each function takes the `add_argument` of a parser or group."""

import argparse
import re
from collections.abc import Callable, Iterable

Add = Callable[..., object]


def named_numbers(text: str) -> dict[str, float]:
    """`name=number` pairs. A comma between digits is a decimal comma."""
    result = {}
    for pair in filter(None, (part.strip() for part in re.split(r"[;,](?!\d)", text.replace("−", "-")))):
        name, _, value = pair.partition("=")
        try:
            result[name.strip().lower()] = float(value.replace(",", "."))
        except ValueError:
            raise argparse.ArgumentTypeError(
                f"'{pair}' is not NAME=NUMBER, such as extraversion=0.5"
            ) from None
    return result


def add_numbers(add: Add, flag: str, summary: str) -> None:
    """`NAME=N,…`, which may be repeated. Read it with `merged`."""
    add(flag, type=named_numbers, action="append", default=[], metavar="NAME=N,…", help=summary)


def merged(given: Iterable[dict[str, float]]) -> dict[str, float]:
    return {name: value for each in given for name, value in each.items()}


def add_personality(add: Add) -> None:
    add("--preset", metavar="NAME|FILE", help="a style, such as high-extraversion")
    add_numbers(add, "--traits", "each from -1 to 1")


def add_armature(add: Add) -> None:
    add("--armature", metavar="NAME", help="which armature, in a file with several")


def add_rate_and_engine(add: Add) -> None:
    add("--fps", type=float, default=30.0, metavar="N", help="frames a second (30)")
    add("--engine", default="fast", type=str.lower, metavar="NAME", help="fast, workbench, eevee or cycles")
