#!/bin/sh
if grep -qs '^name = "batch-grader"' grader/Cargo.toml; then
  cargo install --locked --force --root "$GRADER_TOOLS" --target-dir "$GRADER_TOOLS/build" --path grader
elif [ -n "${GRADER_GIT_URL:-}" ]; then
  cargo install --locked --root "$GRADER_TOOLS" --git "$GRADER_GIT_URL" batch-grader
else
  echo "Set the CI variable GRADER_GIT_URL to the Git address of the grader's source." >&2
  exit 1
fi
