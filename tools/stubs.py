"""Generates the Python stubs from `protos/`. With --check, compares the committed ones."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
PROTOS = ROOT / "protos"
PACKAGE = Path("leitai/v1")
COMMITTED = ROOT / "sdk/python" / PACKAGE


def generate() -> dict[str, bytes]:
    plugins = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [
                *(sys.executable, "-m", "grpc_tools.protoc", f"--proto_path={PROTOS}"),
                *(f"--{kind}_out={folder}" for kind in ("python", "grpc_python")),
                *(f"--{kind}_out=quiet:{folder}" for kind in ("mypy", "mypy_grpc")),
                *sorted(PROTOS.rglob("*.proto")),
            ],
            env=os.environ | plugins,
            check=True,
        )
        return {"__init__.py": b'"""Generated from protos/."""\n'} | _read(Path(folder) / PACKAGE)


def _read(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.glob("*.py*")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    fresh, committed = generate(), _read(COMMITTED)
    stale = sorted(name for name in fresh | committed if fresh.get(name) != committed.get(name))
    if check and stale:
        sys.exit(f"These stubs are out of date: {', '.join(stale)}. Run `python -m tools.stubs`.")
    for name in stale:
        if name in fresh:
            (COMMITTED / name).write_bytes(fresh[name])
        else:
            (COMMITTED / name).unlink()


if __name__ == "__main__":
    main()
