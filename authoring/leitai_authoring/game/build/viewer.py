"""Bundles the shared viewer with a game's painter and engine, as one ES module."""

import json
import tempfile
from pathlib import Path

from leitai_authoring.game.build import toolchain
from leitai_core.digests import digest_of
from leitai_core.local.bundled import BUNDLED

_SOURCE = BUNDLED / "viewer/src"
_PLAIN = _SOURCE / "plain.ts"


def game_viewer(game: Path, plugin: str, wasm: bytes) -> bytes:
    """Bundle a game's viewer. With no painter of its own, it shows frames as text."""
    return _viewer(_painter_of(game), _engine_script(plugin, wasm))


def recording_viewer(adapter: Path) -> bytes:
    """Bundle an outside engine's viewer. It has no engine, and reads what the replay recorded."""
    return _viewer(_painter_of(adapter), "")


def platform_files() -> dict[str, bytes]:
    """Bundle the fallback viewer, and the scripts of the pages that host any viewer."""
    return {
        "plain.js": _viewer(_PLAIN, ""),
        "page.js": _bundle(_SOURCE / "page.ts").encode(),
        "seat.js": _bundle(_SOURCE / "seat/page.ts").encode(),
    }


def _painter_of(game: Path) -> Path:
    return next(game.glob("viz/painter.[jt]s"), _PLAIN)


def _viewer(painter: Path, engine_script: str) -> bytes:
    aliases = f"--alias:@leitai/painter={painter}", f"--alias:@leitai/viewer={_SOURCE}/painter.ts"
    worker_script = _bundle(_SOURCE / "worker/main.ts", "--format=iife", *aliases)
    with tempfile.TemporaryDirectory() as scratch:
        scripts = Path(scratch, "scripts.js")
        scripts.write_text(
            f"export const engineScript = {json.dumps(engine_script)};\n"
            f"export const workerScript = {json.dumps(worker_script)};\n"
        )
        return _bundle(_SOURCE / "viz.ts", f"--alias:@leitai/scripts={scripts}", *aliases).encode()


def _engine_script(plugin: str, wasm: bytes) -> str:
    """Transpile the engine to a script that defines `leitaiEngine.digest` and `.invoke`."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "engine.wasm").write_bytes(wasm)
        flags = "--instantiation=sync", "--no-nodejs-compat", "--out-dir=."
        toolchain.run("jco", "transpile", "engine.wasm", *flags, cwd=folder)
        cores = sorted(path.name for path in folder.glob("engine.core*.wasm"))
        table = ", ".join(f'"{name}": core{number}' for number, name in enumerate(cores))
        lines = [
            'import { instantiate } from "./engine.js";',
            f"import {{ invoker }} from {json.dumps(str(_SOURCE / 'invoker.ts'))};",
            *(f'import core{number} from "./{name}";' for number, name in enumerate(cores)),
            f'export const digest = "{digest_of(wasm)}";',
            f'export const invoke = invoker("{plugin}", instantiate, {{ {table} }});',
        ]
        (folder / "entry.js").write_text("\n".join(lines))
        return _bundle(folder / "entry.js", "--format=iife", "--global-name=leitaiEngine")


def _bundle(entry: Path, *flags: str) -> str:
    # Minifying also takes out the comments that name each file's path.
    settings = "--bundle", "--minify", "--format=esm", "--target=es2023", "--tsconfig-raw={}"
    loaders = "--loader:.wasm=binary", "--loader:.css=text"
    # The viewer's own packages are installed beside esbuild.
    packages = {"NODE_PATH": str(toolchain.Toolchain().which("esbuild").parent.parent)}
    try:
        return toolchain.run("esbuild", entry, *settings, *loaders, *flags, variables=packages)
    except toolchain.ToolError as error:
        # After esbuild's own report, its launcher adds a stack trace that says nothing.
        report, _, _ = error.message.partition("\nnode:child_process")
        raise toolchain.ToolError(report.rstrip(), error.code) from None
