# shellcheck shell=bash
# Puts a Rust from conda-forge on PATH, which has the standard library of other systems, or its source.
rust=1.96.0
toolchain=$PWD/target/ci-tools/rust-$rust
test -d "$toolchain/lib/rustlib/x86_64-pc-windows-msvc" ||
    micromamba create -y -q --no-deps -p "$toolchain" -c conda-forge "rust=$rust" "rust-src=$rust" \
        rust-std-{"$(rustc --print host-tuple)",aarch64-apple-darwin,x86_64-pc-windows-msvc}="$rust" > /dev/null
export PATH=$toolchain/bin:$PATH CARGO_TARGET_DIR=$PWD/target/platforms RUSTC_BOOTSTRAP=1
