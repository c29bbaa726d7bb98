"""Measures kineograph beside its peers, and prints Markdown tables."""

import argparse
import os
import subprocess
import sys
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from builds import BUILDERS, build_ours, current_mesa_environment
from chromium import BROWSER_PEERS, MODULE, open_browser
from figures import BROWSER_FIGURES, BROWSER_TILE_FIGURES, FIGURES, TILE_FIGURES, select
from measurements import Measurements
from paths import CAPTURES, OUTPUT
from programs import Program
from report import print_report

BUILD_ERRORS = (OSError, subprocess.CalledProcessError)


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    # scripts/bench looks for some of the options too, by their whole names.
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__, allow_abbrev=False)
    default_peers = [name for name in BUILDERS if name != "bevy"]

    def defaults(native: Collection[str], browser: Collection[str]) -> str:
        return f"default: {', '.join(native)}; with --browser: {', '.join(browser)}"

    def some_of(option: str, text: str | None, choices: Collection[str], default: Collection[str]) -> list[str]:
        names = list(default) if text is None else text.split(",")
        if unknown := [name for name in names if name not in choices]:
            parser.error(f"argument {option}: {unknown[0]!r} is not one of {', '.join(choices)}")
        return names

    tiles_help = f"There is also tiles, which stands for {', '.join(TILE_FIGURES)}"
    add = parser.add_argument
    add("--browser", action="store_true", help="measure in headless Chromium, on WebGL2 and WebGPU")
    add("--figures", metavar="A,B", help=f"{defaults(FIGURES, BROWSER_FIGURES)}. {tiles_help}")
    add("--peers", metavar="A,B", help=f"{defaults(default_peers, BROWSER_PEERS)}. Only love and phaser draw tiles")
    add("--bevy", action="store_true", help="add Bevy, whose first build takes over 12 minutes of a core")
    add("--current-mesa", action="store_true", help="use conda-forge's Mesa 26, where kineograph runs only on Vulkan")
    add("--card", action="store_true", help="for a graphics card: draw every figure, and run kineograph only on Vulkan")
    add("--rounds", type=count, default=3, metavar="N", help="runs of each program and figure (default: 3)")
    add("--frames", type=count, default=20, metavar="N", help="measured frames in each run (default: 20)")
    add("--sprites", type=count, metavar="N", help="the number of sprites, in place of each figure's own")
    add("--time-limit", type=count, default=600, metavar="S", help="seconds until a run is stopped (default: 600)")
    ours = parser.add_mutually_exclusive_group().add_argument
    ours("--binary", type=Path, metavar="PATH", help="a kineograph (with --browser, a bench.js) that is built already")
    ours("--peers-only", action="store_true", help="leave kineograph out, and compare pictures with the first peer's")
    arguments = parser.parse_args()

    if arguments.binary and not arguments.binary.is_file():
        parser.error(f"argument --binary: there is no file {arguments.binary}")
    if arguments.browser and (arguments.bevy or arguments.current_mesa or arguments.card):
        parser.error("argument --browser: not allowed with --bevy, --current-mesa or --card")
    usual, tiles = (BROWSER_FIGURES, BROWSER_TILE_FIGURES) if arguments.browser else (FIGURES, TILE_FIGURES)
    names = some_of("--figures", arguments.figures, [*usual, "tiles", *tiles], usual)
    names = [each for name in names for each in (tiles if name == "tiles" else [name])]
    arguments.figures = select(usual | tiles, names, arguments.sprites)
    if arguments.card:
        # Only Mesa can be told to drop the drawing.
        arguments.figures = {name: replace(figure, drawn=True) for name, figure in arguments.figures.items()}
    if all(name in tiles for name in names):
        # The others would be built for nothing.
        default_peers = ["love"]
    if arguments.browser:
        arguments.peers = some_of("--peers", arguments.peers, BROWSER_PEERS, BROWSER_PEERS)
    else:
        arguments.peers = some_of("--peers", arguments.peers, BUILDERS, default_peers) + ["bevy"] * arguments.bevy
    return arguments


def build_peers(names: Collection[str]) -> tuple[list[Program], list[str]]:
    """Returns the programs, and the names of the peers that could not be built."""
    programs, missing = [], []
    for name in (name for name in BUILDERS if name in names):
        try:
            programs += BUILDERS[name]()
        except BUILD_ERRORS as error:
            print(f"Cannot build {name}: {error}", file=sys.stderr)
            missing.append(name)
    return programs, missing


def main() -> int:
    arguments = parse_arguments()
    OUTPUT.mkdir(parents=True, exist_ok=True)
    missing: list[str] = []
    with ExitStack() as stack:
        try:
            if arguments.browser:
                module = None if arguments.peers_only else arguments.binary or MODULE
                programs = stack.enter_context(open_browser(module, arguments.peers))
            else:
                programs = [] if arguments.peers_only else build_ours(arguments.binary)
                peers, missing = build_peers(arguments.peers)
                programs += peers
                # After the builds, so that the compilers do not load its libraries.
                if arguments.current_mesa:
                    os.environ.update(current_mesa_environment())
                # wgpu finds no GL adapter in that Mesa, which lacks OpenGL ES, and cannot draw on NVIDIA's.
                if arguments.current_mesa or arguments.card:
                    programs = [each for each in programs if not (each.ours and each.backend == "gl")]
        except BUILD_ERRORS as error:
            print(f"Cannot build: {error}", file=sys.stderr)
            return 1
        scenes = [figure.scene for figure in arguments.figures.values()]
        programs = [program for program in programs if any(map(program.draws, scenes))]
        if not programs:
            print("There is no program that draws these figures.", file=sys.stderr)
            return 1
        run = Measurements(programs, arguments.figures, arguments.time_limit)
        run.check_pictures()
        run.measure(arguments.rounds, arguments.frames)
    print(f"The captures are in {CAPTURES}\n", file=sys.stderr)

    rounds, frames = arguments.rounds, arguments.frames
    print(f"Median milliseconds a frame (interleaved rounds: {rounds}; frames in each: {frames}).\n")
    print_report(run, browser=arguments.browser)
    if missing:
        print(f"- Left out, since they could not be built: {', '.join(missing)}")
    return int(run.ours_failed())


if __name__ == "__main__":
    sys.exit(main())
