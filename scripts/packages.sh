# shellcheck shell=bash
# Sourced by the other scripts, to install the system packages that they need.

# What the demo needs to draw with no graphics card, and to open a window on X11.
# shellcheck disable=SC2034
RUN_PACKAGES=(libvulkan1 mesa-vulkan-drivers libegl1 libgl1-mesa-dri libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1)
# What building the features `alsa` and `udev` needs.
# shellcheck disable=SC2034
HEADER_PACKAGES=(libasound2-dev libudev-dev pkg-config)

# Installs those of the named Debian packages that are missing, and says so.
install_missing() {
    if ! command -v apt-get >/dev/null; then
        [[ $(uname) != Linux ]] || echo "There is no apt-get here. If something is missing, install the likes of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing missing system packages: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    # One source that is out of reach should not stop an install from the others.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}
