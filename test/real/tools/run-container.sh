#!/usr/bin/env bash
# Usage: run-container.sh IMAGE FOLDER USER_ID COMMAND [ARGUMENT...]
#
# Runs a pod's command as a kubelet would: as that user, with no capabilities, on a read-only root that is the image
# with FOLDER/volumes laid over it. It stays in the run's own network, which has only loopback.
set -euo pipefail
PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin

if [[ $1 != --inside ]]; then
  exec unshare --mount --pid --fork --kill-child bash "$0" --inside "$@"
fi
image=$2 folder=$3 user=$4 root=$3/root
shift 4

mkdir -p "$root"
mount -t overlay -o "ro,nodev,lowerdir=$folder/volumes:$image" overlay "$root"
mount -t tmpfs -o mode=755 tmpfs "$root/dev"
for device in null urandom; do
  touch "$root/dev/$device"
  mount --bind "/dev/$device" "$root/dev/$device"
done

exec env --ignore-environment PATH="$PATH" chroot "$root" \
  setpriv --reuid="$user" --regid="$user" --clear-groups --pdeathsig=KILL \
  --no-new-privs --inh-caps=-all --bounding-set=-all "$@"
