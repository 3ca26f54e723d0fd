#!/usr/bin/env bash
# Pushes the packages that xpkg-build.sh made, under one multi-platform tag.
set -euo pipefail
cd "$(dirname "$0")/.."

if (($# != 1)); then
  echo 'Usage: npm run xpkg:push -- REGISTRY/REPOSITORY:TAG' >&2
  exit 2
fi

packages=(_output/function-userdata-{amd64,arm64}.xpkg)
for package in "${packages[@]}"; do
  [[ -f $package ]] && continue
  echo "$package is missing. Run 'npm run xpkg:build' first." >&2
  exit 1
done

crossplane xpkg push --package-files "$(IFS=, && echo "${packages[*]}")" "$1"
echo "Pushed $1"
