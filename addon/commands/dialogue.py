"""`mien dialogue`: two storytellers from one script."""

import argparse
from pathlib import Path
from typing import Final

from ...behavior.dialogue import Storyteller, stories, story_file
from ...behavior.take import Take
from .. import options
from ..output import StatusLine, show, warn

_LOOKS: Final = (
    {"clothes": "#b5533c", "build": 0.1, "skin": 0.25},
    {"clothes": "#3f6f9c", "build": 0.55, "skin": 0.6},
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("story", metavar="SCRIPT", help=f"a script with two speakers, or one of {', '.join(stories())}")
    add(
        "-o", "--out", required=True, type=Path, help="a .mp4 or .blend; .bvh, .glb and .fbx give a file each"
    )
    add(
        "--characters",
        nargs=2,
        default=["human", "human"],
        metavar=("A", "B"),
        help="human or mannequin for each, or two armatures of --file",
    )
    add("--file", type=Path, metavar="RIG", help="a .blend or other rig file that holds both characters")
    add(
        "--presets", nargs=2, default=[None, None], metavar=("A", "B"), help="a style's name or file for each"
    )
    add(
        "--traits",
        nargs=2,
        type=options.named_numbers,
        default=[{}, {}],
        metavar=("A", "B"),
        help="NAME=N,… for each, such as extraversion=1 extraversion=-1",
    )
    voices = ["en_US-ljspeech-medium", "en_US-john-medium"]
    add("--voices", nargs=2, default=voices, metavar=("A", "B"), help="a Piper voice for each")
    add("--silent", action="store_true", help="captions instead of voices")
    add("--audio", type=Path, metavar="FILE", help="a recording of both speakers, instead of voices")
    add("--words", type=Path, metavar="FILE", help="word timings for both speakers")
    add("--turns", type=int, metavar="N", help="end after this many turns")
    add("--adapted", action="store_true", help="the last speaker adapts to the other")
    add("--seed", type=int, default=0, help="another seed gives another performance")
    options.add_rate_and_engine(add)


def run(args: argparse.Namespace) -> None:
    same = ("audio", "words", "adapted", "seed", "fps")
    story = Take(script=story_file(args.story), **{name: getattr(args, name) for name in same})
    from ...workflows.dialogue import produce_dialogue

    cast = [
        Storyteller(
            character,
            Take(preset=preset, traits=traits, voice=None if args.silent else voice),
            look if character.lower() == "human" else {},
        )
        for character, preset, traits, voice, look in zip(
            args.characters, args.presets, args.traits, args.voices, _LOOKS, strict=True
        )
    ]
    with StatusLine() as status:
        paths, warnings = produce_dialogue(
            cast, story, args.out, turns=args.turns, file=args.file, engine=args.engine, show=status
        )
    warn(warnings)
    show("\n".join(map(str, paths)))
