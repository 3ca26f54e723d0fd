name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  # Lint and both suites, on the oldest Node that is supported.
  all:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    # The real suite takes cloud-init from Debian, and makes namespaces and mounts as root.
    container:
      image: node:20-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Trust the checkout, which another user owns
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-go@v7
        with:
          go-version-file: test/real/tools/crossplane-2/go.mod
          cache: false
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - name: Cache the programs that the real suite runs
        uses: actions/cache@v5
        with:
          path: ~/.cache/function-userdata
          key: programs-${{ hashFiles('test/real/tools/**') }}
      - run: bash .ci/run

  # The Node that the image runs.
  quick:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npm test

  # With Docker and the real base images, which the real suite has no network to pull.
  package:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/crossplane-cli
      - run: npm run xpkg:build
      - name: Preview an example in the image
        run: >-
          docker run --rm --read-only --network none --volume "$PWD/examples:/examples:ro"
          localhost/function-userdata:runtime-amd64 preview /examples/openstack
      - uses: actions/upload-artifact@v7
        with:
          name: xpkg
          path: _output/*.xpkg
          if-no-files-found: error
          retention-days: 7
