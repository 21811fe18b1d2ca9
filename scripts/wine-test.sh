#!/usr/bin/env bash
# Builds for Windows, and runs the portable tests under Wine with a Windows Python and GCC. Arguments go to
# the tests. Needs micromamba, MinGW's linker, and Debian's Wine with its preloader.
set -euo pipefail
cd "$(dirname "$0")/.."
# Without it, Linux now and then puts the heap on an address that Wine needs, and a program does not start.
if [[ ! -e /usr/lib/wine/wine64-preloader ]]; then
    echo "install wine64-preloader; without it, tests fail at random" >&2
    exit 2
fi
# shellcheck source=scripts/cross-toolchain.sh
source scripts/cross-toolchain.sh

windows=$PWD/target/ci-tools/windows
test -e "$windows/python.exe" ||
    micromamba create -y -q -p "$windows" --platform win-64 -c conda-forge python=3.11 m2w64-gcc > /dev/null

export WINEPREFIX=$PWD/target/ci-tools/wine WINEPATH="Z:$windows;Z:$windows/Library/mingw-w64/bin" LC_ALL=C.UTF-8
export RUST_BACKTRACE=0 WINEDEBUG=-all,err+virtual WINEDLLOVERRIDES="mscoree=;mshtml=;winedbg.exe=d"
# Wine gets no network. Wine 8 lacks a call that the usual targets need.
isolated=$( ((EUID == 0)) && echo "unshare -n" || echo "unshare -cn")
# If Wine's server crashes, its programs wait for ever.
export CARGO_TARGET_X86_64_WIN7_WINDOWS_GNU_RUNNER="timeout --foreground --verbose --signal KILL 600 $isolated wine"
cargo test --locked -p batch-grader --test portable --features blake3/pure \
    -Zbuild-std=std,panic_unwind --target x86_64-win7-windows-gnu -- "$@"
