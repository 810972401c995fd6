"""From an engine's Python to a component, which holds a whole interpreter."""

import shutil
import tempfile
from pathlib import Path

import leitai_kit
from leitai_cli.build import toolchain
from leitai_cli.build.floats import refuse_floats
from leitai_cli.bundled import BUNDLED

_APP = """
import game
from componentize_py_types import Err
from leitai_kit import Error, exported, invoke
from wit_world.exports.functions import ErrorClass, PluginError

GAME = exported(game)


class Functions:
    def invoke(self, function, input):
        try:
            return invoke(GAME, function, input)
        except Error as error:
            kind = ErrorClass.INTERNAL if error.is_internal else ErrorClass.CALLER_INPUT
            raise Err(PluginError(error.code, kind, error.message))
"""


def build_python_component(engine: Path) -> bytes:
    refuse_floats([engine])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(Path(leitai_kit.__file__).parent, folder / "leitai_kit")
        (folder / "leitai_app.py").write_text(_APP)
        world = "--wit-path", BUNDLED / "cartridges/kit/wit", "--world=plugin"
        paths = f"--python-path={folder}", f"--python-path={engine}"
        command = "componentize", "leitai_app", *paths, "--stub-wasi", "--output=engine.wasm"
        toolchain.run("componentize-py", *world, *command, cwd=folder)
        return (folder / "engine.wasm").read_bytes()
