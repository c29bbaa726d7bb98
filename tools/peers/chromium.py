"""The programs that run in a browser, through browser/driver.js."""

import json
import subprocess
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from builds import fetch
from figures import Figure, Scene
from paths import BLED_SHEETS, PEERS, TARGET
from programs import Program, Result, TimeLimitError

# Where scripts/bench builds ours.
MODULE = TARGET / "web-build/examples/bench.js"
SPRITES, TILES = ("busy", "drift"), ("tiles",)
# Each peer's npm package, and its programs: a module in browser/page, a label, and the workloads that it draws.
BROWSER_PEERS: dict[str, tuple[str, list[tuple[str, str, Collection[str]]]]] = {
    "pixi": ("pixi.js", [("pixi", "PixiJS {}, ParticleContainer", SPRITES)]),
    "phaser": (
        "phaser",
        [("phaser", "Phaser {}, SpriteGPULayer", SPRITES), ("phaser-tiles", "Phaser {}, TilemapGPULayer", TILES)],
    ),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Page(Program):
    requests: IO[bytes]
    replies: IO[bytes]
    backend: str | None = "webgl2"
    workloads: Collection[str]

    def draws(self, scene: Scene) -> bool:
        return scene.workload in self.workloads

    def run(self, figure: Figure, frames: int, seconds: int, capture: Path | None = None) -> Result | None:
        scene = figure.scene
        request = {
            "program": self.key,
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
    pages: list[tuple[str, str, Collection[str]]] = []
    if module:
        pages.append(("kineograph", "kineograph, WebGL2", SPRITES + TILES))
    for name, (package, programs) in BROWSER_PEERS.items():
        if name in peers:
            version = json.loads((packages / package / "package.json").read_text())["version"]
            pages += [(key, label.format(version), workloads) for key, label, workloads in programs]
    command = ["node", str(PEERS / "browser/driver.js"), str(BLED_SHEETS), *([str(module.resolve())] if module else [])]
    # The driver exits when its input is closed.
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as driver:
        assert driver.stdin and driver.stdout
        yield [
            Page(
                key=key,
                label=label,
                ours=key == "kineograph",
                workloads=workloads,
                requests=driver.stdin,
                replies=driver.stdout,
            )
            for key, label, workloads in pages
        ]
