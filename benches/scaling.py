#!/usr/bin/env python3
"""Prints the CPU time and peak memory of the program on a job and on ten times that job.

    benches/scaling.py PROGRAM [WORD]

WORD picks the jobs that have it in their name. It needs GNU time, for the memory.
"""

import json
import os
import struct
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path

# The program's arguments.
Call = list[str]

AREA = {"x": 0, "y": 0, "w": 16, "h": 16}
PIXELS = bytes(value for n in range(256) for value in (n, n * 7 % 256, 0, 255))
# A lossless WebP picture of 16x16 in one colour: the header, no transforms, and five codes of one symbol.
VP8L = b"\x2f" + sum(
    [15 | 15 << 14] + [(0b101 | symbol << 3) << 35 + 11 * place for place, symbol in enumerate([0, 255, 0, 255, 0])]
).to_bytes(13, "little")


def png(name: str) -> str:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(b"\0" + PIXELS[row * 64 : row * 64 + 64] for row in range(16))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 16, 16, 8, 6, 0, 0, 0))
    Path(name).write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))
    return name


def atlas(content: object) -> Call:
    png("page.png")
    Path("atlas").write_text(content if isinstance(content, str) else json.dumps(content))
    return ["info", "atlas"]


def frames(count: int, **more: object) -> list[object]:
    return [{"filename": f"run{n // 10}_{n}", "frame": AREA, **more} for n in range(count)]


def aseprite_json(count: int, **meta: object) -> Call:
    return atlas({"frames": frames(count, duration=50), "meta": {"image": "page.png", **meta}})


def aseprite(count: int = 1, layers: int = 1, tags: int = 0) -> Call:
    def block(kind: int, data: bytes) -> bytes:
        return struct.pack("<IH", len(data) + 6, kind) + data

    first = [block(0x2004, struct.pack("<6HB3xHc", 1, 0, 0, 0, 0, 0, 255, 1, b"a"))] * layers
    first += [block(0x2018, struct.pack("<H8xHHBH10xHc", 1, 0, 0, 0, 0, 1, b"t"))] * tags
    packed = zlib.compress(PIXELS)
    cels = [block(0x2005, struct.pack("<HhhBHh5xHH", n, 0, 0, 255, 2, 0, 16, 16) + packed) for n in range(layers)]
    moments = [first + cels] + [cels] * (count - 1)
    body = b"".join(block(0xF1FA, struct.pack("<HHHI", 0, 50, 0, len(each)) + b"".join(each)) for each in moments)
    Path("a.ase").write_bytes(struct.pack("<I5H", 0, 0xA5E0, count, 16, 16, 32).ljust(128, b"\0") + body)
    return ["info", "a.ase"]


def webp(count: int) -> Call:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return kind + struct.pack("<I", len(data)) + data

    size = b"\x0f\0\0" * 2
    frame = chunk(b"ANMF", bytes(6) + size + b"\x32\0\0\0" + chunk(b"VP8L", VP8L))
    header = chunk(b"VP8X", b"\x12\0\0\0" + size) + chunk(b"ANIM", bytes(6))
    Path("a.webp").write_bytes(chunk(b"RIFF", b"WEBP" + header + frame * count))
    return ["info", "a.webp"]


def export(source: Call, target: str) -> Call:
    return ["export", source[1], "-o", target, "--force"]


def exported(count: int, target: str) -> Call:
    """Every other frame is turned, so that each differs from the last."""
    turned = "".join(f"f\nbounds:0,0,16,16\nrotate:{n % 2 * 90}\n" for n in range(count))
    return export(atlas("page.png\n" + turned), target)


def reopened(count: int, target: str) -> Call:
    subprocess.run([PROGRAM, *exported(count, target)], check=True)
    return ["info", target]


def pictures(count: int) -> Call:
    return ["info", *(png(f"{n}.png") for n in range(count))]


def pages(count: int) -> Call:
    """They are named in the wrong case, and given along with the atlas."""
    return atlas("".join(f"{n}.PNG\nf\nbounds:0,0,16,16\n\n" for n in range(count))) + pictures(count)[1:]


def areas(count: int) -> Call:
    point = {"x": 1, "y": 1}
    details = [{"rects": [{"name": f"hit{n}", "min": point, "max": point}]} for n in range(count)]
    return export(aseprite_json(count, kineograph={"version": 1, "frames": details}), "x.json")


