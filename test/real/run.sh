#!/usr/bin/env bash
# Usage: run.sh real|long [JEST ARGUMENT...]
# Installs the real programs, and runs the tests that need them in namespaces of their own.
set -euo pipefail

tools=$(cd "$(dirname "$0")/tools" && pwd)
suite=${1:?Usage: run.sh real|long [JEST ARGUMENT...]}

if [[ ${USERDATA_TEST_CRDS:-} ]]; then
  echo "Machine CRDs: the real ones in $USERDATA_TEST_CRDS" >&2
else
  echo 'Machine CRDs: stand-ins that accept any field. CONTRIBUTING.md says how to get the real ones.' >&2
fi

bash "$tools/install.sh" "$suite"
# The tests mostly wait for Crossplane, so more files run at once than the machine may have cores.
exec bash "$tools/isolate.sh" npm run --silent jest -- --selectProjects "$suite" \
  --maxWorkers="${USERDATA_TEST_WORKERS:-4}" --maxConcurrency=8 --testTimeout=1800000 "${@:2}"
