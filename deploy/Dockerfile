# From the repository's root:
#   docker build -f deploy/Dockerfile --target services -t leitai:0.1.0 .
#   docker build -f deploy/Dockerfile --target bots -t leitai-bots:0.1.0 .

FROM python:3.11-slim-bookworm AS install
WORKDIR /src
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY authoring authoring
COPY cartridges cartridges
COPY cli cli
COPY core core
COPY docs docs
COPY engines engines
COPY env env
COPY examples examples
COPY protos protos
COPY scripts/install scripts/
COPY sdk sdk
COPY services services
COPY viewer viewer
RUN python -m venv /opt/venv
RUN /opt/venv/bin/pip install --constraint constraints.txt uv
RUN scripts/install /opt/venv/bin/python /opt/venv/bin/python ".[kubernetes,onnx,postgres]"
RUN /opt/venv/bin/pip uninstall --yes uv

FROM python:3.11-slim-bookworm AS base
# A runner confines metered bots with libseccomp.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libseccomp2 \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --user-group --create-home --home-dir /var/lib/leitai leitai
# The base image has no bytecode, and a read-only root could never keep any.
RUN python -m compileall -q -x "/(test|tests|lib2to3|site-packages)/" /usr/local/lib/python3.11
ENV PATH=/opt/venv/bin:/usr/local/bin:/usr/bin:/bin LANG=C.UTF-8 LEITAI_HOME=/var/lib/leitai
ENTRYPOINT ["leitai"]

# Any service, and the command line.
FROM base AS services
COPY --from=install /opt/venv /opt/venv
USER 10001:10001

# The same, with outside engines: for cartridge hosts, and for publishing the engines' games.
FROM base AS engines
ARG DEBIAN_PACKAGES=""
RUN apt-get update \
    && apt-get install --yes --no-install-recommends $DEBIAN_PACKAGES \
    && rm -rf /var/lib/apt/lists/*
COPY --from=install /opt/venv /opt/venv
COPY constraints.txt /opt/
ARG PYTHON_PACKAGES=""
RUN [ -z "$PYTHON_PACKAGES" ] \
    || pip install --no-cache-dir --constraint /opt/constraints.txt $PYTHON_PACKAGES
# Debian installs games' commands in /usr/games.
ENV PATH=$PATH:/usr/games
USER 10001:10001

# The services' image, with what bots are built and run with: for their pods, or for a runner with
# sandboxes. A ladder with only metered seasons does not need it.
FROM base AS bots
# cargo-web is Debian 12's current Rust. Its plain cargo comes with Rust 1.63.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        bubblewrap cargo-web default-jdk-headless g++ make \
    && rm -rf /var/lib/apt/lists/*
COPY --from=golang:1.26-bookworm /usr/local/go /usr/local/go
COPY --from=node:24-bookworm-slim /usr/local/bin/node /usr/local/bin/node
COPY --from=node:24-bookworm-slim /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
# After the toolchains, so that a new version of Leitai neither rebuilds nor ships them again.
COPY --from=install /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:/usr/local/go/bin:/usr/local/bin:/usr/bin:/bin LEITAI_TOOLS=/opt/tools
# For bots that simulate an outside engine's game.
COPY constraints.txt /opt/
ARG PYTHON_PACKAGES=""
RUN [ -z "$PYTHON_PACKAGES" ] \
    || pip install --no-cache-dir --constraint /opt/constraints.txt $PYTHON_PACKAGES
# A bot's build has no network, so what the Node and Go SDKs depend on is fetched now.
RUN python -m leitai_cli.pod prepare
USER 10001:10001
