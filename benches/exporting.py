#!/usr/bin/env python3
"""Measures GIFs beside other encoders, and packed sheets beside their originals.

    benches/exporting.py target/release/kineograph [ATLAS...]

It needs Pillow, ffmpeg and gifsicle. It fails if another encoder's GIF is both smaller and closer.
"""

import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageChops, ImageSequence, ImageStat

ASSETS = Path(__file__).parent.parent / "assets"
FRAME_MS = 100
Encoder = Callable[[Path, Path], None]


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def scenes() -> dict[str, list[Image.Image]]:
    fox = [Image.open(ASSETS / f"fox/{number}.png").convert("RGBA") for number in range(1, 23)]
    down = Image.linear_gradient("L").resize(fox[0].size)
    across = Image.linear_gradient("L").rotate(90).resize(fox[0].size)
    channels = [down.point(lambda v: 60 + v * 0.7), across.point(lambda v: 110 + v * 0.3), ImageChops.invert(down)]
    gradient = Image.merge("RGB", channels).convert("RGBA")
    flat = Image.new("RGBA", fox[0].size, "#87b5d9")
    small = [Image.alpha_composite(flat, frame).convert("RGB").reduce(8) for frame in fox]
    palette = small[0].quantize(16)
    blocks = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in small]
    return {
        "The fox over flat colour": [Image.alpha_composite(flat, frame) for frame in fox],
        "The fox over a gradient": [Image.alpha_composite(gradient, frame) for frame in fox],
        "Pixel art": [frame.resize((4 * frame.width, 4 * frame.height), Image.Resampling.NEAREST) for frame in blocks],
    }


def ffmpeg(generate: str, use: str) -> Encoder:
    graph = f"split[a][b];[a]palettegen={generate}[p];[b][p]paletteuse={use}"
    rate = str(1000 / FRAME_MS)
    return lambda frames, gif: run("ffmpeg", "-framerate", rate, "-i", frames / "%d.png", "-lavfi", graph, gif)


def pillow(frames: Path, gif: Path) -> None:
    first, *rest = (Image.open(path) for path in sorted(frames.iterdir(), key=lambda path: int(path.stem)))
    first.save(gif, save_all=True, append_images=rest, duration=FRAME_MS, loop=0, optimize=True)


def gifsicle(encoder: Encoder, *options: str) -> Encoder:
    def encode(frames: Path, gif: Path) -> None:
        encoder(frames, gif)
        run("gifsicle", "--batch", "-O3", *options, gif)

    return encode


def encoders(program: str) -> dict[str, Encoder]:
    undithered = ffmpeg("stats_mode=full", "dither=none:diff_mode=rectangle")
    return {
        "kineograph": lambda frames, gif: run(program, "export", frames, "-o", gif),
        "kineograph --dither": lambda frames, gif: run(program, "export", frames, "--dither", "-o", gif),
        "ffmpeg, palettegen": ffmpeg("stats_mode=full", "dither=sierra2_4a"),
        "ffmpeg, undithered": undithered,
        "ffmpeg, a palette a frame": ffmpeg("stats_mode=single", "dither=none:new=1"),
        "Pillow": pillow,
        "gifsicle -O3, of ffmpeg's undithered": gifsicle(undithered),
        "gifsicle -O3, of Pillow's": gifsicle(pillow),
        "gifsicle -O3 --lossy=30": gifsicle(undithered, "--lossy=30"),
    }


