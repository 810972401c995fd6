"""Builds the default runtime from this machine's toolchains, exposing little else of it."""

import importlib.metadata
import importlib.util
import os
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from leitai_core.local.bundled import bundled_adapters
from leitai_core.models.folder import LIBRARIES, missing_library
from leitai_core.outside.adapter import Adapter
from leitai_runner.runtimes.runtime import DEFAULT, Runtime
from leitai_runner.sandbox.plan import HOSTNAME, PREFIX, SCRATCH, USER, account_files

_ROOTS = ("/bin", "/sbin", "/lib", "/lib32", "/lib64")
_SYSTEM = (
    "usr/bin usr/sbin usr/lib usr/lib32 usr/lib64 usr/libexec usr/include usr/share "
    "usr/*-linux-gnu usr/local/bin usr/local/lib usr/local/lib64 usr/local/libexec "
    "usr/local/include etc/alternatives etc/ld.so.cache etc/java etc/java-* etc/crypto-policies"
)
_TOOLS = ("node", "npm", "go", "java", "javac", "jar", "cc", "c++", "gcc", "g++", "make")
_TOOLCHAIN_PARTS = "bin lib lib64 libexec include conf release *-linux-gnu pkg src go.env VERSION"
_RUST_LIBRARIES = ("rustlib", "librustc_driver-*", "libstd-*", "libLLVM*rust*")
"""What rustc needs of the `lib` folder beside its `bin`."""
_RUSTC_SECONDS = 30
_MODULES = (
    # For bots, and for the SDK.
    "numpy leitai leitai_kit grpc google.protobuf google._upb typing_extensions "
    # For init, for the bridge that speaks JSON lines, and for running WebAssembly.
    "leitai_runner leitai_common leitai_core msgspec rfc8785 uvloop wasmtime"
)
_MODEL_MODULES = (*LIBRARIES, "flatbuffers", "ml_dtypes", "packaging")
"""The libraries that play models, and their dependencies."""
_PACKAGES = f"{PREFIX}/lib/python{sysconfig.get_python_version()}/site-packages"
_VARIABLES = {
    "PATH": f"{PREFIX}/bin:/usr/local/bin:/usr/bin:/bin",
    "HOME": SCRATCH,
    "TMPDIR": SCRATCH,
    "USER": "bot",
    "LANG": "C.UTF-8",
    "ORT_DISABLE_TELEMETRY": "1",
    "CC": "cc",
    "CXX": "c++",
    "CARGO_NET_OFFLINE": "true",
    "GOPROXY": "off",
    "GOSUMDB": "off",
    "GOTOOLCHAIN": "local",
    "CGO_ENABLED": "0",
    # With -trimpath, what was compiled ahead is found whatever folder it was compiled in.
    "GOFLAGS": "-trimpath -buildvcs=false",
    "GOCACHE": f"{SCRATCH}/go-cache",
    "npm_config_offline": "true",
    "npm_config_package_lock": "false",
    "npm_config_update_notifier": "false",
    "npm_config_audit": "false",
}


def host_runtime() -> Runtime:
    tools = {name: _resolve_tool(path) for name in _TOOLS if (path := shutil.which(name))}
    tools |= _find_rust()
    python = Path(sys.executable).resolve()
    if Path(sys.prefix).resolve() in python.parents and sys.prefix != sys.base_prefix:
        # This virtual environment holds a copy of the interpreter, and not a link to it.
        python = Path(sys.base_prefix, "bin", f"python{sysconfig.get_python_version()}").resolve()
    libraries = {python.parent.parent / each for each in ("lib", sys.platlibdir)}
    wanted = [
        *(Path(each) for each in _ROOTS if not Path(each).is_symlink()),
        *(path for pattern in _SYSTEM.split() for path in Path("/").glob(pattern)),
        *(path for tool in tools.values() for path in _toolchain(tool)),
        python,
        *libraries,
    ]
    links = {each: str(Path(each).readlink()) for each in _ROOTS if Path(each).is_symlink()}
    links |= {f"{PREFIX}/bin/{name}": str(python) for name in ("python", "python3")}
    texts = {
        f"{PREFIX}/pyvenv.cfg": f"home = {python.parent}\ninclude-system-site-packages = false\n",
        # As a kubelet provides in a pod. Java, for one, looks up its own host's name.
        "/etc/hosts": f"127.0.0.1 localhost\n127.0.1.1 {HOSTNAME}\n::1 localhost\n",
        **account_files(USER),
    }
    for name, tool in tools.items():
        # A flag, since Java's environment variables for this would put a line in every log.
        heap = ' "-Xmx${LEITAI_HEAP_MIB:-256}m"' if name == "java" else ""
        texts[f"{PREFIX}/bin/{name}"] = f'#!/bin/sh\nexec {shlex.quote(str(tool))}{heap} "$@"\n'
    # Hide whatever else was installed beside the interpreter.
    installed = [each for folder in libraries for each in folder.glob("python*/site-packages")]
    runs_models = not missing_library()
    modules = dict(_modules([*_MODULES.split(), *(_MODEL_MODULES if runs_models else ())]))
    modules |= _modules(list(_forward_model_modules()))
    return Runtime(
        name=DEFAULT,
        shown={str(path): str(path.resolve()) for path in _outermost(wanted)} | modules,
        masked=sorted({str(each.resolve()) for each in installed}),
        links=links,
        texts=texts,
        variables=dict(_VARIABLES),
        tools={name: str(path) for name, path in tools.items()},
        contents=[
            f"Python {platform.python_version()}",
            f"NumPy {importlib.metadata.version('numpy')}",
            f"Leitai's SDKs {importlib.metadata.version('leitai')}",
            *([f"ONNX Runtime {_version_of('onnxruntime')}".strip()] if runs_models else []),
        ],
        runs_models=runs_models,
    )


