#!/usr/bin/env bash
# Unpacks Debian's cloud-init and the Python libraries that it needs. Nothing is installed, because an
# installed cloud-init would run at boot and probe metadata addresses.
set -euo pipefail

dir="${XDG_CACHE_HOME:-$HOME/.cache}/function-userdata/cloud-init"
[ -d "$dir/root" ] && exit 0

packages=(
  cloud-init python3-yaml python3-jsonschema python3-jinja2 python3-jsonpatch python3-requests
  python3-configobj python3-markupsafe python3-json-pointer python3-attr python3-pyrsistent
  python3-urllib3 python3-idna python3-certifi python3-chardet python3-charset-normalizer python3-six
)

mkdir -p "$dir"
work="$(mktemp -d "$dir/unpack.XXXXXX")"
trap 'rm -rf "$work"' EXIT
cd "$work"

if ! apt-get download "${packages[@]}"; then
  echo "Could not download cloud-init. This needs Debian's apt; try 'apt-get update' first." >&2
  exit 1
fi
for deb in *.deb; do dpkg -x "$deb" root; done

# The folder appears whole or not at all, so an interrupted run is simply repeated.
mv -T root "$dir/root"
