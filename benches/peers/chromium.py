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
from figures import Figure
from paths import BLED_SHEETS, PEERS, TARGET
from programs import SECONDS_PER_RUN, Program, Result

# Where scripts/bench builds ours.
MODULE = TARGET / "web-build/examples/bench.js"
# Each peer's npm package, and its label.
BROWSER_PEERS = {
    "pixi": ("pixi.js", "PixiJS {}, ParticleContainer"),
    "phaser": ("phaser", "Phaser {}, SpriteGPULayer"),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Page(Program):
    requests: IO[bytes]
    replies: IO[bytes]
    backend: str | None = "webgl2"

    def run(self, figure: Figure, frames: int, capture: Path | None = None) -> Result | None:
        scene = figure.scene
        request = {
            "program": self.key,
            "workload": scene.workload,
            "sheet": scene.sheet,
            "sprites": scene.sprites,
            "frames": frames,
            "capture": capture and str(capture),
            "seconds": SECONDS_PER_RUN,
        }
        try:
            self.requests.write(json.dumps(request).encode() + b"\n")
            reply = self.replies.readline().decode() or '{"error": "the driver has exited"}'
            error = json.loads(reply).get("error")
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
    labels = {"kineograph": "kineograph, WebGL2"} if module else {}
    for key, (package, label) in BROWSER_PEERS.items():
        if key in peers:
            labels[key] = label.format(json.loads((packages / package / "package.json").read_text())["version"])
    command = ["node", str(PEERS / "browser/driver.js"), str(BLED_SHEETS), *([str(module.resolve())] if module else [])]
    # The driver exits when its input is closed.
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as driver:
        assert driver.stdin and driver.stdout
        yield [
            Page(key=key, label=label, ours=key == "kineograph", requests=driver.stdin, replies=driver.stdout)
            for key, label in labels.items()
        ]
