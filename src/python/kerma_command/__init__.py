"""Starts the program `kerma` that was installed with the package.

This is a package of its own so that the command does not wait for NumPy and pandas to be imported.
"""

import os
import sys


def main() -> None:
    """Replaces this process with the program, which then receives the signals and gives the exit status."""
    program = os.path.join(os.path.dirname(os.path.dirname(__file__)), "kerma", "bin", "kerma")
    os.execv(program, [program, *sys.argv[1:]])
