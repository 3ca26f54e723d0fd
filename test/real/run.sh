#!/usr/bin/env bash
# Runs the tests that need real programs. Arguments go to jest.
set -euo pipefail

tools=$(cd "$(dirname "$0")/tools" && pwd)

if [[ ${USERDATA_TEST_CRDS:-} ]]; then
  USERDATA_TEST_CRDS=$(realpath --canonicalize-existing "$USERDATA_TEST_CRDS")
  echo "Machine CRDs: the real ones in $USERDATA_TEST_CRDS" >&2
else
  echo 'Machine CRDs: stand-ins that accept any field. Set USERDATA_TEST_CRDS to a folder of the real ones.' >&2
fi

bash "$tools/install.sh"
# In band, because Crossplane dials every function on one fixed name and port.
exec bash "$tools/isolate.sh" npm run --silent jest -- --selectProjects real --runInBand "$@"
