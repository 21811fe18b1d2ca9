"""What the release scripts know of the crate."""

import os
import sys
import tomllib
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
PACKAGE = tomllib.loads((REPOSITORY / "grader/Cargo.toml").read_text("utf-8"))["package"]
NAME: str = PACKAGE["name"]
VERSION: str = PACKAGE["version"]
# Where the files will be published. The grader reads it as it is compiled.
RELEASE_URL = os.environ.get("GRADER_RELEASE_URL", "")
IS_WINDOWS = sys.platform == "win32"
PROGRAM = "grader.exe" if IS_WINDOWS else "grader"
ARCHIVE_EXTENSION = ".zip" if IS_WINDOWS else ".tar.gz"