def error_of(gif: Path, frames: list[Image.Image]) -> float:
    """The root mean square of the differences in red, green and blue, from 0 to 255."""
    shown: list[Image.Image] = []
    for frame in ImageSequence.Iterator(Image.open(gif)):
        shown += [frame.convert("RGB")] * (frame.info["duration"] // FRAME_MS)
    differences = (ImageChops.difference(one, other.convert("RGB")) for one, other in zip(shown, frames, strict=True))
    return math.sqrt(sum(rms**2 for it in differences for rms in ImageStat.Stat(it).rms) / (3 * len(frames)))


def compare_gifs(program: str, root: Path) -> bool:
    """Returns whether no other encoder is both smaller and closer."""
    is_undominated = True
    for scene, frames in scenes().items():
        folder = root / scene
        folder.mkdir()
        for number, frame in enumerate(frames, 1):
            frame.convert("RGB").save(folder / f"{number}.png")
        print(f"\n{scene}, {frames[0].width}x{frames[0].height}")
        results = []
        for index, (name, encode) in enumerate(encoders(program).items()):
            gif, start = root / f"{scene} {index}.gif", time.perf_counter()
            encode(folder, gif)
            seconds = time.perf_counter() - start
            results.append((gif.stat().st_size, error_of(gif, frames)))
            print(f"  {name:<40}{results[-1][0] / 1000:7.1f} kB  error {results[-1][1]:5.2f}{seconds:7.2f} s")
        is_undominated &= not any(size < results[0][0] and error <= results[0][1] for size, error in results)
    return is_undominated


def compare_fitting(program: str, root: Path) -> bool:
    """Asks for the size of each of gifsicle's lossy files. Returns whether none is both smaller and closer."""
    is_undominated = True
    undithered = ffmpeg("stats_mode=full", "dither=none:diff_mode=rectangle")
    for scene, frames in scenes().items():
        folder = root / scene
        print(f"\n{scene}, with --max-bytes")
        theirs = {}
        for colors in (256, 128, 64, 32, 16):
            for loss in (20, 30, 80, 200):
                gif = root / f"{scene} {colors} {loss}.gif"
                fewer = [f"--colors={colors}"] if colors < 256 else []
                gifsicle(undithered, f"--lossy={loss}", *fewer)(folder, gif)
                theirs[colors, loss] = (gif.stat().st_size, error_of(gif, frames))
        for setting in ((256, 30), (64, 80), (16, 200)):
            limit = theirs[setting][0]
            gif, start = root / f"{scene} {limit}.gif", time.perf_counter()
            run(program, "export", folder, "--max-bytes", str(limit), "--force", "-o", gif)
            seconds = time.perf_counter() - start
            size, error = gif.stat().st_size, error_of(gif, frames)
            best = min(other for other_size, other in theirs.values() if other_size <= limit)
            errors = f"error {error:5.2f}, gifsicle's least {best:5.2f}"
            print(f"  {limit / 1000:7.1f} kB:{size / 1000:7.1f} kB  {errors}{seconds:7.2f} s")
            is_beaten = any(other_size < size and other < error for other_size, other in theirs.values())
            is_undominated &= size <= limit and not is_beaten
    return is_undominated


def area_of_pages(folder: Path) -> int:
    return sum(math.prod(Image.open(page).size) for page in folder.glob("*.png"))


def compare_packing(program: str, root: Path, atlases: list[Path]) -> None:
    """Each atlas must be in a folder of its own, with its pages."""
    print("\nArea, as a share of the original's, with a padding of 0 and of 1")
    for index, atlas in enumerate(atlases):
        shares = []
        for padding in ("0", "1"):
            folder = root / f"{index} {padding}"
            folder.mkdir()
            run(program, "export", atlas, "--padding", padding, "-o", folder / "x.json")
            shares.append(f"{area_of_pages(folder) / area_of_pages(atlas.parent):7.1%}")
        print(f"  {atlas.parent.name:<30}{''.join(shares)}")


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    program, *atlases = sys.argv[1:]
    with tempfile.TemporaryDirectory() as root:
        is_undominated = compare_gifs(program, Path(root))
        is_undominated &= compare_fitting(program, Path(root))
        if atlases:
            compare_packing(program, Path(root), [Path(atlas) for atlas in atlases])
    if not is_undominated:
        sys.exit("Another encoder's GIF is smaller, and at least as close.")


if __name__ == "__main__":
    main()
