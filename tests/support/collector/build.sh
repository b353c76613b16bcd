#!/bin/sh
# Builds the Collector for the tests, as .tools/otelcol. Needs Go.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
tools=$here/../../../.tools
mkdir -p "$tools/collector"
cp "$here/go.mod" "$here/main.go" "$tools/collector/"
cd "$tools/collector"
# Without optimisation it builds in half the time.
go build -mod=mod -gcflags=all="-N -l -dwarf=false" -ldflags="-s -w" -o ../otelcol .
