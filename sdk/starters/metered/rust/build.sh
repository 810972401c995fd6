#!/bin/sh
# Builds bot.wasm, a WASI preview 1 command.
set -eu
fail() {
  cat >&2 <<END
This bot needs Rust with its WASI target, and $1. Install it with one of:
  rustup target add wasm32-wasip1                     (rustup is at https://rustup.rs)
  sudo apt install cargo libstd-rust-dev-wasm32 lld   (if your Rust is Debian's own)
END
  exit 1
}
has_target() { [ -d "$("${RUSTC:-rustc}" --print target-libdir --target "$1" 2>/dev/null)" ]; }

command -v cargo >/dev/null || fail "there is no \`cargo\` on the PATH"
# Before Rust 1.78, the target had the second name.
if has_target wasm32-wasip1; then
  target=wasm32-wasip1
elif has_target wasm32-wasi; then
  target=wasm32-wasi
else
  fail "that target is not installed"
fi

# The stack is 8 MiB, as on Linux. Rust places it first in memory, so an overflow traps.
RUSTFLAGS="-Ctarget-feature=+simd128,+bulk-memory,+nontrapping-fptoint \
-Clink-arg=-zstack-size=8388608 -Cstrip=debuginfo ${RUSTFLAGS:-}" CARGO_PROFILE_RELEASE_LTO=true \
  cargo build --release --quiet --target-dir target --target "$target"
cmp -s "target/$target/release/bot.wasm" bot.wasm || cp "target/$target/release/bot.wasm" bot.wasm
