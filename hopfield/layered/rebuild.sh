#!/usr/bin/env bash
# Trains the built-in weights again, from generated pages alone. It needs Debian's apt-get, for the
# typefaces, 8 GB of memory, and over an hour of two AVX-512 cores.
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
../internal/corpus/fonts.sh "$work/fonts"
go run ./internal/pretrain -fonts "$work/fonts" -out "$work" regions dirt sides strokes fast enlarged
mv "$work"/*.weights builtin/
