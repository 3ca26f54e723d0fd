#!/usr/bin/env bash
# Runs the benchmark with only a loopback network, since the Go functions bind a port on every address.
set -euo pipefail

tools=$(cd "$(dirname "$0")/../real/tools" && pwd)
bash "$tools/install.sh"
exec bash "$tools/isolate.sh" node --import tsx test/bench/main.ts "$@"
