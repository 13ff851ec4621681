"""The `gridscope` command is the native program that the wheel carries."""

import os
import sys
from pathlib import Path
from typing import NoReturn

PROGRAM = Path(__file__).parent / "native" / "bin" / "gridscope"


def main() -> NoReturn:
    os.execv(PROGRAM, ["gridscope", *sys.argv[1:]])
