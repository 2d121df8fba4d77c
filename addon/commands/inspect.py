"""mien inspect: show which bone plays which joint."""

import argparse
from collections.abc import Iterator
from typing import Any

from ...motion.anatomy import SIDES
from .. import options
from ..output import show, show_json, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "rig",
        metavar="RIG",
        help="a .blend, .glb, .gltf, .vrm, .fbx or .bvh file, or hand, mannequin or human",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "--side",
        choices=(*SIDES, "both"),
        type=str.lower,
        help="the side of a lone hand, where the rig does not tell",
    )
    options.add_armature(parser.add_argument)


def run(args: argparse.Namespace) -> None:
    from ...workflows.inspecting import inspect

    report = inspect(args.rig, args.side, args.armature)
    if args.json:
        show_json(report)
        return
    warn(report.pop("warnings"))
    show("\n".join(_lines(report)))


def _lines(report: dict[str, Any], indent: str = "") -> Iterator[str]:
    for joint, bones in report.items():
        if isinstance(bones, dict):
            yield joint
            yield from _lines(bones, "  ")
        else:
            names = ", ".join(bones) if isinstance(bones, list) else bones
            yield f"{indent + joint.replace('_', ' '):<13}{names or '(none)'}"
