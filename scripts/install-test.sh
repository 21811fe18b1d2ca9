#!/usr/bin/env bash
# Installs the committed grader in both supported ways, and uses each copy far from the checkout.
set -euo pipefail

repository=$(git rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# With the checkout's build folder and profile, most dependencies are not compiled again.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$repository/target} CARGO_PROFILE_DEV_DEBUG=false
export GRADER_CACHE_DIR=$scratch/cache

use() {
    local grader=$1/bin/grader
    mkdir "$1/project"
    cd "$1/project"
    "$grader" init
    "$grader" add sum --lang c
    echo 3 > answer
    echo 1 2 | "$grader" add sum --input - --answer answer
    local starter_exit=0
    "$grader" run -q || starter_exit=$?
    test "$starter_exit" = 1
    printf '#include <stdio.h>\nint main(void) { return puts("3") < 0; }\n' > "$(find solutions -name '*.c')"
    "$grader" run --report-dir reports
    test -s reports/index.html
}

git clone -q "$repository" "$scratch/clone"
cargo install -q --debug --locked --root "$scratch/from-git" --git "file://$scratch/clone" batch-grader
(use "$scratch/from-git")

(cd "$scratch/clone" && cargo package -q --locked --no-verify -p batch-grader)
mkdir "$scratch/package"
tar -xzf "$CARGO_TARGET_DIR"/package/batch-grader-*.crate -C "$scratch/package" --strip-components=1
rm -rf "$scratch/clone"
cargo install -q --debug --locked --root "$scratch/from-package" --path "$scratch/package"
(use "$scratch/from-package")
echo "both installs work"
