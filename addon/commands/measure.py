"""`mien measure`: what a rater could see of an animated rig, and its distance from another."""

import argparse

from ...motion.anatomy import SIDES
from ...motion.measures.catalog import MEASURES
from .. import options
from ..output import show, show_json, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="an animated .blend, .glb, .gltf, .vrm, .fbx or .bvh file")
    add("--against", metavar="FILE", help="add the distance between the two files' hand motion")
    add(
        "--side",
        choices=(*SIDES, "both"),
        type=str.lower,
        default="both",
        help="the hands to compare with --against",
    )
    options.add_armature(add)
    add("--json", action="store_true", help="print one JSON object of named numbers")


def run(args: argparse.Namespace) -> None:
    from ...workflows.measuring import measure_file

    warnings: list[str] = []
    measures = measure_file(args.file, args.against, args.side, args.armature, warnings)
    warn(warnings)
    if args.json:
        show_json(measures)
    else:
        show("\n".join(f"{name:<20}{value:>9.4g}  {MEASURES[name].unit}" for name, value in measures.items()))
