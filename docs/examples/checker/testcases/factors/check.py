"""Called as `check INPUT OUTPUT ANSWER`. Exit 0 accepts and 1 rejects; the message goes to stderr."""

import sys
from pathlib import Path
from typing import NoReturn


def reject(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(1)


n = int(Path(sys.argv[1]).read_text())
try:
    # The output can be anything. An exception that escaped would be the judge's fault: JE, not WA.
    a, b = map(int, Path(sys.argv[2]).read_bytes().split())
except ValueError:
    reject("expected two integers")
if min(a, b) < 2:
    reject("both factors must be above 1")
if a * b != n:
    reject(f"{a} * {b} is not {n}")
