# shellcheck shell=bash
# Sourced by the other scripts, to install what a build for the browser needs. It sets `web_build` and `modules`, and
# defines `web_cargo` and `bindgen`.

# shellcheck source=scripts/target.sh
source scripts/target.sh

web_build=$target/web-build
# shellcheck disable=SC2034
modules=$web_build/wasm32-unknown-unknown/release
web_path=$PATH
if [[ ! -d $(rustc --print sysroot)/lib/rustlib/wasm32-unknown-unknown ]]; then
    if command -v micromamba >/dev/null; then
        # conda-forge has no standard library for this target and Rust 1.95, so this takes a whole toolchain.
        version=1.96.0
        toolchain=$target/web-tools/rust-$version
        if [[ ! -d $toolchain/lib/rustlib/wasm32-unknown-unknown ]]; then
            echo "Installing Rust $version for the browser in $toolchain" >&2
            micromamba create --quiet --yes --no-deps --prefix "$toolchain" --channel conda-forge "rust=$version" \
                "rust-std-$(rustc --print host-tuple)=$version" "rust-std-wasm32-unknown-unknown=$version"
        fi
        web_path=$toolchain/bin:$PATH
    else
        rustup target add wasm32-unknown-unknown
    fi
fi

# Runs a cargo command on the crate in web/.
web_cargo() {
    PATH=$web_path cargo "$1" --locked --manifest-path web/Cargo.toml --target-dir "$web_build" "${@:2}"
}

# bindgen FOLDER MODULE.wasm... writes each module into the folder, with the JavaScript that loads it.
bindgen() {
    web_cargo run --quiet --package bindgen -- "$@"
}
