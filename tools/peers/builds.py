"""Builds the native programs."""

import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from paths import OUTPUT, PEERS, ROOT, TARGET
from programs import SPRITE_WORKLOADS, Kineograph, Peer, Program

WITHOUT_BUSY = ("crowd", "specks", "world")
# With its threaded context, the no-op driver of Mesa 22.3 crashes in macroquad's and raylib's buffer updates.
UNTHREADED = {"GALLIUM_THREAD": "0"}


def output_of(*command: str | Path, folder: Path | None = None) -> str:
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()


def fetch(name: str) -> Path:
    return Path(output_of(PEERS / "fetch", name))


def current_mesa_environment() -> dict[str, str]:
    """The variables that make a program load conda-forge's Mesa in place of the system's."""
    prefix = fetch("mesa")
    return {
        "LD_LIBRARY_PATH": str(prefix / "lib"),
        "__EGL_VENDOR_LIBRARY_DIRS": str(prefix / "share/glvnd/egl_vendor.d"),
        "VK_ICD_FILENAMES": ":".join(map(str, prefix.glob("share/vulkan/icd.d/*.json"))),
        # This build has no memfd_create, and crashes unless it can keep its shared memory in files there.
        "XDG_RUNTIME_DIR": str(OUTPUT),
    }


def build_ours(binary: Path | None) -> list[Program]:
    if binary is None:
        output_of("cargo", "build", "--release", "--locked", "--bin=kineograph", folder=ROOT)
        binary = TARGET / "release/kineograph"
    command = (str(binary.resolve()),)
    return [
        Kineograph(key="kineograph-gl", label="kineograph, GL", backend="gl", command=command),
        Kineograph(key="kineograph-vulkan", label="kineograph, Vulkan", backend="vulkan", command=command),
    ]


def build_c(name: str, *flags: str | Path) -> str:
    binary = OUTPUT / f"peer-{name}"
    output_of("cc", "-std=c11", "-O3", PEERS / name / "main.c", "-o", binary, *flags, "-lGL", "-lm")
    return str(binary)


def build_sdl2() -> list[Program]:
    binary = build_c("sdl2", *output_of("pkg-config", "--cflags", "--libs", "sdl2", "SDL2_image").split())
    name = "SDL " + output_of("pkg-config", "--modversion", "sdl2")
    return [
        Peer(key="sdl2-copy", label=f"{name}, GL, RenderCopyF or ExF", command=(binary, "copy")),
        Peer(key="sdl2-geometry", label=f"{name}, GL, RenderGeometryRaw", command=(binary, "geometry")),
        Peer(
            key="sdl2-software",
            label=f"{name}, software (not the same picture)",
            backend=None,
            command=(binary, "software"),
            workloads=WITHOUT_BUSY,
        ),
    ]


def build_sdl3() -> list[Program]:
    prefix = fetch("sdl3")
    binary = build_c("sdl3", f"-I{prefix}/include", prefix / "lib/libSDL3.so", f"-Wl,-rpath,{prefix}/lib")
    name = "SDL " + output_of("pkg-config", "--modversion", prefix / "lib/pkgconfig/sdl3.pc")
    return [
        Peer(key="sdl3-texture", label=f"{name}, GL, RenderTexture or Rotated", command=(binary, "texture")),
        Peer(key="sdl3-geometry", label=f"{name}, GL, RenderGeometryRaw", command=(binary, "geometry")),
    ]


def build_raylib() -> list[Program]:
    sources = fetch("raylib")
    version = re.findall(r'#define RAYLIB_VERSION +"(.+)"', (sources / "raylib.h").read_text())[0]
    folder = OUTPUT / f"raylib-{version}"
    library = folder / "libraylib.a"
    if not library.exists():
        print(f"Compiling raylib {version}", file=sys.stderr)
        folder.mkdir(exist_ok=True)
        modules = ["rcore", "rglfw", "rshapes", "rtext", "rtextures"]
        # The settings of raylib's own release build for X11.
        flags = ["-std=gnu99", "-O3", "-fno-strict-aliasing", "-w", "-DNDEBUG", "-D_GNU_SOURCE", "-D_GLFW_X11"]
        flags += ["-DPLATFORM_DESKTOP_GLFW", "-DGRAPHICS_API_OPENGL_33", f"-I{sources}/external/glfw/include"]
        output_of("cc", "-c", *flags, *(sources / f"{module}.c" for module in modules), folder=folder)
        output_of("ar", "rcs", library, *(f"{module}.o" for module in modules), folder=folder)
    binary = build_c("raylib", f"-I{sources}", library, "-lX11")
    return [
        Peer(
            key=f"raylib-{mode}",
            label=f"raylib {version}, GL, {calls}",
            command=(binary, mode),
            undrawn_environment=UNTHREADED,
        )
        for mode, calls in [("texture", "DrawTexturePro"), ("rlgl", "rlgl quads")]
    ]


def build_love() -> list[Program]:
    version = output_of("love", "--version").split()[1]
    label, command = f"LÖVE {version}, GL", ("love", str(PEERS / "love"))
    return [Peer(key="love", label=label, command=command, workloads=(*SPRITE_WORKLOADS, "tiles", "lines"))]


def build_crate(name: str) -> tuple[str, str]:
    """Returns the program, and the version of the crate that it measures."""
    manifest = ("--locked", "--manifest-path", str(PEERS / name / "Cargo.toml"))
    output_of("cargo", "build", "--release", *manifest, "--target-dir", OUTPUT / name)
    version = output_of("cargo", "pkgid", *manifest, name).rpartition("@")[2]
    return str(OUTPUT / name / "release" / f"peer-{name}"), version


def build_macroquad() -> list[Program]:
    binary, version = build_crate("macroquad")
    label = f"macroquad {version}, GL, Mesh"
    return [Peer(key="macroquad", label=label, command=(binary,), undrawn_environment=UNTHREADED)]


def build_bevy() -> list[Program]:
    binary, version = build_crate("bevy")
    label = f"Bevy {version}, Vulkan, Sprite"
    return [Peer(key="bevy", label=label, backend="vulkan", command=(binary,), workloads=WITHOUT_BUSY)]


BUILDERS: dict[str, Callable[[], list[Program]]] = {
    "sdl2": build_sdl2,
    "sdl3": build_sdl3,
    "raylib": build_raylib,
    "love": build_love,
    "macroquad": build_macroquad,
    "bevy": build_bevy,
}
