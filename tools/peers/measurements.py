"""Runs the programs, and holds their times and how far their pictures differ."""

import sys
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from figures import Figure, Metric, Scene
from paths import BLED_SHEETS, CAPTURES, SHEETS
from pictures import bleed, difference
from programs import Program, Result, TimeLimitError


@dataclass
class Measurements:
    # The first draws the pictures that the others are compared with.
    programs: list[Program]
    figures: dict[str, Figure]
    # The time limit of each run, with its start and its warm-up.
    seconds: int
    # A None in either is a failure.
    differences: dict[tuple[Program, Scene], float | None] = field(default_factory=dict)
    results: dict[tuple[Program, Figure], list[Result | None]] = field(default_factory=dict)
    timed_out: set[tuple[Program, Figure]] = field(default_factory=set)

    def run(self, program: Program, figure: Figure, frames: int, capture: Path | None = None) -> Result | None:
        """A program that has reached the time limit in a figure is not run on it again."""
        if (program, figure) in self.timed_out:
            return None
        try:
            return program.run(figure, frames, self.seconds, capture)
        except TimeLimitError:
            print(f"{program.key}: stopped after {self.seconds} seconds", file=sys.stderr)
            self.timed_out.add((program, figure))
            return None

    def shared_scenes(self) -> list[Scene]:
        """Those that a peer draws."""
        scenes = dict.fromkeys(figure.scene for figure in self.figures.values())
        return [scene for scene in scenes if any(not each.ours and each.draws(scene) for each in self.programs)]

    def check_pictures(self) -> None:
        CAPTURES.mkdir(parents=True, exist_ok=True)
        for scene in self.shared_scenes():
            print(f"Comparing the pictures of {scene.name}", file=sys.stderr)
            bleed(SHEETS / scene.sheet, BLED_SHEETS / scene.sheet)
            paths = {each: CAPTURES / f"{scene.name}-{each.key}.png" for each in self.programs if each.draws(scene)}
            reference = next(iter(paths.values()))
            for program, path in paths.items():
                path.unlink(missing_ok=True)
                captured = self.run(program, Figure(scene.for_capture()), scene.captured_frames, path)
                found = difference(reference, path, scene.compared_block) if captured else None
                self.differences[program, scene] = found

    def measure(self, rounds: int, frames: int) -> None:
        for number in range(rounds):
            for name, figure in self.figures.items():
                print(f"Round {number + 1} of {rounds}: {name}", file=sys.stderr)
                # Back and forth, so that a machine that speeds up or slows down favours nobody.
                for program in self.programs[:: -1 if number % 2 else 1]:
                    if program.takes_part(figure):
                        self.results.setdefault((program, figure), []).append(self.run(program, figure, frames))

    def milliseconds(self, program: Program, figure: Figure, metric: Metric) -> float | None:
        """The median of the rounds, unless one of them failed."""
        results = self.results.get((program, figure), [])
        times = [result.times[metric] for result in results if result and metric in result.times]
        return median(times) if times and len(times) == len(results) else None

    def picture_differs(self, program: Program, scene: Scene) -> bool:
        """A failed capture counts as different. A scene that no peer draws is not compared."""
        found = self.differences.get((program, scene), 0)
        return found is None or found > scene.tolerance

    def ours_failed(self) -> bool:
        return any(program.ours and not all(results) for (program, _), results in self.results.items())
