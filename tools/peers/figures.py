"""What is drawn, and what each figure is compared with."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from pictures import TOLERANCE

# `cpu_ms` ends when the frame has been submitted, and `fill_ms` when the batch has been filled.
Metric = Literal["frame_ms", "cpu_ms", "fill_ms"]


@dataclass(frozen=True)
class Scene:
    name: str
    workload: str
    sprites: int
    sheet: str = "walker.png"
    # More arguments for kineograph. No peer draws a scene that has any.
    options: tuple[str, ...] = ()
    max_captured_sprites: int | None = None
    # The capture is of the last of this many frames, after the warm-up.
    captured_frames: int = 1
    # Only a tile map has one. Its size is fixed, and `sprites` counts its tiles.
    zoom: float | None = None
    # Pictures are compared by the means of squares with this side, in pixels.
    compared_block: int = 1
    tolerance: float = TOLERANCE

    def with_sprites(self, sprites: int | None) -> "Scene":
        return replace(self, sprites=sprites) if sprites and self.zoom is None else self

    def for_capture(self) -> "Scene":
        return replace(self, sprites=min(self.sprites, self.max_captured_sprites or self.sprites))


@dataclass(frozen=True)
class Figure:
    scene: Scene
    # Without drawing, Mesa's GL driver drops all work, which leaves the cost to the CPU.
    drawn: bool = True
    # For work that no peer does: the name of the figure whose peers it is compared with.
    beside: str | None = None
    # Whether it also has a ratio to SDL2, which stays comparable as peers are added.
    against_sdl2: bool = False


@dataclass(frozen=True)
class OwnRatio:
    """One of kineograph's figures over another."""

    numerator: str
    denominator: str
    metric: Metric


CROWD = Scene("crowd", "crowd", 20_000)
SPECKS = Scene("specks", "specks", 200_000)
WORLD = Scene("world", "world", 1_000_000)
BUSY = Scene("busy", "busy", 200_000)
# LÖVE smooths a line by adding a fringe, which leaves it about a fifth wider than was asked for.
LINES = Scene("lines", "lines", 10_000, max_captured_sprites=500, compared_block=8, tolerance=4)
FIGURES = {
    "crowd": Figure(CROWD),
    "solid": Figure(replace(CROWD, name="solid", sheet="solid.png")),
    "specks": Figure(SPECKS),
    "world-drawn": Figure(WORLD),
    "extras": Figure(replace(CROWD, name="extras", options=("--extras",))),
    "submit": Figure(SPECKS, drawn=False),
    "world": Figure(WORLD, drawn=False),
    "busy": Figure(BUSY, drawn=False, against_sdl2=True),
    "sorted": Figure(Scene("sorted", "sorted", 200_000), drawn=False, beside="busy", against_sdl2=True),
    "game": Figure(Scene("game", "game", 20_000), drawn=False),
    "lines": Figure(LINES, drawn=False),
    "lines-drawn": Figure(LINES),
    "threads": Figure(replace(BUSY, name="threads", options=("--threads", "2")), drawn=False),
    "busy-million": Figure(replace(BUSY, name="busy-million", sprites=1_000_000), drawn=False),
    "particles": Figure(
        Scene("particles", "particles", 1_000_000), drawn=False, beside="busy-million", against_sdl2=True
    ),
    "drift": Figure(Scene("drift", "drift", 1_000_000), drawn=False, beside="busy-million", against_sdl2=True),
}
# Fewer sprites, since SwiftShader takes seconds over a frame of Phaser's instanced quads. It also rounds vertices
# coarsely, so that our trimmed quads differ from whole ones by 0.4 for 20,000 sprites, and by more in a fuller picture.
BROWSER_FIGURES = {
    name: Figure(Scene(f"browser-{name}", name, 50_000, max_captured_sprites=20_000)) for name in ("busy", "drift")
}
# Its capture is of frame 6, the first in which the animations have moved on.
TILES_NEAR = Scene("tiles-near", "tiles", 4096 * 4096, zoom=1, captured_frames=4)
# A pixel covers 39 tiles here. The peers sample one of them, so their pictures are aliased: they differ from each
# other by 2, and from a black one by 15.
TILES_FAR = replace(TILES_NEAR, name="tiles-far", zoom=0.005, captured_frames=1, compared_block=40, tolerance=8)
# `--figures tiles` stands for all of these. They are not among the defaults, since LÖVE needs gigabytes for tiles-far.
TILE_FIGURES = {
    "tiles-near-drawn": Figure(TILES_NEAR),
    "tiles-far-drawn": Figure(TILES_FAR),
    "tiles-near": Figure(TILES_NEAR, drawn=False),
    "tiles-far": Figure(TILES_FAR, drawn=False),
}
BROWSER_TILE_FIGURES = {
    each.name: Figure(replace(each, name=f"browser-{each.name}")) for each in (TILES_NEAR, TILES_FAR)
}
# Each is reported when its key is among the figures.
OWN_RATIOS = {"extras": OwnRatio("extras", "crowd", "frame_ms"), "threads": OwnRatio("busy", "threads", "fill_ms")}


def select(figures: Mapping[str, Figure], names: Iterable[str], sprites: int | None) -> dict[str, Figure]:
    """The named figures and those that they are compared with, with `sprites` in place of their own counts."""
    wanted: set[str | None] = set()
    for name in names:
        wanted |= {name, figures[name].beside}
        if ratio := OWN_RATIOS.get(name):
            wanted |= {ratio.numerator, ratio.denominator}
    return {
        name: replace(figure, scene=figure.scene.with_sprites(sprites))
        for name, figure in figures.items()
        if name in wanted
    }
