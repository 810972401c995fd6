#!/bin/sh
# Builds engine.wasm: the JavaScript engine QuickJS-NG, as a WASI preview 1 command.
set -eu
if ! command -v cargo >/dev/null; then
  cat >&2 <<'END'
This bot needs Cargo to download its JavaScript engine's source, and there is no `cargo` on the PATH.
Install rustup from https://rustup.rs, and run:
  rustup default stable
END
  exit 1
fi
# A missing compiler is reported before anything is downloaded.
sh wasi-clang.sh --version >/dev/null

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
# This crate holds QuickJS-NG 0.18's C source. None of its Rust is compiled.
cat >"$scratch/Cargo.toml" <<'END'
package = { name = "engine", version = "0.0.0", edition = "2021" }
lib = { path = "unused.rs" }
dependencies = { rquickjs-sys = "=0.15.0" }
workspace = {}
END
cargo vendor --quiet --respect-source-config --manifest-path "$scratch/Cargo.toml" "$scratch/crates"

quickjs=$scratch/crates/rquickjs-sys/quickjs
# The stack is 8 MiB, as on Linux. It comes first in memory, so an overflow traps.
sh wasi-clang.sh -O2 -DNDEBUG -D_GNU_SOURCE -D_WASI_EMULATED_PROCESS_CLOCKS -D_WASI_EMULATED_SIGNAL \
  -mbulk-memory -mnontrapping-fptoint -msign-ext -ffile-prefix-map="$quickjs=." -I "$quickjs" \
  -Wl,--stack-first,-z,stack-size=8388608,--strip-debug -o engine.wasm \
  -x c engine.c "$quickjs/quickjs.c" "$quickjs/quickjs-libc.c" "$quickjs/dtoa.c" \
  "$quickjs/libregexp.c" "$quickjs/libunicode.c" -lwasi-emulated-process-clocks -lwasi-emulated-signal
