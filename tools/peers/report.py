"""Prints measurements as Markdown."""

import os
import platform
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from figures import OWN_RATIOS, Figure, Metric, Scene
from measurements import Measurements
from pictures import TOLERANCE
from programs import Program


def print_table(title: str, columns: Collection[str], rows: Iterable[list[str]]) -> None:
    """Leaves out rows that have only a label, and a table that has no others."""
    if filled := [row for row in rows if any(row[1:])]:
        print(f"{title}\n")
        for row in [["", *columns], ["---", *["---:"] * len(columns)], *filled]:
            print(f"| {' | '.join(row)} |")
        print()


def label(program: Program) -> str:
    return f"**{program.label}**" if program.ours else program.label


def time_cell(run: Measurements, program: Program, figure: Figure, metric: Metric) -> str:
    if not program.takes_part(figure):
        return ""
    time = run.milliseconds(program, figure, metric)
    if time is None:
        return f"stopped at {run.seconds} s" if (program, figure) in run.timed_out else "crashed"
    digits = 0 if time >= 100 else 1 if time >= 10 else 2 if time >= 1 else 3
    return f"{time:.{digits}f}" + (" †" if run.picture_differs(program, figure.scene) else "")


def ratio_cell(run: Measurements, ours: Program, peers: Iterable[Program], figure: Figure, metric: Metric) -> str:
    """The time of the fastest of the peers over ours."""

    def valid_time(program: Program, figure: Figure) -> float | None:
        return None if run.picture_differs(program, figure.scene) else run.milliseconds(program, figure, metric)

    theirs = run.figures[figure.beside] if figure.beside else figure
    times = [(time, peer.key) for peer in peers if (time := valid_time(peer, theirs))]
    our_time = valid_time(ours, figure)
    if not our_time or not times:
        return ""
    time, key = min(times)
    return f"**{time / our_time:.2f}x** ({key})"


def print_times(run: Measurements, title: str, figures: Mapping[str, Figure], metric: Metric) -> None:
    columns = figures.values()
    rows = [[label(each), *(time_cell(run, each, figure, metric) for figure in columns)] for each in run.programs]
    our_programs = [program for program in run.programs if program.ours]
    only_theirs = {each.backend for each in run.programs if each.backend} - {each.backend for each in our_programs}
    for ours in our_programs:
        peers = [each for each in run.programs if not each.ours and each.backend in {ours.backend, *only_theirs}]
        sdl2 = [peer for peer in peers if peer.key.startswith("sdl2-")]
        to_fastest = [ratio_cell(run, ours, peers, figure, metric) for figure in columns]
        to_sdl2 = [ratio_cell(run, ours, sdl2 if figure.against_sdl2 else [], figure, metric) for figure in columns]
        rows += [[f"Fastest peer / {ours.label}", *to_fastest], [f"SDL2's fastest / {ours.label}", *to_sdl2]]
    headings = [f"{name} (beside {figure.beside})" if figure.beside else name for name, figure in figures.items()]
    print_table(title, headings, rows)


def print_own_ratios(run: Measurements) -> None:
    ratios = [ratio for name, ratio in OWN_RATIOS.items() if name in run.figures]
    rows = []
    for program in run.programs:
        rows.append(row := [label(program)])
        for ratio in ratios:
            above = run.milliseconds(program, run.figures[ratio.numerator], ratio.metric)
            below = run.milliseconds(program, run.figures[ratio.denominator], ratio.metric)
            row.append(f"**{above / below:.2f}x** ({above:.2f} / {below:.2f})" if above and below else "")
    headings = [f"{ratio.numerator} / {ratio.denominator}, {ratio.metric}" for ratio in ratios]
    print_table("kineograph beside itself.", headings, rows)


def difference_cell(run: Measurements, program: Program, scene: Scene) -> str:
    if not program.draws(scene):
        return ""
    found = run.differences[program, scene]
    return "no capture" if found is None else f"{found:.2f}" + (" †" if run.picture_differs(program, scene) else "")


def print_differences(run: Measurements) -> None:
    scenes, (reference, *others) = run.shared_scenes(), run.programs
    title = (
        f"Mean difference per channel, of 255, from the picture of {reference.label}.\n"
        f"† marks one over {TOLERANCE:g}, or unknown, which keeps a time out of the ratios."
    )
    rows = [[label(program), *(difference_cell(run, program, scene) for scene in scenes)] for program in others]
    print_table(title, [scene.name for scene in scenes], rows)


def processor() -> str:
    information = Path("/proc/cpuinfo")
    lines = information.read_text().splitlines() if information.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return f"{next(names, platform.machine())}, {os.cpu_count()} logical cores"


def print_conditions(run: Measurements) -> None:
    print(f"- CPU: {processor()}")
    print(f"- Sprites: {', '.join(f'{name} {figure.scene.sprites:,}' for name, figure in run.figures.items())}")
    for scene in run.shared_scenes():
        if (side := scene.compared_block) > 1:
            print(f"- In {scene.name}, means of {side}x{side} pixels are compared, and † is over {scene.tolerance:g}.")
    if run.timed_out:
        print("- The time limit is for a whole run, with its start and its warm-up.")
    users: dict[str, dict[str, None]] = {}
    ignored = False
    for (program, figure), results in run.results.items():
        for result in filter(None, results):
            users.setdefault(result.adapter, {})[program.key] = None
            ignored |= not figure.drawn and "NOOP" not in result.adapter
    for adapter, keys in users.items():
        print(f"- Adapter of {', '.join(keys)}: {adapter}")
    if ignored:
        print("- This driver ignores GALLIUM_NOOP, so every figure includes the drawing.")
    if not all(figure.drawn for figure in run.figures.values()):
        for program in run.programs:
            for name, value in program.undrawn_environment.items():
                print(f"- Where nothing is drawn, {program.key} also has {name}={value}.")


def print_report(run: Measurements, *, browser: bool) -> None:
    if browser:
        print_times(run, "Script: until the update and render calls return.", run.figures, "cpu_ms")
        print_times(run, "Whole frame: until the GPU has finished.", run.figures, "frame_ms")
    else:
        for drawn, title in [(True, "Drawn."), (False, "Not drawn (GALLIUM_NOOP=1), which leaves the CPU's cost.")]:
            figures = {name: figure for name, figure in run.figures.items() if figure.drawn == drawn}
            print_times(run, title, figures, "frame_ms")
    print_own_ratios(run)
    print_differences(run)
    print_conditions(run)
