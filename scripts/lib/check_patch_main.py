# SPDX-License-Identifier: MIT

"""Starts scripts/check-patch, with its package and fuzz/coverage/relink.py on Python's path."""

import sys
from pathlib import Path

from check_patch.arguments import parse_arguments

if __name__ == "__main__":
    arguments = parse_arguments()
    sys.path.append(str(Path(__file__).resolve().parents[2] / "fuzz" / "coverage"))
    from check_patch import command
    sys.exit(command.main(arguments))