def dragonbones(bones: int = 1, animations: int = 1, keys: int = 1) -> Call:
    """A chain of bones, each with a picture and with keys in every animation."""
    names = [str(n) for n in range(bones)]
    turns = [{"rotate": n, "curve": [0.4, 0, 0.6, 1]} for n in range(keys)]
    timelines = [{"name": name, "rotateFrame": turns} for name in names]
    armature = {
        "bone": [{"name": name, "parent": parent} for name, parent in zip(names, [None, *names], strict=False)],
        "slot": [{"name": name, "parent": name} for name in names],
        "skin": [{"slot": [{"name": name, "display": [{"name": "f"}]} for name in names]}],
        "animation": [{"name": "a", "duration": keys, "bone": timelines}] * animations,
    }
    textures = {"imagePath": "page.png", "SubTexture": [{"name": "f", "width": 16, "height": 16}]}
    return atlas({"armature": [armature], "textureAtlas": textures})


SUBTEXTURE = '<SubTexture name="run{}" width="16" height="16"/>'
JOBS: list[tuple[str, int, Callable[[int], Call]]] = [
    ("PNG files", 1000, pictures),
    ("GIF frames", 2000, lambda n: reopened(n, "x.gif")),
    ("APNG frames", 2000, lambda n: reopened(n, "x.apng")),
    ("WebP frames", 2000, webp),
    ("Aseprite frames", 5000, lambda n: aseprite(count=n)),
    ("Aseprite layers", 5000, lambda n: aseprite(layers=n)),
    ("Aseprite tags", 5000, lambda n: aseprite(tags=n)),
    ("Aseprite JSON frames", 5000, aseprite_json),
    ("Aseprite JSON tags", 5000, lambda n: aseprite_json(1, frameTags=[{"name": "t", "from": 0, "to": 0}] * n)),
    ("Aseprite JSON markers", 3000, lambda n: aseprite_json(1, layers=[{"cels": [{"frame": 0, "data": "m"}] * n}])),
    ("TexturePacker frames", 5000, lambda n: atlas({"frames": frames(n), "meta": {"image": "page.png"}})),
    (
        "TexturePacker animations",
        5000,
        lambda n: atlas({"frames": frames(1), "image": "page.png", "animations": {k: ["run0_0"] for k in range(n)}}),
    ),
    (
        "libGDX frames",
        5000,
        lambda n: atlas("page.png\n" + "".join(f"f\nbounds:0,0,16,16\nindex:{k}\n" for k in range(n))),
    ),
    ("libGDX pages", 400, pages),
    (
        "Starling frames",
        5000,
        lambda n: atlas(
            f'<TextureAtlas imagePath="page.png">{"".join(map(SUBTEXTURE.format, range(n)))}</TextureAtlas>'
        ),
    ),
    ("DragonBones bones", 2000, lambda n: dragonbones(bones=n)),
    ("DragonBones animations", 2000, lambda n: dragonbones(animations=n)),
    ("DragonBones keys", 5000, lambda n: dragonbones(keys=n)),
    ("Export of frames to a folder", 500, lambda n: exported(n, "out/")),
    ("Export of frames to GIF", 1000, lambda n: exported(n, "x.gif")),
    ("Export of frames to APNG", 1000, lambda n: exported(n, "x.apng")),
    ("Export of frames to JSON", 2000, lambda n: exported(n, "x.json")),
    ("Export of clips to JSON", 2000, lambda n: export(aseprite(tags=n), "x.json")),
    ("Export of areas to JSON", 300, areas),
]


def measure(job: Callable[[int], Call], count: int) -> list[float]:
    """Milliseconds and MiB: the least of three runs."""
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        command, runs = ["/usr/bin/time", "-f%M", "-o.peak", str(PROGRAM), *job(count)], []
        for _ in range(3):
            child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            if status:
                sys.exit(f"{command[3:6]} failed")
            runs.append(((usage.ru_utime + usage.ru_stime) * 1000, int(Path(".peak").read_text()) / 1024))
        os.chdir("/")
        return [min(figures) for figures in zip(*runs, strict=True)]


PROGRAM = Path(sys.argv[1]).resolve()
print("| Job | N | ms at N | at 10 N | MiB at N | at 10 N |\n|---|---|---|---|---|---|")
for name, count, job in JOBS:
    if "".join(sys.argv[2:]) in name:
        (time, memory), (more_time, more_memory) = measure(job, count), measure(job, 10 * count)
        print(f"| {name} | {count:,} | {time:.0f} | {more_time:.0f} | {memory:.0f} | {more_memory:.0f} |", flush=True)
