"""Measures kineograph beside its peers, and prints a Markdown table."""

import argparse
import os
import platform
import subprocess
import sys
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from pictures import TOLERANCE, bleed, difference
from programs import BUILDERS, FIGURES, OUTPUT, ROOT, Figure, Program, Result, Scene, build_ours

BACKENDS = {"gl": "GL", "vulkan": "Vulkan"}
CAPTURES = OUTPUT / "captures"


@dataclass
class Run:
    programs: list[Program]
    figures: dict[str, Figure]
    # A None in either is a failure.
    differences: dict[tuple[Program, Scene], float | None] = field(default_factory=dict)
    results: dict[tuple[Program, Figure], list[Result | None]] = field(default_factory=dict)

    def scenes(self) -> list[Scene]:
        return list(dict.fromkeys(figure.scene for figure in self.figures.values()))

    def check_pictures(self) -> None:
        """Compares each capture with that of the first program, which is ours."""
        CAPTURES.mkdir(parents=True, exist_ok=True)
        for scene in self.scenes():
            print(f"Comparing the pictures of {scene.name}", file=sys.stderr)
            bleed(ROOT / "assets/bench" / scene.sheet, OUTPUT / "sheets" / scene.sheet)
            paths = [CAPTURES / f"{scene.name}-{program.key}.png" for program in self.programs]
            for program, path in zip(self.programs, paths, strict=True):
                path.unlink(missing_ok=True)
                captured = program.run(Figure(scene), 1, path) and path.exists() and paths[0].exists()
                self.differences[program, scene] = difference(paths[0], path) if captured else None

    def measure(self, rounds: int, frames: int) -> None:
        for number in range(rounds):
            for name, figure in self.figures.items():
                print(f"Round {number + 1} of {rounds}: {name}", file=sys.stderr)
                # Back and forth, so that a machine that speeds up or slows down favours nobody.
                for program in self.programs[:: -1 if number % 2 else 1]:
                    if program.takes_part(figure):
                        self.results.setdefault((program, figure), []).append(program.run(figure, frames))

    def milliseconds(self, program: Program, figure: Figure) -> float | None:
        results = self.results.get((program, figure), [])
        return median(result.frame_ms for result in results if result) if results and all(results) else None

    def same_picture(self, program: Program, scene: Scene) -> bool:
        found = self.differences[program, scene]
        return found is not None and found <= TOLERANCE

    def time_cell(self, program: Program, figure: Figure) -> str:
        if not program.takes_part(figure):
            return ""
        time = self.milliseconds(program, figure)
        if time is None:
            return "crashed"
        digits = 0 if time >= 100 else 1 if time >= 10 else 2 if time >= 1 else 3
        return f"{time:.{digits}f}" + ("" if self.same_picture(program, figure.scene) else " †")

    def ratio_cell(self, backend: str, figure: Figure) -> str:
        times = {
            program: time
            for program in self.programs
            if program.backend == backend
            and self.same_picture(program, figure.scene)
            and (time := self.milliseconds(program, figure))
        }
        ours = next((time for program, time in times.items() if program.ours), None)
        peers = [(time, program.key) for program, time in times.items() if not program.ours]
        if ours is None or not peers:
            return ""
        time, key = min(peers)
        return f"**{time / ours:.2f}x** ({key})"

    def difference_cell(self, program: Program, scene: Scene) -> str:
        found = self.differences[program, scene]
        return "no capture" if found is None else f"{found:.2f}" + ("" if found <= TOLERANCE else " †")

    def print_times(self) -> None:
        figures = self.figures.values()
        rows = [[program.label, *(self.time_cell(program, figure) for figure in figures)] for program in self.programs]
        for backend, name in BACKENDS.items():
            if any(ratios := [self.ratio_cell(backend, figure) for figure in figures]):
                rows.append([f"Fastest peer / kineograph, {name}", *ratios])
        print_table(self.figures, rows)

    def print_differences(self) -> None:
        scenes, others = self.scenes(), self.programs[1:]
        rows = [[program.label, *(self.difference_cell(program, scene) for scene in scenes)] for program in others]
        print_table([scene.name for scene in scenes], rows)

    def print_conditions(self) -> None:
        print(f"- CPU: {processor()}")
        users: dict[str, dict[str, None]] = {}
        ignored = False
        for (program, figure), results in self.results.items():
            for result in filter(None, results):
                users.setdefault(result.adapter, {})[program.key] = None
                ignored |= not figure.drawn and "NOOP" not in result.adapter
        for adapter, keys in users.items():
            print(f"- Adapter of {', '.join(keys)}: {adapter}")
        if ignored:
            print("- This driver ignores GALLIUM_NOOP, so submit and world include the drawing.")
        for program in self.programs:
            for name, value in program.undrawn_environment.items():
                if not all(figure.drawn for figure in self.figures.values()):
                    print(f"- Where nothing is drawn, {program.key} also has {name}={value}.")


def print_table(columns: Collection[str], rows: Iterable[list[str]]) -> None:
    for row in [["", *columns], ["---", *["---:"] * len(columns)], *rows]:
        print(f"| {' | '.join(row)} |")
    print()


def processor() -> str:
    information = Path("/proc/cpuinfo")
    lines = information.read_text().splitlines() if information.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return f"{next(names, platform.machine())}, {os.cpu_count()} logical cores"


def some_of(choices: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = text.split(",")
        if unknown := [name for name in names if name not in choices]:
            raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(choices)}")
        return names

    return parse


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add, figures, peers = parser.add_argument, ",".join(FIGURES), "sdl,love,macroquad"
    add("--figures", type=some_of(FIGURES), default=figures, metavar="A,B", help="default: %(default)s")
    add("--peers", type=some_of(BUILDERS), default=peers, metavar="A,B", help="default: %(default)s")
    add("--bevy", action="store_true", help="add Bevy, whose first build takes over 12 minutes of a core")
    add("--rounds", type=count, default=3, metavar="N", help="runs of each program and figure (default: 3)")
    add("--frames", type=count, default=20, metavar="N", help="measured frames in each run (default: 20)")
    add("--binary", type=Path, metavar="PATH", help="a kineograph to measure, in place of a release build")
    arguments = parser.parse_args()
    if arguments.binary and not arguments.binary.is_file():
        parser.error(f"argument --binary: there is no file {arguments.binary}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    OUTPUT.mkdir(parents=True, exist_ok=True)
    try:
        programs = build_ours(arguments.binary)
        for name, build in BUILDERS.items():
            if name in arguments.peers or (name == "bevy" and arguments.bevy):
                programs += build()
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"Cannot build: {error}", file=sys.stderr)
        return 1

    run = Run(programs, {name: FIGURES[name] for name in arguments.figures})
    run.check_pictures()
    run.measure(arguments.rounds, arguments.frames)
    print(f"The captures are in {CAPTURES}\n", file=sys.stderr)

    print(
        f"Median milliseconds a frame (interleaved rounds: {arguments.rounds}; frames in each: {arguments.frames}).\n"
    )
    run.print_times()
    print("Mean difference per channel, of 255, from kineograph's picture on GL.")
    print(f"† marks one over {TOLERANCE:g}, or unknown, which keeps a time out of the ratios.\n")
    run.print_differences()
    run.print_conditions()
    return int(any(program.ours and not all(results) for (program, _), results in run.results.items()))


if __name__ == "__main__":
    sys.exit(main())
