"""Downloads a Python from conda-forge, and makes a virtual environment with it.

`scripts/setup` runs this before Leitai is installed, so it imports nothing of Leitai's.

python tools/fetch_python.py VERSION FOLDER ENVIRONMENT
"""

import asyncio
import subprocess
import sys
from pathlib import Path

import rattler


async def install(version: str, folder: Path) -> None:
    # This ABI is the usual build's, and not the free-threaded one's.
    specs = [f"python {version}.*", f"python_abi * *_cp{version.replace('.', '')}"]
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
    await rattler.install(records, folder, show_progress=False)


def main(version: str, folder: str, environment: str) -> None:
    prefix = Path(folder).resolve()
    try:
        asyncio.run(install(version, prefix))
    except Exception as error:  # rattler's errors have no narrower base.
        sys.exit(
            f"Could not install Python {version} from conda-forge: {error}\n"
            "Install it yourself, name it in the variable PYTHON, and try again."
        )
    python = prefix / ("python.exe" if sys.platform == "win32" else "bin/python")
    subprocess.run([python, "-m", "venv", "--clear", environment], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
