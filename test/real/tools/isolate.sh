#!/usr/bin/env bash
# Usage: isolate.sh COMMAND [ARGUMENT...]
#
# Runs a command in namespaces of its own, so that runs share nothing:
# - the network has only loopback, because Crossplane and the Go functions bind ports on every address;
# - /etc/hosts is a copy, in which functions get the names that Crossplane dials;
# - dist/ is a copy, so that a build elsewhere does not change the function under test;
# - whatever the command leaves running, or leaves in TMPDIR, goes when it ends.
# USERDATA_TEST_DIR names the run's folder. Its logs are kept when the command fails.
set -euo pipefail

root=$(cd "$(dirname "$0")/../../.." && pwd)
PATH=$PATH:/usr/sbin:/sbin

need() {
  command -v "$1" >/dev/null && return
  echo "The real tests need Linux and $1. On Debian: apt-get install $2" >&2
  exit 1
}

inside() {
  local run=$USERDATA_TEST_DIR
  ip link set lo up
  mount -t tmpfs tmpfs "$run/scratch"
  export TMPDIR=$run/scratch
  echo '127.0.0.1 localhost' >"$run/scratch/hosts"
  mount --bind "$run/scratch/hosts" /etc/hosts
  if [[ -d $root/dist ]]; then
    cp -r "$root/dist" "$run/scratch/dist"
    mount --bind "$run/scratch/dist" "$root/dist"
  fi
  # Not exec: this shell is process 1, and reaps the orphans.
  "$@"
}

outside() {
  local namespaces=(--net --mount --pid --mount-proc --fork --kill-child) status=0
  need unshare util-linux
  need ip iproute2
  ((EUID == 0)) || namespaces+=(--user --map-root-user)
  if ! unshare "${namespaces[@]}" true; then
    echo 'The real tests need namespaces. Run them as root, or allow unprivileged user namespaces.' >&2
    exit 1
  fi

  USERDATA_TEST_DIR=$(mktemp -d -t function-userdata.XXXXXX)
  export USERDATA_TEST_DIR
  mkdir "$USERDATA_TEST_DIR"/{logs,scratch}

  unshare "${namespaces[@]}" bash "$0" --inside "$@" <&0 &
  # unshare ignores gentler signals.
  trap 'kill -KILL $!' INT TERM HUP
  wait $! || status=$?

  if ((status != 0)) && [[ $(ls "$USERDATA_TEST_DIR/logs") ]]; then
    echo "The programs' logs are in $USERDATA_TEST_DIR/logs" >&2
  else
    rm -rf "$USERDATA_TEST_DIR"
  fi
  exit $status
}

case ${1:?Usage: isolate.sh COMMAND [ARGUMENT...]} in
  --inside) inside "${@:2}" ;;
  *) outside "$@" ;;
esac