def _forward_model_modules() -> Iterator[str]:
    """Yield the modules that bots need to simulate the outside engines that are installed."""
    for name, folder in bundled_adapters().items():
        wanted = Adapter.read(name, folder).settings.bot_modules
        if all(map(importlib.util.find_spec, wanted)):
            yield from wanted


def _version_of(package: str) -> str:
    """Return a package's version, or "" if it was installed under another name."""
    found = next(iter(importlib.metadata.distributions(name=package)), None)
    return found.version if found else ""


def _resolve_tool(program: str) -> Path:
    path = Path(program).resolve()
    if path.name == Path(program).name or "node_modules" in path.parts:
        return path
    # Keep the link's name, since a compiler's behaviour may depend on it.
    return Path(program).parent.resolve() / Path(program).name


def _find_rust() -> dict[str, Path]:
    """Return the real `rustc` and `cargo`, or nothing if the PATH has no Rust that works.

    Those on the PATH may be rustup's proxies, which cannot work without the user's home folder.
    """
    if not (on_path := shutil.which("rustc")) or not (sysroot := _rust_sysroot(on_path)):
        return {}
    found = {
        name: shutil.which(name, path=sysroot / "bin") or shutil.which(name)
        for name in ("rustc", "cargo")
    }
    return {name: Path(path).resolve() for name, path in found.items() if path}


def _rust_sysroot(rustc: str) -> Path | None:
    try:
        answer = subprocess.run(
            [Path(rustc).absolute(), "--print", "sysroot"],
            # In a bot's folder, its rust-toolchain.toml would choose what rustup runs, unconfined.
            cwd="/",
            env=os.environ | {"RUSTUP_AUTO_INSTALL": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_RUSTC_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    sysroot = Path(os.fsdecode(answer.stdout.strip()))
    return sysroot if sysroot.is_absolute() else None


def _toolchain(program: Path) -> list[Path]:
    """Return the files and folders that `program` needs in order to run."""
    prefix = program.parent.parent
    if "node_modules" in program.parts:
        return [prefix]
    is_shared = prefix in Path.home().parents or prefix in (Path.home(), Path.home() / ".local")
    if is_shared or program.parent.name != "bin" or str(prefix) in ("/usr", "/usr/local"):
        own = _RUST_LIBRARIES if program.name == "rustc" else ()
        return [program, *(path for pattern in own for path in prefix.glob(f"lib/{pattern}"))]
    # Only Go keeps what it needs in `src`.
    parts = [each for each in _TOOLCHAIN_PARTS.split() if each != "src" or program.name == "go"]
    return [path for pattern in parts for path in prefix.glob(pattern)]


def _outermost(paths: list[Path]) -> list[Path]:
    found = {path for path in paths if path.exists()}
    return sorted(path for path in found if found.isdisjoint(path.parents))


def _modules(names: list[str]) -> Iterator[tuple[str, str]]:
    """Yield a mount for each module, so that a bot sees the same ones on every installation."""
    for name in names:
        spec = importlib.util.find_spec(name)
        if spec is None:
            continue
        source = Path(next(iter(spec.submodule_search_locations or [str(spec.origin)])))
        inside = Path(_PACKAGES, *name.split(".")[:-1])
        # A wheel keeps the native libraries that it bundles beside its package.
        for path in (source, source.with_name(f"{source.name}.libs")):
            if path.exists():
                yield str(inside / path.name), os.path.realpath(path)
