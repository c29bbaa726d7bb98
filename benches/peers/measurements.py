"""Runs the programs, and holds their times and how far their pictures differ."""

import sys
from dataclasses import dataclass, field
from statistics import median

from figures import Figure, Metric, Scene
from paths import BLED_SHEETS, CAPTURES, SHEETS
from pictures import TOLERANCE, bleed, difference
from programs import Program, Result


@dataclass
class Measurements:
    # The first draws the pictures that the others are compared with.
    programs: list[Program]
    figures: dict[str, Figure]
    # A None in either is a failure.
    differences: dict[tuple[Program, Scene], float | None] = field(default_factory=dict)
    results: dict[tuple[Program, Figure], list[Result | None]] = field(default_factory=dict)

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
                captured = program.run(Figure(scene.for_capture()), 1, path)
                self.differences[program, scene] = difference(reference, path) if captured else None

    def measure(self, rounds: int, frames: int) -> None:
        for number in range(rounds):
            for name, figure in self.figures.items():
                print(f"Round {number + 1} of {rounds}: {name}", file=sys.stderr)
                # Back and forth, so that a machine that speeds up or slows down favours nobody.
                for program in self.programs[:: -1 if number % 2 else 1]:
                    if program.takes_part(figure):
                        self.results.setdefault((program, figure), []).append(program.run(figure, frames))

    def milliseconds(self, program: Program, figure: Figure, metric: Metric) -> float | None:
        """The median of the rounds, unless one of them failed."""
        results = self.results.get((program, figure), [])
        times = [result.times[metric] for result in results if result and metric in result.times]
        return median(times) if times and len(times) == len(results) else None

    def picture_differs(self, program: Program, scene: Scene) -> bool:
        """A failed capture counts as different. A scene that no peer draws is not compared."""
        found = self.differences.get((program, scene), 0)
        return found is None or found > TOLERANCE

    def ours_failed(self) -> bool:
        return any(program.ours and not all(results) for (program, _), results in self.results.items())
