# Publishes the package and both images when a tag such as v1.2.3 is pushed. Set up once:
# - An environment named `release`, which only such tags may use.
# - At the package index, this workflow and that environment as a trusted publisher.
# - The variable IMAGE_REGISTRY: the host name of GitHub's container registry.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml
    permissions:
      contents: read

  build:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - name: Build the source distribution, and the wheel from it
        run: |
          python -m pip install --constraint constraints.txt build hatchling
          python -m build --no-isolation
      - name: Check that the tag is the package's version
        run: ls "dist/leitai-${GITHUB_REF_NAME#v}-py3-none-any.whl"
      - uses: actions/upload-artifact@v6
        with:
          name: dist
          path: dist
          if-no-files-found: error

  images:
    needs: [test, build]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    environment: release
    permissions:
      contents: read
      packages: write
    env:
      REGISTRY: ${{ vars.IMAGE_REGISTRY }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Build both images
        run: |
          # An image's name may have no capitals.
          name="${REGISTRY:?Set the variable IMAGE_REGISTRY}/${GITHUB_REPOSITORY_OWNER,,}/leitai"
          services="$name:${GITHUB_REF_NAME#v}" bots="$name-bots:${GITHUB_REF_NAME#v}"
          source="org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          docker build -f deploy/Dockerfile --label "$source" --target services -t "$services" .
          docker build -f deploy/Dockerfile --label "$source" --target bots -t "$bots" .
          printf 'SERVICES=%s\nBOTS=%s\n' "$services" "$bots" >>"$GITHUB_ENV"
      - name: Push them
        env:
          TOKEN: ${{ github.token }}
        run: |
          docker login "$REGISTRY" --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker push "$SERVICES"
          docker push "$BOTS"

  # Last, because the index never takes a version twice. It runs none of the repository's code.
  package:
    needs: images
    runs-on: ubuntu-latest
    timeout-minutes: 15
    environment: release
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: dist
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1
