#!/bin/sh
# Builds bot.wasm, a WASI preview 1 command.
set -eu
if ! command -v go >/dev/null; then
  cat >&2 <<'END'
This bot needs Go 1.21 or later, and there is no `go` on the PATH. Install it with one of:
  sudo apt install golang-go    (Debian 13, Ubuntu 24.04, or later)
  brew install go               (macOS)
or download it from https://go.dev/dl/.
END
  exit 1
fi
# These flags leave out all that depends on the folder, so the same source gives the same bytes.
GOOS=wasip1 GOARCH=wasm exec go build -trimpath -buildvcs=false -ldflags='-s -buildid=' -o bot.wasm .
