name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    # On Windows, this is Git Bash.
    shell: bash

env:
  # The one that setup-python puts first on the PATH.
  PYTHON: python

jobs:
  quick:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        # The oldest that scripts/setup serves, the newest for the tests, and the newest of all.
        python: ["3.11", "3.14", "3.15"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Play the README's first match
        run: scripts/leitai play ants
      - name: Run the quick tests
        # They need ONNX Runtime, which has no wheel for it.
        if: matrix.python != '3.15'
        run: scripts/test --quick
