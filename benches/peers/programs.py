"""The figures, the programs that draw them, and how each is built and run."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

PEERS = Path(__file__).resolve().parent
ROOT = PEERS.parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
OUTPUT = TARGET / "peers"
SECONDS_PER_RUN = 600


@dataclass(frozen=True)
class Scene:
    name: str
    workload: str
    sprites: int
    sheet: str = "walker.png"


@dataclass(frozen=True)
class Figure:
    scene: Scene
    # Without drawing, Mesa's GL driver drops all work, which leaves the cost to the CPU.
    drawn: bool = True


SPECKS = Scene("specks", "specks", 200_000)
WORLD = Scene("world", "world", 1_000_000)
FIGURES = {
    "crowd": Figure(Scene("crowd", "crowd", 20_000)),
    "solid": Figure(Scene("solid", "crowd", 20_000, "solid.png")),
    "specks": Figure(SPECKS),
    "submit": Figure(SPECKS, drawn=False),
    "world": Figure(WORLD, drawn=False),
    "world-drawn": Figure(WORLD),
}


@dataclass(frozen=True)
class Result:
    adapter: str
    frame_ms: float


@dataclass(frozen=True)
class Program:
    key: str
    label: str
    # "gl" or "vulkan", or None for a renderer that uses neither and so has no part in the ratios.
    backend: str | None
    command: tuple[str, ...]
    ours: bool = False
    undrawn_environment: Mapping[str, str] = field(default_factory=dict, compare=False)

    def takes_part(self, figure: Figure) -> bool:
        return figure.drawn or self.backend == "gl"

    def arguments(self, scene: Scene, frames: int, capture: Path | None) -> list[str]:
        if not self.ours:
            values = [scene.workload, str(OUTPUT / "sheets" / scene.sheet), str(scene.sprites), str(frames)]
            return values + ([str(capture)] if capture else [])
        options = [scene.workload, "--json", "--sheet", str(ROOT / "assets/bench" / scene.sheet)]
        options += ["--sprites", str(scene.sprites), "--frames", str(frames)]
        return options + (["--capture", str(capture)] if capture else [])

    def run(self, figure: Figure, frames: int, capture: Path | None = None) -> Result | None:
        """Returns None, and says why, if the program fails."""
        environment = {name: value for name, value in os.environ.items() if name != "GALLIUM_NOOP"}
        if self.backend:
            environment["WGPU_BACKEND"] = self.backend
        if not figure.drawn:
            environment |= {"GALLIUM_NOOP": "1", **self.undrawn_environment}
        command = [*self.command, *self.arguments(figure.scene, frames, capture)]
        try:
            done = subprocess.run(
                command, env=environment, capture_output=True, text=True, timeout=SECONDS_PER_RUN, check=True
            )
            report = json.loads(done.stdout.splitlines()[-1])
            return Result(str(report["adapter"]), float(report["frame_ms"]))
        except subprocess.CalledProcessError as error:
            print(f"{self.label}: {error}\n{error.stderr[-1000:]}", file=sys.stderr)
        except (OSError, subprocess.TimeoutExpired, ValueError, LookupError) as error:
            print(f"{self.label}: {error!r}", file=sys.stderr)
        return None


def output_of(*command: str) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


def build_ours(binary: Path | None) -> list[Program]:
    if binary is None:
        output_of("cargo", "build", "--release", "--locked", "--manifest-path", str(ROOT / "Cargo.toml"))
        binary = TARGET / "release/kineograph"
    command = (str(binary.resolve()), "bench")
    return [
        Program("kineograph-gl", "**kineograph, GL**", "gl", command, ours=True),
        Program("kineograph-vulkan", "**kineograph, Vulkan**", "vulkan", command, ours=True),
    ]


def build_sdl() -> list[Program]:
    binary = str(OUTPUT / "sdl")
    flags = output_of("pkg-config", "--cflags", "--libs", "sdl2", "SDL2_image", "gl").split()
    output_of("cc", "-std=c11", "-O3", str(PEERS / "sdl/main.c"), "-o", binary, *flags, "-lm")
    name = "SDL " + output_of("pkg-config", "--modversion", "sdl2")
    return [
        Program("sdl-copy", f"{name}, GL, RenderCopyF", "gl", (binary, "copy")),
        Program("sdl-geometry", f"{name}, GL, RenderGeometryRaw", "gl", (binary, "geometry")),
        Program("sdl-software", f"{name}, software (not the same picture)", None, (binary, "software")),
    ]


def build_love() -> list[Program]:
    version = output_of("love", "--version").split()[1]
    return [Program("love", f"LÖVE {version}, GL, SpriteBatch", "gl", ("love", str(PEERS / "love")))]


def build_crate(name: str) -> tuple[str, str]:
    """Returns the program, and the version of the crate that it measures."""
    manifest = ("--locked", "--manifest-path", str(PEERS / name / "Cargo.toml"))
    output_of("cargo", "build", "--release", "--examples", *manifest, "--target-dir", str(OUTPUT / name))
    version = output_of("cargo", "pkgid", *manifest, name).rpartition("@")[2]
    return str(OUTPUT / name / "release/examples" / f"peer-{name}"), version


def build_macroquad() -> list[Program]:
    binary, version = build_crate("macroquad")
    # With its threaded context, the no-op driver of Mesa 22.3 crashes in macroquad's buffer updates.
    unthreaded = {"GALLIUM_THREAD": "0"}
    return [Program("macroquad", f"macroquad {version}, GL, Mesh", "gl", (binary,), undrawn_environment=unthreaded)]


def build_bevy() -> list[Program]:
    binary, version = build_crate("bevy")
    return [Program("bevy", f"Bevy {version}, Vulkan, Sprite", "vulkan", (binary,))]


BUILDERS = {"sdl": build_sdl, "love": build_love, "macroquad": build_macroquad, "bevy": build_bevy}
