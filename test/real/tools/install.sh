#!/usr/bin/env bash
# Installs the programs that the tests in test/real run, into the user's cache folder.
# With the argument `long`, it also installs those that only test/long runs.
# A program is installed again only when its pin changes.
set -euo pipefail

tools=$(cd "$(dirname "$0")" && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/function-userdata

export GOTOOLCHAIN=go1.27.3 CGO_ENABLED=0

need() {
  command -v "$1" >/dev/null && return
  echo "The real tests need $1, which is not on the PATH. See $2 to install it." >&2
  exit 1
}

need_go() { need go https://go.dev/doc/install; }

# is_current PATH PIN: whether PATH, in the cache, was made from PIN.
is_current() {
  [[ -e $cache/$1 && -f $cache/pins/$1 && $(<"$cache/pins/$1") == "$2" ]]
}

mark_current() {
  mkdir -p "$(dirname "$cache/pins/$1")"
  echo "$2" >"$cache/pins/$1"
}

module_pin() {
  echo "$GOTOOLCHAIN $(cat "$tools/$1"/* | sha256sum)"
}

# install_from_conda FOLDER 'PACKAGE...' PROGRAM...
install_from_conda() {
  local folder=$1 packages program
  read -ra packages <<<"$2"
  if ! is_current "$folder" "$2"; then
    need micromamba https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html
    echo "Installing $2" >&2
    rm -rf "${cache:?}/$folder" "$cache/pins/$folder"
    micromamba create --quiet --yes --prefix "$cache/$folder" --override-channels --channel conda-forge \
      "${packages[@]}" >&2
    mark_current "$folder" "$2"
  fi
  for program in "${@:3}"; do
    [[ -e $cache/bin/$program ]] || ln -sf "../$folder/bin/$program" "$cache/bin/$program"
  done
}

# unpack_from_debian PACKAGE PROGRAM
# The package is not installed, because that would start a Prometheus server.
unpack_from_debian() (
  [[ -x $cache/bin/$2 ]] && exit 0
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  cd "$work"
  apt-get download "$1" >&2
  dpkg -x "$1"_*.deb .
  install "usr/bin/$2" "$cache/bin/$2"
)

# build NAME MODULE PACKAGE [VERSION_VARIABLE]
# Crossplane checks a package's constraints against the version that is linked into it.
build() {
  local name=$1 module=$2 package=$3 variable=${4:-} flags='-s -w' pin
  pin="$(module_pin "$module") $package $variable"
  is_current "bin/$name" "$pin" && return
  need_go
  echo "Building $name, which can take minutes" >&2
  if [[ $variable ]]; then
    flags+=" -X $variable=$(go -C "$tools/$module" list -f '{{.Module.Version}}' "$package")"
  fi
  go -C "$tools/$module" build -gcflags=all=-dwarf=false -ldflags="$flags" -o "$cache/bin/$name.new" "$package"
  mv "$cache/bin/$name.new" "$cache/bin/$name"
  mark_current "bin/$name" "$pin"
}

# copy_crds NAME MODULE SOURCE_MODULE FOLDER: copies the CRDs that a program keeps in its source.
copy_crds() {
  local target=crds/$1 pin source
  pin=$(module_pin "$2")
  is_current "$target" "$pin" && return
  need_go
  go -C "$tools/$2" mod download "$3"
  source=$(go -C "$tools/$2" list -m -f '{{.Dir}}' "$3")
  rm -rf "${cache:?}/$target"
  mkdir -p "$cache/$target"
  install -m 644 "$source/$4"/*.yaml "$cache/$target"
  mark_current "$target" "$pin"
}

main() {
  local crossplane=github.com/crossplane/crossplane contrib=github.com/crossplane-contrib
  local orc=github.com/k-orc/openstack-resource-controller/v2
  local version1=$crossplane/internal/version.version version2=$crossplane-runtime/v2/pkg/version.version

  mkdir -p "$cache/bin"
  # Runs that start together take turns.
  exec 9>"$cache/install.lock"
  flock --nonblock 9 || { echo 'Waiting for another installation to finish' >&2 && flock 9; }

  install_from_conda conda 'kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16 crane=0.21.6 actionlint=1.7.12' \
    kube-apiserver kube-controller-manager kubectl etcd crane actionlint
  install_from_conda pre-commit pre-commit=4.7.0 pre-commit
  unpack_from_debian prometheus promtool
  build ignition-validate ignition github.com/coreos/ignition/v2/validate

  # The Lua interpreter that Argo CD runs health checks in.
  build glua gopher-lua github.com/yuin/gopher-lua/cmd/glua

  build crossplane-2 crossplane-2 $crossplane/v2/cmd/crossplane $version2
  copy_crds crossplane-2 crossplane-2 $crossplane/v2 cluster/crds
  build crossplane-cli-2 crossplane-2 github.com/crossplane/cli/v2/cmd/crossplane $version2
  build function-go-templating go-templating $contrib/function-go-templating

  build crossplane-1 crossplane-1 $crossplane/cmd/crossplane $version1
  copy_crds crossplane-1 crossplane-1 $crossplane cluster/crds
  build crossplane-cli-1 crossplane-1 $crossplane/cmd/crank $version1

  build function-patch-and-transform crossplane-2 $contrib/function-patch-and-transform
  build function-extra-resources extra-resources $contrib/function-extra-resources

  # This module takes its dependencies' versions from crossplane-2, so Go has compiled most of them already.
  build orc orc $orc/cmd/manager
  copy_crds orc orc $orc config/crd/bases
  build provider-kubernetes provider-kubernetes $contrib/provider-kubernetes/cmd/provider
  copy_crds provider-kubernetes provider-kubernetes $contrib/provider-kubernetes package/crds
  build upjet-openstack upjet-openstack .
  build grpc-client grpc-client .

  bash "$tools/cloud-init.sh"
  bash "$tools/guest.sh"

  # These take 2.5 GB.
  if [[ ${1:-} == long ]]; then
    install_from_conda opentofu 'opentofu=1.11.5 terraform-provider-aws=6.46.0 terraform-provider-azurerm=4.74.0 terraform-provider-digitalocean=1.20.0 terraform-provider-google=7.33.0 terraform-provider-oci=8.3.0'
  fi
}

main "$@"
