"""Generates each SDK's stubs from `protos/`. With --check, compares the committed ones."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from leitai_authoring.game.build.release import differences
from tools import toolchain
from tools.toolchain import ROOT

_PROTOS = ROOT / "protos"
_PACKAGE = "leitai/v1"
_SEAT = f"{_PACKAGE}/seat.proto"
_GO_PLUGINS = (
    "google.golang.org/protobuf/cmd/protoc-gen-go@v1.36.12",
    "google.golang.org/grpc/cmd/protoc-gen-go-grpc@v1.6.2",
)


def _python(out: Path) -> None:
    _protoc(
        os.environ,
        Path(sys.executable).parent,
        *(f"--{kind}_out={out}" for kind in ("python", "grpc_python")),
        *(f"--{kind}_out=quiet:{out}" for kind in ("mypy", "mypy_grpc")),
        *map(str, sorted(_PROTOS.rglob("*.proto"))),
    )
    (out / _PACKAGE / "__init__.py").write_text('"""Generated from protos/."""\n')


def _node(out: Path) -> None:
    plugins = toolchain.which("protoc-gen-es").parent
    _protoc(toolchain.environment("node"), plugins, f"--es_out=target=js+dts:{out}", _SEAT)


def _go(out: Path) -> None:
    for plugin in _GO_PLUGINS:
        toolchain.run("go", "install", plugin, variables={"GOBIN": str(out)})
    options = f"M{_SEAT}={_PACKAGE};leitaiv1"
    _protoc(os.environ, out, *(f"--{go}_out={options}:{out}" for go in ("go", "go-grpc")), _SEAT)


def _protoc(variables: Mapping[str, str], plugins: Path, *arguments: str) -> None:
    subprocess.run(
        [sys.executable, "-m", "grpc_tools.protoc", f"--proto_path={_PROTOS}", *arguments],
        env={**variables, "PATH": f"{plugins}{os.pathsep}{variables['PATH']}"},
        check=True,
    )


_SDKS: dict[str, tuple[Callable[[Path], None], str]] = {
    "python": (_python, "sdk/python/leitai/v1"),
    "node": (_node, "sdk/node/v1"),
    "go": (_go, "sdk/go/v1"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--only", choices=_SDKS)
    chosen = parser.parse_args()
    for generate, place in [_SDKS[chosen.only]] if chosen.only else _SDKS.values():
        with tempfile.TemporaryDirectory() as scratch:
            generate(Path(scratch))
            fresh = Path(scratch, _PACKAGE)
            if stale := differences(fresh, ROOT / place):
                if chosen.check:
                    sys.exit(f"{place} is out of date ({stale[0]}). Run `python -m tools.stubs`.")
                shutil.rmtree(ROOT / place, ignore_errors=True)
                shutil.move(fresh, ROOT / place)


if __name__ == "__main__":
    main()
