"""The programs that run in a browser, through browser/driver.js."""

import json
import subprocess
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from builds import fetch
from figures import Figure, Scene
from paths import BLED_SHEETS, PEERS, TARGET
from programs import Program, Result, TimeLimitError

# Where scripts/bench builds ours.
MODULE = TARGET / "web-build/examples/bench.js"
SPRITES, TILES = ("busy", "drift"), ("tiles",)
BOTH_BACKENDS = ("webgl2", "webgpu")
BACKEND_LABELS = {"webgl2": "WebGL2", "webgpu": "WebGPU"}


@dataclass(frozen=True)
class Module:
    """A program in browser/page."""

    name: str
    label: str
    workloads: Collection[str]
    backends: Collection[str] = ("webgl2",)


OURS = Module("kineograph", "kineograph", SPRITES + TILES, BOTH_BACKENDS)
FLOOR = Module("floor", "wgpu alone, one quad (not the same picture)", SPRITES + TILES, BOTH_BACKENDS)
# Each peer's npm package, and its programs.
BROWSER_PEERS = {
    "pixi": ("pixi.js", [Module("pixi", "PixiJS {}, ParticleContainer", SPRITES, BOTH_BACKENDS)]),
    "phaser": (
        "phaser",
        [
            Module("phaser", "Phaser {}, SpriteGPULayer", SPRITES),
            Module("phaser-tiles", "Phaser {}, TilemapGPULayer", TILES),
        ],
    ),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Page(Program):
    requests: IO[bytes]
    replies: IO[bytes]
    module: Module
    webgpu: bool

    def draws(self, scene: Scene) -> bool:
        return scene.workload in self.module.workloads

    def run(self, figure: Figure, frames: int, seconds: int, capture: Path | None = None) -> Result | None:
        scene = figure.scene
        request = {
            "program": self.module.name,
            "webgpu": self.webgpu,
            "workload": scene.workload,
            "sheet": scene.sheet,
            "sprites": scene.sprites,
            "zoom": scene.zoom or 1,
            "frames": frames,
            "capture": capture and str(capture),
            "seconds": seconds,
        }
        try:
            self.requests.write(json.dumps(request).encode() + b"\n")
            reply = self.replies.readline().decode() or '{"error": "the driver has exited"}'
            fields = json.loads(reply)
            if fields.get("timed_out"):
                raise TimeLimitError
            error = fields.get("error")
            if error is None:
                return Result.parse(reply)
        except (OSError, ValueError, LookupError, TypeError) as failure:
            error = repr(failure)
        print(f"{self.key}: {error}", file=sys.stderr)
        return None


@contextmanager
def open_browser(module: Path | None, peers: Collection[str]) -> Iterator[list[Program]]:
    """Starts one Chromium for all the programs. Without a module, kineograph is not among them."""
    packages = fetch("browser")
    modules = [OURS, FLOOR] if module else []
    for name, (package, programs) in BROWSER_PEERS.items():
        if name in peers:
            version = json.loads((packages / package / "package.json").read_text())["version"]
            modules += [replace(program, label=program.label.format(version)) for program in programs]
    command = ["node", str(PEERS / "browser/driver.js"), str(BLED_SHEETS), *([str(module.resolve())] if module else [])]
    # The driver exits when its input is closed.
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as driver:
        assert driver.stdin and driver.stdout
        yield [
            Page(
                key=f"{each.name}-{backend}",
                label=f"{each.label}, {BACKEND_LABELS[backend]}",
                # A game in a page competes with the peers on either back end.
                backend=None if each is FLOOR else "browser",
                ours=each is OURS,
                module=each,
                webgpu=backend == "webgpu",
                requests=driver.stdin,
                replies=driver.stdout,
            )
            for each in modules
            for backend in each.backends
        ]
