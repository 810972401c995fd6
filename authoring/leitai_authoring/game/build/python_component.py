"""Compiles a Python engine to a WebAssembly component, which includes an interpreter."""

import ast
import shutil
import tempfile
from pathlib import Path

import leitai_kit
from leitai_authoring.game.build import toolchain
from leitai_authoring.game.build.floats import check_no_floats
from leitai_authoring.game.build.source import BuildError
from leitai_core.local.bundled import BUNDLED

_NO_CLOCK_OR_ENTROPY = ("datetime", "random", "secrets", "time", "uuid")
_APP = """
import io
import sys

import game
from componentize_py_types import Err
from leitai_kit import Error, invoke
from leitai_kit._cartridge import exported
from wit_world.exports.functions import ErrorClass, PluginError

GAME = exported(game)
# A call has no files, and touching one would trap with no word of why.
sys.stdout = sys.stderr = io.StringIO()


class Functions:
    def invoke(self, function, input):
        # Not at the top: componentize-py imports more of its own after this module.
        sys.meta_path.clear()
        try:
            return invoke(GAME, function, input)
        except Error as error:
            kind = ErrorClass.INTERNAL if error.is_internal else ErrorClass.CALLER_INPUT
            raise Err(PluginError(error.code, kind, error.message))
"""


def build_python_component(engine: Path) -> bytes:
    check_no_floats([engine])
    _refuse_impure_imports(engine)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(Path(leitai_kit.__file__).parent, folder / "leitai_kit")
        (folder / "leitai_app.py").write_text(_APP)
        world = "--wit-path", BUNDLED / "cartridges/kit/wit", "--world=plugin"
        paths = f"--python-path={folder}", f"--python-path={engine}"
        command = "componentize", "leitai_app", *paths, "--stub-wasi", "--output=engine.wasm"
        toolchain.run("componentize-py", *world, *command, cwd=folder)
        return (folder / "engine.wasm").read_bytes()


def _refuse_impure_imports(engine: Path) -> None:
    for file in sorted(engine.rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                own = [each.name for each in node.names]
                modules = [node.module] if isinstance(node, ast.ImportFrom) else own
                if set(modules) & set(_NO_CLOCK_OR_ENTROPY):
                    raise BuildError(
                        f"{file}:{node.lineno} imports a clock or entropy, and a game has neither. "
                        "Count turns, and draw from the Random that worldgen is given."
                    )
