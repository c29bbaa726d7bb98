# shellcheck shell=bash
# Sourced by the other scripts, to install Rust's standard library for Windows. It sets `triple`.

# shellcheck source=scripts/target.sh
source scripts/target.sh

triple=x86_64-pc-windows-msvc
if [[ ! -d $(rustc --print sysroot)/lib/rustlib/$triple ]]; then
    if command -v micromamba >/dev/null; then
        version=$(rustc --version | cut -d' ' -f2)
        sysroot=$target/windows-$version
        [[ -d $sysroot/lib/rustlib/$triple ]] ||
            micromamba create --quiet --yes --no-deps --prefix "$sysroot" --channel conda-forge "rust-std-$triple=$version"
        export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS="--sysroot $sysroot"
    else
        rustup target add $triple
    fi
fi
