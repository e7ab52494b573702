"""Times LexCSD through the command and the library, and our bisection beside scikit-learn's.

python benchmarks/induce.py [--home FOLDER]
"""

import os
import subprocess
import sys

from common import timed

# isort: split


# The corpus's commonest noun has under 100,000 uses, so a copy of it with another word order fills the gap.
SIZES = {"droga": 3000, "pan": 100_000}


def command(*arguments):
    """Its seconds and its peak memory in MB."""

    def run():
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        child = subprocess.Popen([sys.executable, "-m", "sensownik", *map(str, arguments)], **quiet)
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0, arguments
        return usage.ru_maxrss / 1024

    return timed(run)[::-1]
