import subprocess
import sys

import pytest

HEAVY = {"numba", "sklearn", "ipywidgets", "IPython", "jupyterlab", "clevercsv"}


@pytest.mark.parametrize(
    ("command", "unneeded"),
    [
        ("--help", {"numpy", "pandas", "matplotlib", *HEAVY}),
        ("quiz bank.xml", HEAVY),
        ("capstone --seed 0", HEAVY),
    ],
)
def test_a_command_loads_no_heavy_library_that_it_does_not_use(command, unneeded):
    words = [sys.executable, "-X", "importtime", "-m", "pdlearn", *command.split()]
    run = subprocess.run(words, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.stdout and "argparse" in loaded
    assert not loaded & unneeded
