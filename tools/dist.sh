#!/usr/bin/env bash
# Builds the sdist, and from it a manylinux wheel for each of $PYTHONS. Each wheel is then installed
# with no compiler, and must play the demo league to the same log.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

uv build -q --sdist --out-dir "$work/dist"
for python in $PYTHONS; do
    here="$work/$python"
    uv build -q --wheel --python "$python" --out-dir "$here/built" "$work"/dist/*.tar.gz
    auditwheel repair --strip --wheel-dir "$here/repaired" "$here"/built/*.whl 2>"$here/said" || { cat "$here/said"; exit 1; }
    uv venv -q --python "$python" "$here/venv"
    uv pip install -q --python "$here/venv" --only-binary :all: "$here"/repaired/*.whl
    PATH="" "$here/venv/bin/avinas" --version | grep "(compiled build)"
    PATH="" "$here/venv/bin/avinas" run tournaments/demo.yaml --out "$here/demo" >/dev/null
    cmp "$here/demo/matches.jsonl" "$work/${PYTHONS%% *}/demo/matches.jsonl"
    mv "$here"/repaired/*.whl "$work/dist"
done
mkdir -p dist
mv -v "$work"/dist/avinas-* dist
