#!/usr/bin/env python3
"""Measures a long render of 1080p, beside ffmpeg: benches/long_sequence.py target/release/kineograph

It needs ffmpeg, GNU time and xvfb-run, and about 3 GB in the temporary folder.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

FRAMES = 1200
ROUNDS = 3
PLAY_SECONDS = 20
FFMPEG = ["ffmpeg", "-v", "error"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(command: list[str], wrapper: tuple[str, ...] = ()) -> Cost:
    with tempfile.NamedTemporaryFile("r") as report:
        timed = [*wrapper, "time", "-o", report.name, "-f", "%e %M", *command]
        subprocess.run(timed, check=True, stdout=subprocess.DEVNULL)
        seconds, kibibytes = report.read().split()
    return Cost(float(seconds), int(kibibytes) * 1024 / 1e6)


def show(job: str, cost: Cost) -> None:
    print(f"{job:<44}{cost.seconds:8.2f} s{cost.megabytes:7.0f} MB", flush=True)


def make_frames(root: Path) -> tuple[Path, Path]:
    """A folder of frames, and one of ten times as many, which are links to them."""
    short, long = root / "short", root / "long"
    short.mkdir()
    long.mkdir()
    source = ["-f", "lavfi", "-i", "testsrc2=size=1920x1080:rate=30"]
    output = ["-frames:v", str(FRAMES), "-pix_fmt", "rgba", "-pred", "mixed", "-start_number", "0"]
    subprocess.run([*FFMPEG, *source, *output, str(short / "%05d.png")], check=True)
    for index in range(10 * FRAMES):
        os.link(short / f"{index % FRAMES:05}.png", long / f"{index:05}.png")
    return short, long


def compare_decoding(program: str, folder: Path) -> None:
    ours = [program, "info", str(folder), "--strict"]
    theirs = [*FFMPEG, "-i", str(folder / "%05d.png"), "-f", "null", "-"]
    rounds = [(measure(ours).seconds, measure(theirs).seconds) for _ in range(ROUNDS)]
    our_time, their_time = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"decoding: {FRAMES / our_time:.0f} frames a second, ffmpeg {FRAMES / their_time:.0f}", end="")
    print(f"; {their_time / our_time:.2f}x as fast", flush=True)


def main() -> None:
    program = sys.argv[1]
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        folders = make_frames(root)
        compare_decoding(program, folders[0])
        for folder, count in zip(folders, (FRAMES, 10 * FRAMES), strict=True):
            path, play = str(folder), [program, "play", str(folder), "--fps", "30"]
            show(f"{count} frames: info", measure([program, "info", path]))
            capture = [*play, "--capture", str(root / "a.png"), "--force"]
            show(f"{count} frames: the first picture, to a file", measure(capture))
            window = measure([*play, "--exit-after", str(PLAY_SECONDS)], ("xvfb-run", "-a"))
            show(f"{count} frames: play in a window", window)
            show(f"{count} frames: export to a folder", measure([program, "export", path, "-o", str(root / "out")]))
            shutil.rmtree(root / "out")


if __name__ == "__main__":
    main()
