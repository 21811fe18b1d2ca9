#!/usr/bin/env bash
# Runs clippy for Windows, macOS and Linux on ARM64. Needs micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/cross-toolchain.sh
source scripts/cross-toolchain.sh

# `pure` spares a C compiler for each target.
lint() { cargo clippy --locked -p batch-grader --features blake3/pure "$@" -- -D warnings; }
lint --target x86_64-pc-windows-msvc --lib --test portable
lint --target aarch64-apple-darwin --all-targets
# Its standard library has to come from the source.
lint --target aarch64-unknown-linux-gnu --all-targets -Zbuild-std
