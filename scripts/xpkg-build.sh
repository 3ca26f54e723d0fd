#!/usr/bin/env bash
# Builds the Crossplane package for each architecture, as _output/function-userdata-ARCH.xpkg.
# BUILDER is docker or buildah. Arguments go to its build command.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
builder=${BUILDER:-docker}

case $builder in
  docker) save() { docker save --output "$2" "$1"; } ;;
  buildah) save() { buildah push --quiet "$1" "docker-archive:$2:$1"; } ;;
  *) echo "BUILDER must be docker or buildah, not $builder." >&2 && exit 2 ;;
esac

need() {
  command -v "$1" >/dev/null && return
  echo "This needs $1 on the PATH. $2" >&2
  exit 1
}
need "$builder" 'Install it, or set BUILDER to docker or buildah.'
need crossplane 'See https://docs.crossplane.io/latest/cli/ to install it.'

if [[ $builder == buildah ]]; then
  # Debian 12's buildah leaves it empty in a FROM line, and would then emulate the build stage.
  set -- --build-arg "BUILDPLATFORM=$(buildah info --format '{{.host.os}}/{{.host.arch}}')" "$@"
fi

# Here the CLI finds no examples/ to pack. Old packages go first, so that a failed build leaves none to push.
mkdir -p "$root/_output"
cd "$root/_output"
rm -f function-userdata-*.xpkg runtime.tar

for arch in amd64 arm64; do
  image=localhost/function-userdata:runtime-$arch
  "$builder" build --platform "linux/$arch" --tag "$image" "$@" "$root"
  save "$image" runtime.tar
  crossplane xpkg build --package-root "$root/package" --embed-runtime-image-tarball runtime.tar \
    --package-file "function-userdata-$arch.xpkg"
  rm runtime.tar
  echo "Built _output/function-userdata-$arch.xpkg"
done
