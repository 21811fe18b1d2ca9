"""Called as `host INPUT LOG`, and talks to the solution. Exit 0 accepts and 1 rejects."""

import sys
from pathlib import Path

secret = int(Path(sys.argv[1]).read_text())
for _ in range(10):
    try:
        guess = int(sys.stdin.buffer.readline())
    except ValueError:
        sys.exit("expected a guess")
    print("right" if guess == secret else "higher" if guess < secret else "lower", flush=True)
    if guess == secret:
        sys.exit(0)
sys.exit("ten guesses were not enough")
