#!/bin/sh
# Numba reads its cache only from a folder that it can write to, so the image's kernels are copied to one.
# With no writable /tmp the worker still starts, and compiles them first.
export NUMBA_CACHE_DIR="${TMPDIR:-/tmp}/tingfeng-kernels"
mkdir -p "$NUMBA_CACHE_DIR" && cp -R "$(dirname "$0")/kernels/." "$NUMBA_CACHE_DIR"
exec tingfeng "$@"
