# shellcheck shell=bash
# Sourced by the other scripts, from the repository's root. It sets `target` to the absolute path of cargo's output.

mkdir -p "${CARGO_TARGET_DIR:-target}"
# shellcheck disable=SC2034
target=$(cd "${CARGO_TARGET_DIR:-target}" && pwd -P)
