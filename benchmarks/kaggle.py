"""Measures kaggle-environments as a baseline, installing it in its own virtual environment."""

import subprocess
import venv
from pathlib import Path

VERSION = "1.33.0"
_FOLDER = Path(__file__).parent.parent / ".tools" / f"kaggle-{VERSION}"
_PYTHON = _FOLDER / "bin" / "python"
_HALITE = """
import time
from kaggle_environments import make
environment = make("halite")
began = time.perf_counter()
steps = environment.run([lambda observation, configuration: {}] * 2)
print((len(steps) - 1) / (time.perf_counter() - began))
"""


def halite_steps_a_second() -> float:
    """Time one Halite episode between two idle agents, which run in Kaggle's own process."""
    _install()
    done = subprocess.run([_PYTHON, "-c", _HALITE], capture_output=True, text=True, check=True)
    return float(done.stdout.split()[-1])


def _install() -> None:
    installed = _FOLDER / "installed"
    if installed.exists():
        return
    venv.create(_FOLDER, with_pip=True, clear=True)
    pip = [str(_PYTHON), "-m", "pip", "install", "--quiet"]
    # Its full dependencies are gigabytes, and serve other environments.
    subprocess.run([*pip, "--no-deps", f"kaggle-environments=={VERSION}"], check=True)
    subprocess.run(
        [*pip, "--no-warn-conflicts", "jsonschema", "numpy", "flask", "requests"], check=True
    )
    installed.touch()
