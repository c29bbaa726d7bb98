"""The programs that are measured, and how a native one is run."""

import json
import os
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from figures import Figure, Metric, Scene
from paths import BLED_SHEETS, SHEETS

SPRITE_WORKLOADS = ("crowd", "specks", "world", "busy")


class TimeLimitError(Exception):
    """A run was stopped at its time limit."""


@dataclass(frozen=True)
class Result:
    adapter: str
    # Every program gives `frame_ms`.
    times: Mapping[Metric, float]

    @staticmethod
    def parse(line: str) -> "Result":
        report = json.loads(line)
        metrics: list[Metric] = ["frame_ms", *(metric for metric in get_args(Metric) if metric in report)]
        return Result(str(report["adapter"]), {metric: float(report[metric]) for metric in metrics})


@dataclass(frozen=True, eq=False, kw_only=True)
class Program(ABC):
    key: str
    label: str
    # Ratios are within a backend, if we run on it. None is for a renderer that has no part in them.
    backend: str | None
    ours: bool = False
    undrawn_environment: Mapping[str, str] = field(default_factory=dict)

    def draws(self, scene: Scene) -> bool:
        return True

    def takes_part(self, figure: Figure) -> bool:
        return self.draws(figure.scene) and (figure.drawn or self.backend == "gl")

    @abstractmethod
    def run(self, figure: Figure, frames: int, seconds: int, capture: Path | None = None) -> Result | None:
        """Returns None, and says why, if the program fails. Raises `TimeLimitError` after `seconds`."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Native(Program):
    command: tuple[str, ...]

    @abstractmethod
    def arguments(self, scene: Scene, frames: int, capture: Path | None) -> list[str]: ...

    def run(self, figure: Figure, frames: int, seconds: int, capture: Path | None = None) -> Result | None:
        environment = {name: value for name, value in os.environ.items() if name != "GALLIUM_NOOP"}
        if self.backend:
            environment["WGPU_BACKEND"] = self.backend
        if not figure.drawn:
            environment |= {"GALLIUM_NOOP": "1", **self.undrawn_environment}
        command = [*self.command, *self.arguments(figure.scene, frames, capture)]
        try:
            done = subprocess.run(
                command, env=environment, capture_output=True, errors="replace", timeout=seconds, check=True
            )
            return Result.parse(done.stdout.splitlines()[-1])
        except subprocess.CalledProcessError as error:
            print(f"{self.key}: {error}\n{error.stderr[-1000:]}", file=sys.stderr)
        except subprocess.TimeoutExpired as error:
            raise TimeLimitError from error
        except (OSError, ValueError, LookupError, TypeError) as error:
            print(f"{self.key}: {error!r}", file=sys.stderr)
        return None


@dataclass(frozen=True, eq=False, kw_only=True)
class Kineograph(Native):
    ours: bool = True

    def arguments(self, scene: Scene, frames: int, capture: Path | None) -> list[str]:
        options = ["bench", scene.workload, *scene.options, "--json", "--sheet", str(SHEETS / scene.sheet)]
        options += ["--sprites", str(scene.sprites)] if scene.zoom is None else ["--zoom", str(scene.zoom)]
        options += ["--frames", str(frames)]
        return options + (["--capture", str(capture)] if capture else [])


@dataclass(frozen=True, eq=False, kw_only=True)
class Peer(Native):
    backend: str | None = "gl"
    workloads: Collection[str] = SPRITE_WORKLOADS

    def draws(self, scene: Scene) -> bool:
        return scene.workload in self.workloads and not scene.options

    def arguments(self, scene: Scene, frames: int, capture: Path | None) -> list[str]:
        values = [scene.workload, str(BLED_SHEETS / scene.sheet), str(scene.zoom or scene.sprites), str(frames)]
        return values + ([str(capture)] if capture else [])
