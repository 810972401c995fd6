#!/bin/sh
# Finds a clang++ that can build for WASI preview 1, and runs it with this script's arguments.
# WASI_SDK_PATH may name a wasi-sdk folder, and then no other compiler is tried.
set -eu

compilers() {
  if [ -n "${WASI_SDK_PATH:-}" ]; then
    echo "$WASI_SDK_PATH/bin/clang++"
    return
  fi
  echo /opt/wasi-sdk/bin/clang++
  echo clang++
  version=40
  while [ $((version -= 1)) -ge 14 ]; do echo "clang++-$version"; done
}

compile() {
  # Some of Debian's releases do not look for the C++ headers where they install them.
  headers=$("$compiler" -print-resource-dir)/../../../include/$target/c++/v1
  [ ! -d "$headers" ] || set -- -isystem "$headers" "$@"
  "$compiler" --target="$target" "$@"
}

# A compiler may be installed without its linker or libraries, so this links a small program.
works() {
  echo '#include <new>
int main() { delete new int; }' | compile -fno-exceptions -x c++ -o "$scratch/a" - 2>"$scratch/log"
}

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
problem="${WASI_SDK_PATH:+WASI_SDK_PATH has no bin/clang++}"
while IFS= read -r compiler; do
  command -v "$compiler" >/dev/null || continue
  for target in wasm32-wasip1 wasm32-wasi; do
    if works; then
      compile "$@"
      exit
    fi
  done
  problem="$compiler cannot build for WASI: $(grep -m 1 error "$scratch/log" || true)"
done <<END
$(compilers)
END

cat >&2 <<END
This bot needs clang with WASI's C++ libraries, and ${problem:-there is no clang++ on the PATH}.
On Debian or Ubuntu, install them with:
  sudo apt install clang lld wasi-libc libc++-dev-wasm32 libclang-rt-dev-wasm32
On any system, unpack a release of https://github.com/WebAssembly/wasi-sdk, and name its folder in
the variable WASI_SDK_PATH.
END
exit 1
