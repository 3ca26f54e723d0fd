name: Install the Crossplane CLI
description: Builds the version that the real suite tests with, checked against its go.sum.

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v7
      with:
        go-version-file: test/real/tools/crossplane-2/go.mod
        cache-dependency-path: test/real/tools/crossplane-2/go.sum
    - run: go -C test/real/tools/crossplane-2 install github.com/crossplane/cli/v2/cmd/crossplane
      shell: bash
