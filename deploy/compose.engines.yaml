# Applied over compose.yaml: adds games on outside engines. See docs/operators/outside-engines.md.
x-engines: &engines
  build:
    target: engines
    args:
      DEBIAN_PACKAGES: ${ENGINE_DEBIAN_PACKAGES:-}
      PYTHON_PACKAGES: ${ENGINE_PYTHON_PACKAGES:-}
  environment:
    LEITAI_ENGINE: ${ENGINES:?name the games as ENGINES in deploy/.env}
  # Each match has an engine's process of its own.
  mem_limit: ${ENGINE_MEMORY:-4g}

services:
  publish: *engines
  cartridge-host: *engines
  # Bots that simulate a game run its engine's library themselves.
  runner:
    build:
      args:
        PYTHON_PACKAGES: ${ENGINE_PYTHON_PACKAGES:-}
